//! Writes a new guest project, which is one of the examples.

use std::path::Path;

use super::interpreter::Interpreter;
use super::project::file_names;
use super::{Language, Project, Role, kit, rust};
use crate::bundle::folder_name;
use crate::error::{Error, Result};
use crate::util::files;

pub(crate) async fn write(dir: &Path, language: Language, role: Role) -> Result<()> {
    if dir.exists() && file_names(dir)?.iter().any(|name| name != ".git") {
        return Err(Error::usage(format!("`{}` is not empty", dir.display()))
            .help("name a new folder; nothing is ever overwritten"));
    }
    let ignored = if language == Language::Rust { "/dist/\n/target/\n" } else { "/dist/\n" };
    files::write(&dir.join(".gitignore"), ignored)?;
    for (path, content) in kit::files(&format!("new/{}/{language}", role.name())) {
        let mut text = String::from_utf8_lossy(content).into_owned();
        if path == rust::MANIFEST {
            text = text.replacen("example", &crate_name(dir), 1);
        }
        files::write(&dir.join(path), text)?;
    }
    // The types for a script come from its builder, whose download can wait for the first test.
    match Interpreter::of(language) {
        Some(_) => Ok(()),
        None => Project::open(dir)?.write_sdk().await,
    }
}

/// Cargo wants a letter first.
fn crate_name(dir: &Path) -> String {
    let name = folder_name(dir);
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("guest-{name}") }
}
