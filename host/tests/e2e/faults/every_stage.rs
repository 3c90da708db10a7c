//! Each fault at the stages of a run: the signals at all of them, and by default the others at three.

use std::env;

use rustix::process::{Signal, kill_process};

use super::disk::Disk;
use super::paused::Stage::{self, *};
use super::paused::{CHROMEDRIVER, CHROMIUM, DEFECT, Defect, NODE, Paused, Setup};
use crate::support::{Background, Output, Sandbox, persistent_dir};

/// With this variable set, each fault is injected at every stage where it can happen, and always
/// with the usual browser and network.
const ALL_STAGES: &str = "A0KIT_TEST_ALL_STAGES";

const STAGES: [Stage; 9] = [
    Check,
    Build,
    Boot,
    Install,
    VerifyInstalled,
    Scenario,
    Uninstall,
    VerifyUninstalled,
    RedProof,
];
/// The browser starts once the plugin is packed.
const WITH_BROWSER: &[Stage] = STAGES.split_at(2).1;

/// An exit code, none after SIGKILL, and the rules that failed.
type Ending = (Option<i32>, &'static [&'static str]);

const UNAFFECTED: Ending = (Some(1), &[DEFECT]);
const NO_VERDICT: Ending = (Some(3), &[]);
const INTERRUPTED: Ending = (Some(130), &[]);

struct Fault {
    /// Where it can happen.
    stages: &'static [Stage],
    /// Where it is injected by default. Each stage is in the sample of several faults.
    sample: &'static [Stage],
    /// Where it meets a browser by default.
    browser_at: &'static [Stage],
    prepare: fn(&mut Setup),
    /// Resumes the run too, unless the run is to stay there.
    inject: fn(&mut Paused),
    ends: fn(Stage) -> Ending,
    /// What a run that has no verdict must say.
    cause: &'static str,
    /// Whether the fault reached a run that ended as it would have without it.
    had_effect: fn(Stage, &Paused, &Output) -> bool,
    leaves_container: bool,
}

impl Fault {
    const NONE: Self = Self {
        stages: &STAGES,
        sample: &STAGES,
        browser_at: &[Scenario, RedProof],
        prepare: |_| (),
        inject: |_| (),
        ends: |_| UNAFFECTED,
        cause: "",
        had_effect: |_, _, _| false,
        leaves_container: false,
    };

    /// A run with a fault mostly waits for a time limit, so the next one starts meanwhile.
    #[expect(clippy::print_stdout, reason = "a failed test shows it, which names the stage")]
    fn check(self) {
        let is_thorough = env::var_os(ALL_STAGES).is_some();
        let (stages, browser_at) = match is_thorough {
            true => (self.stages, self.stages),
            false => (self.sample, self.browser_at),
        };
        let inject = |&stage: &Stage| {
            let mut setup = Setup::new(match browser_at.contains(&stage) {
                true => Defect::HollowScenario,
                false => Defect::FailingHook,
            });
            if is_thorough {
                setup.use_usual_browser();
                setup.command.args(["--network", "private"]);
            }
            (self.prepare)(&mut setup);
            let mut paused = setup.pause_at(stage);
            (self.inject)(&mut paused);
            (stage, paused)
        };
        for (stage, mut paused) in Vec::from_iter(stages.iter().map(inject)) {
            println!("at {stage:?}");
            let (output, failed) = paused.end(self.leaves_container);
            let is = |(code, rules): Ending| code == output.code && rules == failed;
            let Output { code, stdout, stderr } = &output;
            assert!(is((self.ends)(stage)), "{code:?} {failed:?}\n{stderr}\n{stdout}");
            if is(UNAFFECTED) {
                assert!((self.had_effect)(stage, &paused, &output), "no effect:\n{stderr}");
            } else if is(NO_VERDICT) {
                output.says(self.cause);
            }
        }
    }
}

fn signal(paused: &Paused, signal: Signal) {
    kill_process(paused.a0kit.pid(), signal).unwrap();
}

/// A0 stops or hangs. A boot that fails is tried once more.
const A0_FAILS: Fault = Fault {
    ends: |stage| if stage == Boot { UNAFFECTED } else { NO_VERDICT },
    had_effect: |_, _, output| output.stderr.contains("trying once more"),
    ..Fault::NONE
};

#[test]
fn ctrl_c() {
    Fault {
        // It also meets a browser that is still starting.
        browser_at: &[Boot, Scenario, RedProof],
        inject: |paused| paused.a0kit.press_ctrl_c(),
        ends: |_| INTERRUPTED,
        ..Fault::NONE
    }
    .check();
}

#[test]
fn sigterm() {
    Fault { inject: |paused| signal(paused, Signal::TERM), ends: |_| INTERRUPTED, ..Fault::NONE }
        .check();
}

#[test]
fn sigkill() {
    Fault {
        inject: |paused| signal(paused, Signal::KILL),
        ends: |_| (None, &[]),
        leaves_container: true,
        ..Fault::NONE
    }
    .check();
}

#[test]
fn a0_dies() {
    Fault {
        sample: &[Boot, VerifyInstalled, RedProof],
        inject: |paused| {
            paused.plugin.sh(&format!("podman kill {}", paused.container()));
            paused.resume();
        },
        cause: "A0's container stopped",
        ..A0_FAILS
    }
    .check();
}

#[test]
fn a0_hangs() {
    const FREEZE: &str = r#"for it in /proc/[0-9]*; do
        case $(cat $it/cmdline) in *run_[u]i.py*) kill -STOP ${it#/proc/};; esac
    done"#;
    Fault {
        sample: &[Build, Install, Scenario],
        prepare: |setup| _ = setup.command.args(["--boot-timeout", "15"]),
        inject: |paused| {
            paused.plugin.sh(&format!("podman exec {} sh -c '{FREEZE}'", paused.container()));
            paused.resume();
        },
        cause: "silent for 15 s",
        ..A0_FAILS
    }
    .check();
}

#[test]
fn the_engines_socket_goes_away() {
    Fault {
        sample: &[Check, Boot, Uninstall],
        inject: |paused| {
            paused.engine = None;
            paused.resume();
        },
        ends: |_| NO_VERDICT,
        cause: "podman could not",
        leaves_container: true,
        ..Fault::NONE
    }
    .check();
}

fn crash(inject: fn(&mut Paused), cause: &'static str, sample: &'static [Stage]) -> Fault {
    Fault {
        stages: WITH_BROWSER,
        sample,
        browser_at: sample,
        inject,
        ends: |_| NO_VERDICT,
        cause,
        ..Fault::NONE
    }
}

#[test]
fn chromium_crashes() {
    let fault = crash(|paused| paused.crash(CHROMIUM), "Chromium", &[Boot, Scenario, RedProof]);
    Fault { prepare: Setup::use_usual_browser, ..fault }.check();
}

#[test]
fn chromedriver_crashes() {
    crash(
        |paused| paused.crash(CHROMEDRIVER),
        "chromedriver",
        &[Install, Scenario, VerifyUninstalled],
    )
    .check();
}

#[test]
fn node_crashes() {
    crash(|paused| paused.crash(NODE), "Node crashed", &[Boot, VerifyInstalled, RedProof]).check();
}

#[test]
fn the_disk_fills() {
    Fault {
        sample: &[Build, Install, Scenario],
        // The evidence has a disk of its own, on which the browser's deleted files make no room.
        prepare: |setup| {
            (setup.temporary, setup.evidence) = (Disk::of_mebibytes(64), Disk::of_mebibytes(8));
        },
        inject: |paused| {
            paused.temporary.sh("fill").exits(0);
            paused.evidence.sh("fill").exits(0);
            paused.resume();
        },
        ends: |_| NO_VERDICT,
        cause: "No space left on device",
        ..Fault::NONE
    }
    .check();
}

#[test]
fn both_output_streams_close() {
    Fault {
        sample: &[Check, Install, VerifyUninstalled],
        inject: |paused| {
            paused.a0kit.close_output();
            paused.resume();
        },
        had_effect: |_, _, output| output.stdout.is_empty(),
        ..Fault::NONE
    }
    .check();
}

#[test]
fn the_compiled_code_is_damaged() {
    Fault {
        sample: &[Check, Install, Uninstall],
        // Its entries are links to the tests' own cache, so that only they are replaced.
        prepare: |setup| {
            let shared = persistent_dir("cache").display().to_string();
            setup.plugin.sh(&format!(
                "mkdir -p '{shared}/code' '{shared}/node' .cache; echo '*' > .cache/.gitignore
                 cp -sR '{shared}/code' .cache; ln -s '{shared}/node' .cache"
            ));
            setup.command.env("A0KIT_CACHE", setup.plugin.path(".cache"));
        },
        inject: |paused| {
            paused
                .plugin
                .sh("for it in .cache/code/*/*.cwasm; do rm $it; echo damaged > $it; done");
            paused.resume();
        },
        // Early on, the live rules are still to be loaded, so an entry must have been replaced.
        // Later the run has to go on with the code that it has in memory.
        had_effect: |stage, paused, _| {
            let replaced = paused.plugin.sh("find .cache/code -name '*.cwasm' -size +1").stdout;
            stage > Check || !replaced.is_empty()
        },
        ..Fault::NONE
    }
    .check();
}

#[test]
fn another_run_shares_the_machine_the_cache_and_the_repository() {
    Fault {
        sample: &[Build, Boot, VerifyInstalled],
        inject: |paused| {
            let no_pause = Sandbox::empty().with("stage", "");
            let mut other = paused.plugin.booting("run --only residue/listing");
            Output::of(other.env("PAUSE_DIR", no_pause.path(""))).exits(0);
            paused.resume();
        },
        had_effect: |_, paused, _| paused.plugin.path("artifacts/report.json").exists(),
        ..Fault::NONE
    }
    .check();
}

#[test]
fn the_plugins_code_never_returns() {
    Fault {
        sample: &[Install, VerifyInstalled, Scenario],
        prepare: |setup| {
            setup.limit_seconds(20);
            setup.command.args(["--boot-timeout", "20"]);
        },
        ends: |stage| match stage {
            Check => UNAFFECTED,
            Build => (Some(1), &[]),
            Boot => NO_VERDICT,
            Install => (Some(1), &["install/refused"]),
            VerifyInstalled => (Some(1), &["hook/verify-installed", DEFECT]),
            Scenario => (Some(1), &["behaviour/scenario"]),
            Uninstall => (Some(1), &["uninstall/refused"]),
            VerifyUninstalled => (Some(1), &["hook/verify-uninstalled"]),
            // A step that ends only with the plugin does need it.
            RedProof => (Some(0), &[]),
        },
        cause: "did not answer within 20 s",
        had_effect: |_, _, output| output.rules_that("error") == ["patient/waits"],
        ..Fault::NONE
    }
    .check();
}

#[test]
fn a_run_that_wants_the_same_evidence_folder_waits_its_turn() {
    let mut paused = Setup::new(Defect::FailingHook).pause_at(Install);
    let (no_pause, folder) =
        (Sandbox::empty().with("stage", ""), paused.evidence.path().join("evidence"));
    let mut other = paused.plugin.booting("run --only residue/listing");
    other.arg("--artifacts").arg(&folder).env("PAUSE_DIR", no_pause.path(""));
    let mut other = Background::start(other);
    other.await_words("waiting for the other a0kit");
    paused.resume();
    paused.a0kit.finish().exits(1);
    other.finish().exits(0);
    paused.evidence.sh("a0kit audit evidence/report.json").exits(0).says("--only residue/listing");
}
