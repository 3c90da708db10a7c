//! A Python or JavaScript guest: source files that an interpreter component runs.

use std::collections::BTreeMap;

use serde_json::json;

use super::interpreter::Interpreter;
use super::{Language, Role, sources};
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::wasm::{Program, SCRIPT_SETTING};

pub(super) struct Script {
    interpreter: Interpreter,
    /// What errors call it.
    name: String,
    /// As the interpreter reads it.
    json: String,
}

impl Script {
    /// The script that starts by importing `entries`, and may import the other files of their
    /// language under `folder`. None unless the first entry is Python or JavaScript.
    pub(super) fn read(repo: &Repo, folder: &str, entries: &[&str]) -> Result<Option<Self>> {
        let Some(&first) = entries.first() else { return Ok(None) };
        let language = Language::of(first);
        let Some(interpreter) = language.and_then(Interpreter::of) else { return Ok(None) };
        let root = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut paths = sources::listed(repo, folder);
        // Where Git ignores a hook, it most likely ignores what the hook imports.
        if entries.iter().any(|path| !paths.contains(*path)) {
            paths = sources::on_disk(repo, folder)?;
        }
        let modules = paths.iter().map(String::as_str).filter(|path| {
            Language::of(path) == language && path.strip_prefix(&root).is_some_and(sources::is_own)
        });
        let mut files = BTreeMap::new();
        for path in modules.chain(entries.iter().copied()) {
            files.insert(path, sources::text(repo, path)?);
        }
        let json = json!({ "root": root, "entries": entries, "files": files }).to_string();
        Ok(Some(Self { interpreter, name: entries.join(", "), json }))
    }

    /// The cached interpreter with this script beside it. After an edit nothing is compiled.
    pub(super) async fn program(&self, role: Role) -> Result<Program> {
        Ok(self.interpreter.program(role).await?.running(&self.json).named(&self.name))
    }

    /// A component that stands alone: the interpreter, with the script in its memory image.
    pub(super) async fn component(&self, role: Role) -> Result<Vec<u8>> {
        let mut wasm = self.interpreter.program(role).await?.wasm()?.to_vec();
        let slot = slot(&mut wasm).ok_or_else(|| {
            Error::no_verdict("the interpreter has no place for a script").help("report this bug")
        })?;
        let (size, limit) = (self.json.len(), slot.len());
        let start = slot.get_mut(..size).ok_or_else(|| {
            Error::usage(format!("the source has {size} bytes, over the limit of {limit}"))
                .help("move the files that it does not import out of its folder")
        })?;
        start.copy_from_slice(self.json.as_bytes());
        Ok(wasm)
    }
}

/// An interpreter keeps room for a script: a mark, then spaces up to a line break.
fn slot(wasm: &mut [u8]) -> Option<&mut [u8]> {
    let mark = regex::bytes::Regex::new(&format!("{SCRIPT_SETTING} {{64}}")).ok()?;
    let found = mark.find(wasm)?.range();
    let end = found.end + wasm[found.end..].iter().position(|&byte| byte != b' ')?;
    (wasm[end] == b'\n').then(|| &mut wasm[found.start..end])
}
