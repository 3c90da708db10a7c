//! The copy of an SDK in a project's `.a0kit/`, for compilers and editors.

use std::path::Path;
use std::{fs, io};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::interpreter::Interpreter;
use super::{Language, Role, c, go, kit};
use crate::error::{Context, Result};
use crate::process::TempFolder;
use crate::util::files;
use crate::util::generated::Generated;

pub(crate) const FOLDER: &str = ".a0kit";
const STAMP: &str = ".stamp";

/// Writes `.a0kit/<language>` in `dir`. A current copy is left alone, so that nothing is rebuilt.
pub(crate) async fn write(dir: &Path, language: Language, role: Role) -> Result<()> {
    let (sources, copy) = (format!("sdk/{language}"), dir.join(format!("{FOLDER}/{language}")));
    let stamp = format!("{} {}\n", kit::digest(&[&sources, "wit"]), role.name());
    if fs::read(copy.join(STAMP)).is_ok_and(|it| it == stamp.as_bytes()) {
        return Ok(());
    }
    let temporary = TempFolder::new()?;
    let draft = temporary.path().join("sdk");
    match (Interpreter::of(language), language) {
        (Some(interpreter), _) => interpreter.write_sdk(role, &draft).await?,
        (None, Language::C) => c::write_bindings(role, &draft)?,
        (None, Language::Go) => go::write_module(role, &draft)?,
        (None, _) => kit::unpack(&sources, &draft)?,
    }
    let mut new = read_tree(&draft, "").or_no_verdict(|| "cannot read the SDK")?;
    // It comes last, so that half a copy does not count as current.
    new.push((STAMP.into(), stamp.into()));
    install(&new, &copy)?;
    let ignore = dir.join(FOLDER).join(".gitignore");
    if ignore.symlink_metadata().is_ok() { Ok(()) } else { files::write(&ignore, "*\n") }
}

/// Puts the files in place of the last copy's, and leaves all others.
fn install(new: &[(String, Vec<u8>)], copy: &Path) -> Result<()> {
    let dir =
        fs::create_dir_all(copy).and_then(|()| Dir::open_ambient_dir(copy, ambient_authority()));
    let dir = dir.or_no_verdict(|| format!("cannot make `{}`", copy.display()))?;
    let mut generated = Generated::read(&dir, copy, "")?;
    // a0kit 0.1.0 stamped its copy, and kept no list.
    if !generated.has_list() && dir.exists(STAMP) {
        new.iter().for_each(|(path, _)| generated.adopt(path));
    }
    generated.write(new)?;
    generated.remove(|old| new.iter().all(|(path, _)| path != old)).map(drop)
}

/// Each file below `root` whose path starts with `folder`, which is empty or ends in `/`.
fn read_tree(root: &Path, folder: &str) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}{}", entry.file_name().to_string_lossy());
        match entry.file_type()?.is_dir() {
            true => found.extend(read_tree(root, &format!("{path}/"))?),
            false => found.push((path, fs::read(entry.path())?)),
        }
    }
    Ok(found)
}
