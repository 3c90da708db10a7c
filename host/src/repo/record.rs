//! What a build has made. A second build that writes the same bytes changes nothing, and `check`
//! runs none, so both rely on this record to find the same outputs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Repo;
use crate::error::{Context, Result};
use crate::util::digest::Digest;
use crate::util::files;

const FILE: &str = ".a0kit/build/outputs.json";
const IGNORE_FILE: &str = ".a0kit/build/.gitignore";

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// Of the `build` command that made them.
    pub command: Option<Digest>,
    /// Each ignored file whose content a build changed, with what it left there.
    pub outputs: BTreeMap<String, Digest>,
}

impl Record {
    /// A damaged record counts as none.
    pub(super) fn read(repo: &Repo) -> Self {
        let json = repo.own_file(FILE, repo.limits().file_bytes).ok().flatten();
        json.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    /// Whether it is a record of the repository's present `build`.
    pub(super) fn is_current(&self, repo: &Repo) -> bool {
        self.command.is_some() && self.command == repo.build_command().map(Digest::of)
    }

    pub(super) fn write(&self, repo: &Repo) -> Result<()> {
        let json =
            serde_json::to_string_pretty(self).or_no_verdict(|| "cannot record the build")?;
        files::write_in(repo.dir()?, IGNORE_FILE, "*\n")?;
        files::write_in(repo.dir()?, FILE, json + "\n")
    }
}
