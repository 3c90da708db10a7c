//! Takes plugins through a running A0.
//!
//! A [`Fleet`] makes a `PluginRun` for each plugin on each image. That checks, builds and packs the
//! plugin into a `Plan`, while the [`Pool`] gets it an [`Environment`]: an A0 at its baseline. Then a
//! `CaseRun` takes each case through the rows of [`crate::stage`], and one case through those that run
//! once. None of them judges: they act, and then ask the selected rules.

mod actions;
mod attached;
mod backlog;
mod case;
mod case_file;
mod cases;
mod conclusion;
mod dependency;
mod environment;
mod evidence;
mod executable;
mod fleet;
mod halt;
mod hook_clues;
mod hook_file;
mod hooks;
mod images;
mod installation;
mod network;
mod options;
mod pause;
mod plan;
mod plugin;
mod pool;
mod progress;
mod pytest;
mod reinstall;
mod repeats;
mod report_dir;
mod reproduction;
mod requirements;
mod scenarios;
mod single_stage;
mod steps;
mod stray_hooks;
mod tidy_copy;
mod undefined_steps;
mod update;
mod variables;
mod watch;

pub(crate) use case_file::Case;
pub(crate) use dependency::Dependency;
pub(crate) use environment::Environment;
pub(crate) use evidence::EvidenceFolder;
pub(crate) use fleet::Fleet;
pub(crate) use images::image_reference;
pub(crate) use options::{BootOptions, CaseOptions, Options};
pub(crate) use pool::Pool;
pub(crate) use progress::Progress;
pub(crate) use pytest::Pytest;
pub(crate) use requirements::Requirements;
pub(crate) use single_stage::{SingleStage, SingleStageOutcome};
pub(crate) use watch::{Save, Watcher};
