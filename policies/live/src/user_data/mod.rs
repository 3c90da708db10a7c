//! The data that a user had in A0 before the plugin came.

pub mod damaged;

use std::collections::BTreeSet;

use a0kit_sdk::Outcome;
use a0kit_sdk::live::exec::{self, Command};
use a0kit_sdk::live::snapshots::UserItem;

/// In the container, because the residue rules run in a later stage. It goes when A0 is restored.
const RECORD: &str = "/tmp/a0kit-damaged.txt";

/// The paths and the settings whose damage has been reported, and the record itself.
pub fn reported() -> Outcome<BTreeSet<String>> {
    let record = exec::read_file(RECORD)?.unwrap_or_default();
    Ok(String::from_utf8_lossy(&record).lines().chain([RECORD]).map(Into::into).collect())
}

/// A folder that is gone is listed without what was in it, so the folders above count too.
fn note_reported(UserItem { path, key, .. }: &UserItem) -> Outcome {
    let folders = path.match_indices('/').skip(1).map(|(end, _)| &path[..end]);
    let lines: Vec<_> = folders.chain([path.as_str()]).chain(key.as_deref()).collect();
    Command::new(&["tee", "-a", RECORD]).input(lines.join("\n") + "\n").run()?;
    Ok(())
}
