//! A copy of the hooks' folder without byte order marks and CRLF, on which a shell chokes.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::{Context, Result};
use crate::process::TempFolder;
use crate::stage;
use crate::util::files;

/// It lies beside the original, so every path that a hook works out from its own still holds.
pub(super) struct TidyCopy(TempFolder);

impl TidyCopy {
    /// None if every script among `paths`, which are inside `folder`, can run as it is saved.
    pub(super) fn of(folder: &Path, paths: &[&str], limit: u64) -> Result<Option<Self>> {
        let tidy = |path: &str| tidied(path, &files::read(&folder.join(path), limit).ok()?);
        let scripts: Vec<_> = paths.iter().filter_map(|path| Some((path, tidy(path)?))).collect();
        if scripts.is_empty() {
            return Ok(None);
        }
        // A checkout may be read-only.
        let copy = TempFolder::inside(&folder.join("..")).or_else(|_| TempFolder::new())?;
        let fill = || {
            fs::write(copy.path().join(".gitignore"), "*\n")?;
            for (path, content) in &scripts {
                let (original, target) = (folder.join(path), copy.path().join(path));
                fs::create_dir_all(target.parent().unwrap_or(copy.path()))?;
                fs::write(&target, content)?;
                fs::set_permissions(target, original.metadata()?.permissions())?;
            }
            add_the_rest(folder, copy.path())
        };
        fill().or_no_verdict(|| format!("cannot copy `{}`", folder.display()))?;
        Ok(Some(Self(copy)))
    }

    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }
}

/// The script as its interpreter needs it, if it is a script and is saved in another way.
fn tidied(path: &str, saved: &[u8]) -> Option<Vec<u8>> {
    let tidy = without_marks(saved);
    let is_script = match Path::new(path).extension() {
        Some(extension) => extension == "sh" || extension == "bash" || tidy.starts_with(b"#!"),
        None => tidy.starts_with(b"#!") || stage::names().contains(&path),
    };
    (is_script && is_text(saved) && tidy != saved).then_some(tidy)
}

/// Works on bytes, because a shell takes any encoding.
pub(super) fn without_marks(saved: &[u8]) -> Vec<u8> {
    let bytes = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(saved);
    let is_kept = |&(at, _): &(usize, &u8)| !bytes[at..].starts_with(b"\r\n");
    let kept = bytes.iter().enumerate().filter(is_kept);
    kept.map(|(_, &byte)| if byte == b'\r' { b'\n' } else { byte }).collect()
}

pub(super) fn is_text(content: &[u8]) -> bool {
    !content.contains(&0)
}

/// Hard links where possible, so that a hook's writes reach the original too.
fn add_the_rest(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, original, target) =
            (entry.file_type()?, entry.path(), to.join(entry.file_name()));
        if kind.is_dir() {
            add_the_rest(&original, &target)?;
        } else if target.exists() {
            continue;
        } else if !kind.is_file() {
            symlink(original, target)?;
        } else if fs::hard_link(&original, &target).is_err() {
            fs::copy(original, target)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_script_gets_the_text_that_every_other_file_gets(saved in "\u{feff}?[aé\r\n]{0,30}") {
            let text = a0kit_text::decode(saved.clone().into()).unwrap();
            prop_assert_eq!(without_marks(saved.as_bytes()), text.into_bytes());
        }
    }
}
