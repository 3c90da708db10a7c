//! A hook that is a program for this machine.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use tokio::process::Command;

use crate::check::Subject;
use crate::error::{Context, Result};
use crate::place::Place;
use crate::process::{Cleanup, CleanupGuard, Marker, Permit, TempFolder, captured};
use crate::repo::Repo;
use crate::wasm::live::{Access, HookEnding, HookRun};

pub struct Executable {
    /// In the repository.
    path: String,
    argv: Vec<OsString>,
    permit: Permit,
    marker: Marker,
    /// A daemon that the hook starts may serve the scenarios, so it ends only with the plan.
    _guard: CleanupGuard,
    _copy: Option<TempFolder>,
}

impl Executable {
    pub fn new(repo: &Repo, path: &str, content: Vec<u8>) -> Result<Self> {
        let permit = repo.host_code.permit(
            &format!("run `{path}`"),
            Place::file(path),
            "write it as a Wasm hook, turn its rule off, or drop the flag",
        )?;
        repo.dir()?;
        let cannot = || format!("cannot prepare `{path}`");
        let mut file = path::absolute(repo.path.join(path)).or_no_verdict(cannot)?;
        let text = a0kit_text::decode(content.clone()).ok();
        let mut copy = None;
        // A shell chokes on a byte order mark and on CRLF, so it gets a copy without them.
        if let Some(tidy) = text.as_ref().filter(|text| text.as_bytes() != content) {
            file = copy.insert(TempFolder::new()?).path().join("hook");
            fs::write(&file, tidy).or_no_verdict(cannot)?;
        }
        let marker = Marker::new().or_no_verdict(cannot)?;
        let guard = CleanupGuard::spawn(Cleanup { marker: Some(&marker), ..Cleanup::default() });
        Ok(Self {
            path: path.into(),
            argv: argv(&file, text.as_deref()),
            _guard: guard.or_no_verdict(cannot)?,
            _copy: copy,
            marker,
            permit,
        })
    }

    pub async fn run(&self, subject: &Subject, live: &Access) -> Result<HookRun> {
        let repo = subject.repo();
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]).current_dir(&repo.path);
        command.envs(live.context().hook_env()?).envs([self.marker.variable()]);
        let limits = repo.limits();
        let ended = captured::run(command, self.permit, limits.hook_time(), limits.output_bytes);
        let (ending, output) = match ended.await {
            Ok(ended) => {
                let overran = || HookEnding::Other(limits.hook_overran());
                (ended.code.map_or_else(overran, HookEnding::Exited), ended.output)
            }
            Err(error) => (HookEnding::GaveUp(format!("it cannot start: {error}")), String::new()),
        };
        if let Some(folder) = live.artifacts() {
            folder.save(&format!("{}.log", live.context().stage), &output)?;
        }
        let (path, output) = (self.path.clone(), captured::last_lines(&output));
        Ok(HookRun { path, ending, findings: Vec::new(), output })
    }
}

/// A script needs no execute bit, and without `#!` it is for bash. What is not text runs by itself.
fn argv(file: &Path, text: Option<&str>) -> Vec<OsString> {
    let interpreter =
        match text.map(|text| text.lines().next().and_then(|it| it.strip_prefix("#!"))) {
            None => Vec::new(),
            Some(None) => vec!["bash"],
            // As the kernel reads it: a program, and at most one argument.
            Some(Some(line)) => line.trim().splitn(2, [' ', '\t']).map(str::trim).collect(),
        };
    interpreter.into_iter().map(Into::into).chain([file.into()]).collect()
}
