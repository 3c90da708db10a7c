//! Undoes what saving made-up settings wrote, wherever the plugin's hooks and handlers put it.

use std::collections::BTreeMap;

use a0_files::written::{FILES, HISTORY, MEMORIES};
use a0kit_sdk::live::exec::Command;
use a0kit_sdk::live::snapshots::{self, Change, FileChange, FileKind};
use a0kit_sdk::live::{Failure, Result, json};

/// How the container's files differed from the baseline at some moment.
pub struct Checkpoint(Vec<FileChange>);

impl Checkpoint {
    pub fn take() -> Result<Self> {
        Ok(Self(snapshots::container()?.files))
    }

    pub fn restore(self) -> Result {
        let now = Self::take()?;
        let files = old_texts(&self.0, &now.0);
        if files.is_empty() {
            return Ok(());
        }
        // A0 may be writing these at this moment.
        let asked = json!({ "files": files, "except": ([FILES, HISTORY, &[MEMORIES]].concat()) });
        let script = Command::python(&["-I", "-S", "-c", include_str!("rollback.py")]);
        let output = script.input(asked.to_string()).run()?;
        match output.succeeded() {
            true => Ok(()),
            false => Err(Failure::Other(format!(
                "cannot undo the save: {}",
                String::from_utf8_lossy(&output.stderr)
            ))),
        }
    }
}

/// For each path that differs between two comparisons, its text at the first, or none if it was
/// not there. One whose text is not known is left out.
pub fn old_texts<'a>(
    first: &'a [FileChange],
    second: &'a [FileChange],
) -> BTreeMap<&'a str, Option<&'a str>> {
    let by_path =
        |all: &'a [FileChange]| BTreeMap::from_iter(all.iter().map(|it| (it.path.as_str(), it)));
    let (first, second) = (by_path(first), by_path(second));
    let old_text = |path| match (first.get(path), second.get(path)) {
        (old, new) if old == new => None,
        (Some(old), _) if old.change == Change::Gone => Some(None),
        (Some(old), _) => old.after.as_deref().map(Some),
        (None, Some(new)) if new.change != Change::Added => new.before.as_deref().map(Some),
        (None, new) => {
            new.filter(|it| it.owner.is_none() && it.kind != FileKind::Special).map(|_| None)
        }
    };
    first.keys().chain(second.keys()).filter_map(|&path| Some((path, old_text(path)?))).collect()
}
