//! The Agent Zero under test: its container, and the client that talks to it.
//!
//! An [`Engine`] resolves an [`Image`] and boots it into an [`Instance`], which runs commands,
//! compares the container with a baseline and holds a [`Client`]. A client also works alone, given
//! a URL.
//!
//! These are mechanisms; nothing here judges a plugin. An `Err` always means trouble with the
//! engine or with A0. What A0 declines to do for a plugin is a [`Refusal`], and what a command
//! returns is an [`Output`].

mod boot;
mod client;
mod container;
mod engine;
mod exec;
mod image;
mod image_name;
mod instance;
mod owner;
mod probe;
mod snapshot;
mod source;
mod tunnel;

use crate::error::{Context, Result};

pub use boot::{Boot, Network};
pub use client::{
    Answer, Client, Credentials, Installed, Plugin, Refusal, Request, Response, overlaid,
};
pub use engine::{Engine, EngineKind};
pub use exec::{Command, Output};
pub use image::{Image, Pull};
pub use image_name::ImageName;
pub use instance::Instance;
pub use snapshot::{
    Change, Changes, Ecosystem, FileChange, FileKind, Listener, PackageChange, Process,
};

/// The interpreter that runs A0 and its plugins. A login shell would find another one.
pub const PYTHON: &str = "/opt/venv-a0/bin/python";

/// a0kit's own folder in the container. It survives a restart, and no comparison looks inside it.
pub const STATE_DIR: &str = "/.a0kit";

/// The port of A0's web UI inside the container, which nothing can move.
const UI_PORT: u16 = 80;

/// News from a slow step, for whoever shows progress.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Progress {
    /// A line from the engine about the image that it is pulling.
    Pulling(String),
    /// The first boot failed in this way, and the second has begun.
    Retrying(String),
}

/// Where [`Progress`] goes.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// 96 random bits as text, for names and passwords.
fn random_token() -> Result<String> {
    let mut bytes = [0; 12];
    getrandom::fill(&mut bytes).or_no_verdict(|| "the system gave no random numbers")?;
    Ok(hex::encode(bytes))
}

/// An error with all its causes. The HTTP libraries keep the useful part in the innermost one.
fn explain(error: &(dyn std::error::Error + 'static)) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
