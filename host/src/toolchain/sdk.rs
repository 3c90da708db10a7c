//! The copy of an SDK in a project's `.a0kit/`, for compilers and editors.

use std::fs;
use std::path::Path;

use super::interpreter::Interpreter;
use super::{Language, Role, c, go, kit};
use crate::error::Result;
use crate::util::files;

pub const FOLDER: &str = ".a0kit";

/// Writes `.a0kit/<language>` in `dir`. A current copy is left alone, so that nothing is rebuilt.
pub async fn write(dir: &Path, language: Language, role: Role) -> Result<()> {
    let (sources, copy) = (format!("sdk/{language}"), dir.join(format!("{FOLDER}/{language}")));
    let stamp = format!("{} {}\n", kit::digest(&[&sources, "wit"]), role.name());
    let stamp_file = copy.join(".stamp");
    if fs::read(&stamp_file).is_ok_and(|it| it == stamp.as_bytes()) {
        return Ok(());
    }
    kit::clear(&copy)?;
    files::write(&dir.join(FOLDER).join(".gitignore"), "*\n")?;
    match (Interpreter::of(language), language) {
        (Some(interpreter), _) => interpreter.write_sdk(role, &copy).await?,
        (None, Language::C) => c::write_bindings(role, &copy)?,
        (None, Language::Go) => go::write_module(role, &copy)?,
        (None, _) => kit::unpack(&sources, &copy)?,
    }
    files::write(&stamp_file, stamp)
}
