//! Starting and adopting a repository, its local hooks, the workflows and the releases.

mod action;
mod badges;
mod edits;
mod facts;
mod github;
mod home;
mod init;
mod local_hooks;
mod new_plugin;
mod release;
mod run;
mod runner;
mod sync;
mod workflows;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Output, Sandbox, checkout};

const VERSION: &str = env!("CARGO_PKG_VERSION");

impl Sandbox {
    /// A plugin after `a0kit init --profile devkit`.
    fn adopted() -> Self {
        let repo = Self::plugin();
        repo.a0kit("init --profile devkit").exits(0);
        repo
    }

    /// Runs a script as a user who has installed a0kit. `$CHECKOUT` is a0kit's source.
    fn shell(&self, script: &str) -> Output {
        let installed = Path::new(env!("CARGO_BIN_EXE_a0kit")).parent().map(Path::to_owned);
        self.shell_with(installed, script)
    }

    fn shell_without_a0kit(&self, script: &str) -> Output {
        self.shell_with(None, script)
    }

    fn shell_with(&self, installed: Option<PathBuf>, script: &str) -> Output {
        let mut shell = Command::new("bash");
        shell.args(["-euc", script]).current_dir(self.path(""));
        for (name, value) in self.command("").get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        let path = env::var_os("PATH").unwrap();
        let others = env::split_paths(&path).filter(|dir| !dir.join("a0kit").exists());
        shell.env("PATH", env::join_paths(installed.into_iter().chain(others)).unwrap());
        shell.env("CHECKOUT", checkout("")).env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "test");
            shell.env(format!("GIT_{role}_EMAIL"), "test@example.org");
        }
        // The Makefile that runs these tests must not steer the one under test.
        Output::of(
            shell
                .env_remove("MAKEFLAGS")
                .env_remove("MAKELEVEL")
                .stdin(std::process::Stdio::null()),
        )
    }
}

/// The text as Notepad saves it.
fn windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// A caller that means what the devkit's does.
const DEVKIT_CALLER: &str = "\
name: plugin-e2e
on:
  pull_request: {branches: [main, master]}
  workflow_dispatch:
    inputs:
      capture_all_traces: {type: boolean, default: false}
permissions: {contents: read, pull-requests: write, actions: write}
jobs:
  e2e:
    uses: agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/plugin-e2e.yml@v2.1.6
    secrets:
      GHCR_PULL_TOKEN: ${{ secrets.GHCR_PULL_TOKEN }}
      SKILLS_SYNC_APP_CLIENT_ID: ${{ secrets.SKILLS_SYNC_APP_CLIENT_ID }}
      SKILLS_SYNC_APP_PRIVATE_KEY: ${{ secrets.SKILLS_SYNC_APP_PRIVATE_KEY }}
    with:
      capture-all-traces: ${{ inputs.capture_all_traces || false }}
";
const E2E_CALLER: &str = ".github/workflows/plugin-e2e.yml";
const SYNC_CALLER: &str = ".github/workflows/devkit-sync.yml";
