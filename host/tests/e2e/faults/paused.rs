//! A whole run that waits at one stage, so that a fault can be injected exactly there.
//!
//! Its plugin has one defect, which only the last rule can see. So a run that passes has been fooled,
//! and one in which another rule fails has blamed the plugin for the fault.

use std::fs;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::disk::Disk;
use crate::support::podman::{Service, containers_of};
use crate::support::{Background, Output, RED_PROOF_RULES, Sandbox, eventually};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Check,
    Build,
    Boot,
    Install,
    VerifyInstalled,
    Scenario,
    Uninstall,
    VerifyUninstalled,
    RedProof,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Defect {
    /// A scenario passes without the plugin. The run has Chromium, its driver and Node.
    HollowScenario,
    /// The last hook fails. The run has no browser, and costs a quarter.
    FailingHook,
}

impl Defect {
    pub fn rule(self) -> &'static str {
        match self {
            Self::HollowScenario => "behaviour/fake-green",
            Self::FailingHook => "hook/verify-uninstalled",
        }
    }
}

/// Among the rules that failed, it stands for the one that finds the defect.
pub const DEFECT: &str = "the defect's rule";
/// How the browser's processes are known by their command lines.
pub const CHROMIUM: &str = "--remote-debugging-pipe";
pub const CHROMEDRIVER: &str = "--port=0";
pub const NODE: &str = "main.js";

const RULES: &str = "patient,install/refused,hook,uninstall/refused,residue/files";
const CONFIG: &str = "\
bundles: [tests/faulty.zip]
build: sh tests/pause/pause.sh Build
e2e_pod_env: { PYTHONPATH: /.a0kit/pause }
";
/// An A0 without the pause folder waits for nothing.
const HOOKS: &str = "\
try:
    from sitecustomize import pause
except ImportError:
    pause = len
def install(): pause('Install')
def uninstall(): pause('Uninstall')
";
/// One step for Node, and one for Wasm and chromedriver.
const FEATURE: &str = "\
Feature: Vacuous
  Scenario: Vacuous
    Given the run is resumed
    Then I see \"New Chat\"
";

/// A plugin that can pause at every stage, through a folder that its containers see too.
pub fn plugin() -> Sandbox {
    let hook = |stage: Stage| format!("exec sh tests/pause/pause.sh {stage:?}\n");
    Sandbox::plugin()
        .with("a0kit.yml", format!("{CONFIG}limits: {{ policy_seconds: 600 }}\n"))
        .with("hooks.py", HOOKS)
        .with("webui/mark.txt", "here")
        .with("tests/e2e/features/vacuous.feature", FEATURE)
        .with("tests/e2e/steps/pause.ts", include_str!("pause/steps.ts.txt"))
        .with("tests/e2e/hooks/verify-installed", hook(Stage::VerifyInstalled))
        .with("tests/e2e/hooks/verify-uninstalled", hook(Stage::VerifyUninstalled))
        .with("tests/pause/pause.sh", include_str!("pause/pause.sh.txt"))
        .with("tests/pause/sitecustomize.py", include_str!("pause/sitecustomize.py.txt"))
        .with("tests/pause/stage", "")
        .with_bundle("tests/faulty.zip", "faulty 1.0.0", "faulty")
}

/// A run that has not started yet.
pub struct Setup {
    pub plugin: Sandbox,
    pub command: Command,
    /// For all temporary files.
    pub temporary: Disk,
    pub evidence: Disk,
    defect: Defect,
}

pub struct Paused {
    pub plugin: Sandbox,
    pub a0kit: Background,
    pub temporary: Disk,
    pub evidence: Disk,
    pub engine: Option<Service>,
    defect: Defect,
}

impl Setup {
    pub fn new(defect: Defect) -> Self {
        let plugin = plugin();
        let more_rules = match defect {
            Defect::HollowScenario => &format!(",{RED_PROOF_RULES}"),
            Defect::FailingHook => {
                let hook = "sh tests/pause/pause.sh VerifyUninstalled\nexit 1\n";
                plugin.write("tests/e2e/hooks/verify-uninstalled", hook);
                ""
            }
        };
        let mut command =
            plugin.booting(&format!("run -v --format json --trace off --only {RULES}{more_rules}"));
        command.env("PAUSE_DIR", plugin.path("tests/pause"));
        Self { plugin, command, temporary: Disk::ordinary(), evidence: Disk::ordinary(), defect }
    }

    /// Chromium itself, and not its headless shell.
    pub fn use_usual_browser(&mut self) {
        self.command.env_remove("A0KIT_CHROMIUM");
    }

    /// Gives every rule, hook and step this long.
    pub fn limit_seconds(&self, seconds: u32) {
        let limits = format!("limits: {{ policy_seconds: {seconds}, hook_seconds: {seconds} }}\n");
        self.plugin.write("a0kit.yml", [CONFIG, &limits].concat());
    }

    pub fn pause_at(self, stage: Stage) -> Paused {
        let Self { plugin, mut command, temporary, evidence, defect } = self;
        let pause_dir = plugin.path("tests/pause");
        let engine =
            Service::with("", &format!("volumes = ['{}:/.a0kit/pause']", pause_dir.display()));
        plugin.write("tests/pause/stage", format!("{stage:?}"));
        temporary.sh("mkdir tmp").exits(0);
        command.arg("--artifacts").arg(evidence.path().join("evidence"));
        command.env("TMPDIR", temporary.path().join("tmp")).env("CONTAINER_HOST", &engine.address);
        let mut a0kit = Background::start(temporary.enter(&command));
        match stage {
            Stage::Check => a0kit.await_words("patient/waits"),
            _ => a0kit.await_that("the run pauses", |_| pause_dir.join("reached").exists()),
        }
        // A0 boots beside the first two stages.
        if stage < Stage::Boot {
            a0kit.await_boot();
        }
        Paused { plugin, a0kit, temporary, evidence, engine: Some(engine), defect }
    }
}

impl Paused {
    pub fn resume(&self) {
        self.plugin.write("tests/pause/stage", "");
    }

    pub fn container(&self) -> String {
        containers_of(self.a0kit.pid())[0]["Id"].as_str().unwrap().into()
    }

    /// Kills the browser's process with this argument, once it is there, and resumes the run.
    pub fn crash(&mut self, argument: &str) {
        let is_it =
            |(_, words): &(Pid, String)| words.contains(argument) && !words.contains("--type=");
        let mut found = None;
        self.a0kit.await_that("the process starts", |_| {
            found = processes(&self.temporary).into_iter().find(is_it);
            found.is_some()
        });
        kill_process(found.unwrap().0, Signal::KILL).unwrap();
        self.resume();
    }

    /// Waits for the end, and gives the rules that failed. Every file must be whole, and every
    /// process and temporary file must go. Only a container may be left for the next run.
    pub fn end(&mut self, leaves_container: bool) -> (Output, Vec<String>) {
        let output = self.a0kit.wait();
        if leaves_container {
            self.plugin.a0kit("down --engine podman").exits(0);
        }
        assert_eq!(containers_of(self.a0kit.pid()), [Value::Null; 0], "{}", output.stderr);
        let drafts = self.evidence.sh("find evidence -type f ! -name '*.*'").exits(0).stdout;
        assert_eq!(drafts, "", "drafts are left");
        eventually("its processes end", || processes(&self.temporary).is_empty());
        eventually("its temporary files go", || self.temporary.sh("ls -A tmp").stdout.is_empty());
        if self.evidence.sh("test -e evidence/report.json").code != Some(0) {
            let failed = if output.stdout.is_empty() { Vec::new() } else { self.failed(&output) };
            return (output, failed);
        }
        let saved = self.evidence.sh("a0kit report convert evidence/report.json --format json");
        assert_eq!(saved.code, output.code, "the saved report disagrees:\n{}", output.stderr);
        (output, self.failed(&saved))
    }

    fn failed(&self, report: &Output) -> Vec<String> {
        let name = |rule: String| if rule == self.defect.rule() { DEFECT.into() } else { rule };
        report.rules_that("fail").into_iter().map(name).collect()
    }
}

/// The command line of all that the run has started, which inherits its `TMPDIR`. Chromium writes
/// over its environment, but names the folder in its arguments.
fn processes(disk: &Disk) -> Vec<(Pid, String)> {
    let mark = disk.path().join("tmp").to_string_lossy().into_owned();
    let of_run = |pid: String| {
        let read = |name| fs::read(format!("/proc/{pid}/{name}")).unwrap_or_default();
        let [words, variables] = ["cmdline", "environ"]
            .map(|name| String::from_utf8_lossy(&read(name)).replace('\0', " "));
        let pid = Pid::from_raw(pid.parse().ok()?)?;
        (words.contains(&mark) || variables.contains(&mark)).then_some((pid, words))
    };
    let names = fs::read_dir("/proc").unwrap().flatten().map(|it| it.file_name().into_string());
    names.flatten().filter_map(of_run).collect()
}
