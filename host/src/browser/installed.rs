//! Finds Chromium or Chrome on this machine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::process::Command;

use crate::error::{Error, Help, Result};
use crate::process::{Permit, captured, find_program};
use crate::util::platform::{self, Software};

/// A snap unpacks itself at its first start.
const VERSION_TIME: Duration = Duration::from_secs(120);

pub(super) struct Installed {
    pub program: PathBuf,
    /// Where it can keep its profile.
    pub temp_dir: PathBuf,
}

pub(super) fn how_to_get() -> String {
    let command = Software::Browser.install_command();
    format!("run `{command}`, or name Chrome or Chromium with `--chromium`")
}

/// The program that the user named.
pub(super) fn named(path: &Path) -> Result<PathBuf> {
    find_program(&[path]).ok_or_else(|| {
        Error::no_verdict(format!("no browser: `{}` is not a program", path.display()))
    })
}

/// What a program prints for `--version`, unless that fails.
pub(super) async fn version_text(program: &Path) -> Option<String> {
    let mut command = Command::new(program);
    command.arg("--version");
    let ended = captured::run(command, Permit::TRUSTED, VERSION_TIME, 16 << 10).await.ok()?;
    (ended.code == Some(0)).then_some(ended.output)
}

impl Installed {
    /// `chosen`, or else the first that works. A snap is confined, so it comes last.
    pub(super) async fn find(chosen: Option<&Path>) -> Result<Self> {
        if let Some(path) = chosen {
            let program = named(path).help(how_to_get())?;
            let text = version_text(&program).await.unwrap_or_default();
            return Ok(Self::new(program, is_snap(&text)));
        }
        let mut snap = None;
        for program in platform::browsers().iter().filter_map(|name| find_program(&[name])) {
            // Without the snap, Ubuntu's `chromium-browser` is a script that only asks for it.
            match version_text(&program).await {
                Some(text) if is_snap(&text) => snap = snap.or(Some(program)),
                Some(_) => return Ok(Self::new(program, false)),
                None => tracing::debug!(?program, "this browser does not start"),
            }
        }
        snap.map(|program| Self::new(program, true)).ok_or_else(|| {
            Error::no_verdict("no browser: a0kit finds no Chrome or Chromium that starts")
                .help(how_to_get())
        })
    }

    fn new(program: PathBuf, is_snap: bool) -> Self {
        let shared = platform::chromium_snap_folder().filter(|_| is_snap);
        Self { program, temp_dir: shared.unwrap_or_else(platform::short_temp_dir) }
    }
}

fn is_snap(version_text: &str) -> bool {
    version_text.lines().any(|line| line.trim_end().ends_with(" snap"))
}
