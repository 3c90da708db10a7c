//! Each fault at each stage of a run.

use rustix::process::{Signal, kill_process};

use super::disk::Disk;
use super::paused::Stage::{self, *};
use super::paused::{CHROMEDRIVER, CHROMIUM, DEFECT, NODE, Paused, Setup};
use crate::support::{Background, Output, Sandbox, persistent_dir};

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
    stages: &'static [Stage],
    prepare: fn(&mut Setup),
    /// Resumes the run too, unless the run is to stay there.
    inject: fn(&mut Paused),
    ends: fn(Stage) -> &'static [Ending],
    /// What a run that has no verdict must say.
    cause: &'static str,
    leaves_container: bool,
}

impl Fault {
    const NONE: Self = Self {
        stages: &STAGES,
        prepare: |_| (),
        inject: |_| (),
        ends: |_| &[UNAFFECTED],
        cause: "",
        leaves_container: false,
    };

    /// A run with a fault mostly waits for a time limit, so the next one starts meanwhile.
    #[expect(clippy::print_stdout, reason = "a failed test shows it, which names the stage")]
    fn check(self) {
        let inject = |&stage: &Stage| {
            let mut setup = Setup::new();
            (self.prepare)(&mut setup);
            let mut paused = setup.pause_at(stage);
            (self.inject)(&mut paused);
            (stage, paused)
        };
        for (stage, paused) in Vec::from_iter(self.stages.iter().map(inject)) {
            println!("at {stage:?}");
            let (output, failed) = paused.end(self.leaves_container);
            let is_expected = |&(code, rules): &Ending| code == output.code && rules == failed;
            let Output { code, stdout, stderr } = &output;
            assert!(
                (self.ends)(stage).iter().any(is_expected),
                "{code:?} {failed:?}\n{stderr}\n{stdout}"
            );
            if output.code == NO_VERDICT.0 {
                output.says(self.cause);
            }
        }
    }
}

fn signal(paused: &Paused, signal: Signal) {
    kill_process(paused.a0kit.pid(), signal).unwrap();
}

/// A boot that fails is tried once more.
fn unless_booting(stage: Stage) -> &'static [Ending] {
    if stage == Boot { &[UNAFFECTED] } else { &[NO_VERDICT] }
}

#[test]
fn ctrl_c() {
    let inject = |paused: &mut Paused| paused.a0kit.press_ctrl_c();
    Fault { inject, ends: |_| &[INTERRUPTED], ..Fault::NONE }.check();
}

#[test]
fn sigterm() {
    let inject = |paused: &mut Paused| signal(paused, Signal::TERM);
    Fault { inject, ends: |_| &[INTERRUPTED], ..Fault::NONE }.check();
}

#[test]
fn sigkill() {
    let inject = |paused: &mut Paused| signal(paused, Signal::KILL);
    Fault { inject, ends: |_| &[(None, &[])], leaves_container: true, ..Fault::NONE }.check();
}

#[test]
fn a0_dies() {
    let inject = |paused: &mut Paused| {
        paused.plugin.sh(&format!("podman kill {}", paused.container()));
        paused.resume();
    };
    Fault { inject, ends: unless_booting, cause: "A0's container stopped", ..Fault::NONE }.check();
}

#[test]
fn a0_hangs() {
    const FREEZE: &str = r#"for it in /proc/[0-9]*; do
        case $(cat $it/cmdline) in *run_[u]i.py*) kill -STOP ${it#/proc/};; esac
    done"#;
    let prepare = |setup: &mut Setup| _ = setup.command.args(["--boot-timeout", "15"]);
    let inject = |paused: &mut Paused| {
        paused.plugin.sh(&format!("podman exec {} sh -c '{FREEZE}'", paused.container()));
        paused.resume();
    };
    Fault { prepare, inject, ends: unless_booting, cause: "silent for 15 s", ..Fault::NONE }
        .check();
}

#[test]
fn the_engines_socket_goes_away() {
    let inject = |paused: &mut Paused| {
        paused.engine = None;
        paused.resume();
    };
    let (cause, leaves_container) = ("podman could not", true);
    Fault { inject, ends: |_| &[NO_VERDICT], cause, leaves_container, ..Fault::NONE }.check();
}

fn crash(inject: fn(&mut Paused), cause: &'static str) {
    Fault { stages: WITH_BROWSER, inject, ends: |_| &[NO_VERDICT], cause, ..Fault::NONE }.check();
}

#[test]
fn chromium_crashes() {
    crash(|paused| paused.crash(CHROMIUM), "Chromium");
}

#[test]
fn chromedriver_crashes() {
    crash(|paused| paused.crash(CHROMEDRIVER), "chromedriver");
}

#[test]
fn node_crashes() {
    crash(|paused| paused.crash(NODE), "Node crashed");
}

#[test]
fn the_disk_fills() {
    let prepare = |setup: &mut Setup| setup.disk = Disk::of_mebibytes(64);
    let inject = |paused: &mut Paused| {
        paused.disk.sh("fill").exits(0);
        paused.resume();
    };
    // What the browser deletes makes room again.
    let ends = |_| [NO_VERDICT, UNAFFECTED].as_slice();
    Fault { prepare, inject, ends, cause: "No space left on device", ..Fault::NONE }.check();
}

#[test]
fn both_output_streams_close() {
    let inject = |paused: &mut Paused| {
        paused.a0kit.close_output();
        paused.resume();
    };
    Fault { inject, ..Fault::NONE }.check();
}

#[test]
fn the_compiled_code_is_damaged() {
    // Its entries are links to the tests' own cache, so that only they are replaced.
    let prepare = |setup: &mut Setup| {
        let shared = persistent_dir("cache").display().to_string();
        setup.plugin.sh(&format!(
            "mkdir -p '{shared}/code' '{shared}/node' .cache; echo '*' > .cache/.gitignore
             cp -sR '{shared}/code' .cache; ln -s '{shared}/node' .cache"
        ));
        setup.command.env("A0KIT_CACHE", setup.plugin.path(".cache"));
    };
    let inject = |paused: &mut Paused| {
        paused.plugin.sh("for it in .cache/code/*/*.cwasm; do rm $it; echo damaged > $it; done");
        paused.resume();
    };
    Fault { prepare, inject, ..Fault::NONE }.check();
}

#[test]
fn another_run_shares_the_machine_the_cache_and_the_repository() {
    let inject = |paused: &mut Paused| {
        let no_pause = Sandbox::empty().with("stage", "");
        let mut other = paused.plugin.booting("run --only residue/listing");
        Output::of(other.env("PAUSE_DIR", no_pause.path(""))).exits(0);
        paused.resume();
    };
    Fault { inject, ..Fault::NONE }.check();
}

#[test]
fn the_plugins_code_never_returns() {
    let prepare = |setup: &mut Setup| {
        setup.limit_seconds(20);
        setup.command.args(["--boot-timeout", "20"]);
    };
    let ends = |stage| -> &[Ending] {
        match stage {
            Check => &[UNAFFECTED],
            Build => &[(Some(1), &[])],
            Boot => &[NO_VERDICT],
            Install => &[(Some(1), &["install/refused"])],
            VerifyInstalled => &[(Some(1), &["hook/verify-installed", DEFECT])],
            Scenario => &[(Some(1), &["behaviour/scenario"])],
            Uninstall => &[(Some(1), &["uninstall/refused"])],
            VerifyUninstalled => &[(Some(1), &["hook/verify-uninstalled"])],
            // A step that ends only with the plugin does need it.
            RedProof => &[(Some(0), &[])],
        }
    };
    Fault { prepare, ends, cause: "did not answer within 20 s", ..Fault::NONE }.check();
}

#[test]
fn a_run_that_wants_the_same_evidence_folder_waits_its_turn() {
    let mut paused = Setup::new().pause_at(Install);
    let (no_pause, folder) =
        (Sandbox::empty().with("stage", ""), paused.disk.path().join("evidence"));
    let mut other = paused.plugin.booting("run --only residue/listing");
    other.arg("--artifacts").arg(&folder).env("PAUSE_DIR", no_pause.path(""));
    let mut other = Background::start(other);
    other.await_words("waiting for the other a0kit");
    paused.resume();
    paused.a0kit.finish().exits(1);
    other.finish().exits(0);
    paused.disk.sh("a0kit audit evidence/report.json").exits(0).says("--only residue/listing");
}
