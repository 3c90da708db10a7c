//! What the plugin writes under `/a0/usr`, from one moment to the next.

use std::collections::BTreeMap;

use a0_files::written::{FILES, HISTORY, MEMORIES, State};
use a0kit_sdk::Outcome;
use a0kit_sdk::live::{json, plugin};
use serde::{Deserialize, Serialize};

use crate::residue::globs::Globs;
use crate::script;

/// The default is the moment before any other.
#[derive(Default, Deserialize)]
pub struct Moment {
    time: Option<u64>,
    /// Since the moment before, without A0's own files.
    pub written: Vec<File>,
    /// What became of the files that the moment before lists, unless their content is still there.
    pub lost: BTreeMap<String, Fate>,
}

#[derive(Serialize, Deserialize)]
pub struct File {
    pub path: String,
    size: u64,
    content: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Deleted,
    Shortened,
    Rewritten,
}

impl Moment {
    pub fn next(&self) -> Outcome<Self> {
        let question = json!({ "since": self.time.unwrap_or(u64::MAX), "earlier": self.written });
        let mut next: Self = script::run(include_str!("files.py"), &question)?;
        let (of_a0, folder) =
            (Globs::new([FILES, HISTORY, &[MEMORIES]].concat()), plugin::folder());
        let is_state =
            |path: &str| path.strip_prefix(&format!("{folder}/")).and_then(State::of).is_some();
        next.written.retain(|file| !of_a0.matches(&file.path) && !is_state(&file.path));
        Ok(next)
    }
}
