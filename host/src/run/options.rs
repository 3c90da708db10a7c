//! What the user chooses about a run.

use std::num::NonZeroU8;
use std::path::PathBuf;
use std::time::Duration;

use crate::container::{EngineKind, Network, Pull};
use crate::scenario;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// Whether to go on after a failed check or case.
    pub keep_going: bool,
    /// Whether to leave out the static rules.
    pub no_check: bool,
    /// The stages to leave out.
    pub skip: Vec<String>,
    /// How many plugins run at a time, each in an A0 of its own.
    pub jobs: NonZeroU8,
    /// Whether A0 stays for later commands.
    pub keep: bool,
    /// Whether each run does only what the saves since the last one can affect.
    pub watch: bool,
    /// A running A0 to use in place of a container.
    pub url: Option<String>,
    /// Whether any choice leaves part of a full run out.
    pub is_narrowed: bool,
    pub case: CaseOptions,
    pub boot: BootOptions,
}

/// For a whole run, and for a single stage.
#[derive(Clone, Debug)]
pub(crate) struct CaseOptions {
    /// The cases to run; all if there is none.
    pub names: Vec<String>,
    /// The folder for the report and the evidence, in place of the usual one.
    pub artifacts: Option<PathBuf>,
    /// The release to update from, in place of the newest earlier tag.
    pub from: Option<String>,
    /// Whether to wait for the user at each failure.
    pub pause: bool,
    pub scenarios: scenario::Options,
}

#[derive(Clone, Debug)]
pub(crate) struct BootOptions {
    /// With none, each repository chooses its own.
    pub images: Vec<String>,
    pub pull: Pull,
    pub network: Network,
    /// For each attempt to boot.
    pub time_limit: Duration,
    /// Other plugins to install first.
    pub with: Vec<PathBuf>,
    pub engine: Option<EngineKind>,
}
