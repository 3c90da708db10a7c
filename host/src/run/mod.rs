//! Takes a plugin through a running A0: check, build, package, boot, and each case's four stages.
//!
//! A [`Plan`] is all that is known of a plugin before A0 is touched. A [`Dock`] hands out a
//! [`Site`], an A0 at its baseline. A [`Trial`] plays one case of a plan on a site, and a [`Runner`]
//! does all of that for many plugins and images. None of them judges: they act, and then ask the
//! selected rules.

mod behaviour;
mod build;
mod cases;
mod conclusion;
mod dock;
mod environment;
mod evidence;
mod executable;
mod hooks;
mod host_command;
mod job;
mod matrix;
mod options;
mod order;
mod package;
mod plan;
mod progress;
mod runner;
mod site;
mod solo;
mod trial;
pub mod watch;

pub use behaviour::{Behaviour, step_components};
pub use build::build;
pub use cases::Case;
pub use dock::Dock;
pub use evidence::EvidenceFolder;
pub use hooks::load_component;
pub use options::{BootOptions, EngineOptions, RunOptions, TrialOptions};
pub use order::Order;
pub use package::Package;
pub use plan::{Companion, Plan};
pub use progress::Progress;
pub use runner::Runner;
pub use site::Site;
pub use solo::Solo;
pub use trial::{Stage, Trial};
