//! A hook that is a program for this machine.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use tokio::process::Command;

use super::host_command::{self, last_lines, overran};
use crate::check::Subject;
use crate::error::{Context, Result};
use crate::process::{Chores, Janitor, Mark, Scratch};
use crate::repo::Repo;
use crate::util::text;
use crate::wasm::live::{HookEnding, HookRun, Live};

pub struct Executable {
    /// In the repository.
    path: String,
    argv: Vec<OsString>,
    mark: Mark,
    /// A daemon that the hook starts may serve the scenarios, so it ends only with the plan.
    _janitor: Janitor,
    _copy: Option<Scratch>,
}

impl Executable {
    pub fn new(repo: &Repo, path: &str, content: Vec<u8>) -> Result<Self> {
        let cannot = || format!("cannot prepare `{path}`");
        let mut file = path::absolute(repo.path.join(path)).or_no_verdict(cannot)?;
        let text = text::decode(content.clone()).ok();
        let mut copy = None;
        // A shell chokes on a byte order mark and on CRLF, so it gets a copy without them.
        if let Some(tidy) = text.as_ref().filter(|text| text.as_bytes() != content) {
            file = copy.insert(Scratch::new()?).path().join("hook");
            fs::write(&file, tidy).or_no_verdict(cannot)?;
        }
        let mark = Mark::new().or_no_verdict(cannot)?;
        let janitor = Janitor::hire(Chores { marked: Some(&mark), ..Chores::default() });
        Ok(Self {
            path: path.into(),
            argv: argv(&file, text.as_deref()),
            _janitor: janitor.or_no_verdict(cannot)?,
            _copy: copy,
            mark,
        })
    }

    pub async fn run(&self, subject: &Subject, live: &Live) -> Result<HookRun> {
        let repo = subject.repo();
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]).current_dir(&repo.path);
        command.envs(live.scene().hook_env()?).envs([self.mark.variable()]);
        let (ending, output) = match host_command::run(command, repo.limits()).await {
            Ok(ended) => {
                let overran = || HookEnding::Other(overran(repo.limits()));
                (ended.code.map_or_else(overran, HookEnding::Exited), ended.output)
            }
            Err(error) => (HookEnding::GaveUp(format!("it cannot start: {error}")), String::new()),
        };
        let output = subject.view.secrets.mask(output);
        if let Some(folder) = live.artifacts() {
            folder.save(&format!("{}.log", live.scene().stage), &output)?;
        }
        let (path, output) = (self.path.clone(), last_lines(&output));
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
