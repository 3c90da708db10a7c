//! A hook that is a program for this machine.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use tokio::process::Command;

use super::tidy_copy::{self, TidyCopy};
use crate::check::Subject;
use crate::error::{Context, Result};
use crate::place::Place;
use crate::process::{Cleanup, CleanupGuard, Marker, Permit, TempFolder, captured};
use crate::repo::Repo;
use crate::util::files;
use crate::wasm::live::{Access, HookEnding, HookRun};

const STRICT_BASH: &str = "strict.sh";

pub(super) struct Executable {
    /// In the repository.
    path: String,
    argv: Vec<OsString>,
    /// Holds what bash reads first, if the hook has no `#!` line.
    startup: Option<TempFolder>,
    permit: Permit,
    marker: Marker,
    /// A daemon that the hook starts may serve the scenarios, so it ends only with the plan.
    _guard: CleanupGuard,
    _copy: Option<Arc<TidyCopy>>,
}

impl Executable {
    pub(super) fn permit(repo: &Repo, path: &str) -> Result<Permit> {
        repo.host_code.permit(
            &format!("run `{path}`"),
            Place::file(path),
            "write the hook in Python or JavaScript with a0kit's SDK, turn its rule off, or drop the flag",
        )
    }

    pub(super) fn new(
        repo: &Repo,
        path: &str,
        content: &[u8],
        copy: Option<Arc<TidyCopy>>,
    ) -> Result<Self> {
        let permit = Self::permit(repo, path)?;
        let cannot = || format!("cannot prepare `{path}`");
        let file = match (&copy, Path::new(path).file_name()) {
            (Some(copy), Some(name)) => copy.path(name),
            _ => std::path::absolute(repo.path.join(path)).or_no_verdict(cannot)?,
        };
        let (interpreter, startup) = match interpreter(content) {
            Some(named) => (named, None),
            None => {
                let folder = TempFolder::new()?;
                files::write(&folder.path().join(STRICT_BASH), include_str!("strict.sh"))?;
                (vec!["bash".into()], Some(folder))
            }
        };
        let marker = Marker::new().or_no_verdict(cannot)?;
        let guard = CleanupGuard::spawn(Cleanup { marker: Some(&marker), ..Cleanup::default() });
        Ok(Self {
            path: path.into(),
            argv: interpreter.into_iter().chain([file.into()]).collect(),
            startup,
            _guard: guard.or_no_verdict(cannot)?,
            _copy: copy,
            marker,
            permit,
        })
    }

    pub(super) async fn run(&self, subject: &Subject, live: &Access) -> Result<HookRun> {
        let repo = subject.repo();
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]).current_dir(&repo.path);
        command.envs(live.context().hook_env()?).envs([self.marker.variable()]);
        command.envs(self.startup.as_ref().map(|it| ("BASH_ENV", it.path().join(STRICT_BASH))));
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

/// What the `#!` line names, so that a script needs no execute bit. It is empty for a binary, which
/// runs by itself, and None for a script without such a line.
fn interpreter(content: &[u8]) -> Option<Vec<OsString>> {
    if !tidy_copy::is_text(content) {
        return Some(Vec::new());
    }
    let script = tidy_copy::without_marks(content);
    let text = String::from_utf8_lossy(&script);
    let line = text.lines().next()?.strip_prefix("#!")?;
    // As the kernel reads it: a program, and at most one argument.
    Some(line.trim().splitn(2, [' ', '\t']).map(|word| word.trim().into()).collect())
}
