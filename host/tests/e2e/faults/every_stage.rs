//! Each fault at each stage of a run.

use rustix::process::{Signal, kill_process};

use super::disk::Disk;
use super::held::Stage::{self, *};
use super::held::{CHROMEDRIVER, CHROMIUM, DEFECT, Held, NODE, Setup};
use crate::support::{Background, Ran, Sandbox, lasting};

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

const UNSHAKEN: Ending = (Some(1), &[DEFECT]);
const NO_VERDICT: Ending = (Some(3), &[]);
const INTERRUPTED: Ending = (Some(130), &[]);

struct Fault {
    stages: &'static [Stage],
    prepare: fn(&mut Setup),
    /// Opens the gate too, unless the run is to stay there.
    strike: fn(&mut Held),
    ends: fn(Stage) -> &'static [Ending],
    /// What a run that has no verdict must say.
    cause: &'static str,
    leaves_container: bool,
}

impl Fault {
    const NONE: Self = Self {
        stages: &STAGES,
        prepare: |_| (),
        strike: |_| (),
        ends: |_| &[UNSHAKEN],
        cause: "",
        leaves_container: false,
    };

    /// A struck run mostly waits for a time limit, so the next one starts meanwhile.
    #[expect(clippy::print_stdout, reason = "a failed test shows it, which names the stage")]
    fn inject(self) {
        let strike = |&stage: &Stage| {
            let mut setup = Setup::new();
            (self.prepare)(&mut setup);
            let mut held = setup.hold_at(stage);
            (self.strike)(&mut held);
            (stage, held)
        };
        for (stage, held) in Vec::from_iter(self.stages.iter().map(strike)) {
            println!("at {stage:?}");
            let (ran, failed) = held.end(self.leaves_container);
            let is_expected = |&(code, rules): &Ending| code == ran.code && rules == failed;
            let Ran { code, stdout, stderr } = &ran;
            assert!(
                (self.ends)(stage).iter().any(is_expected),
                "{code:?} {failed:?}\n{stderr}\n{stdout}"
            );
            if ran.code == NO_VERDICT.0 {
                ran.says(self.cause);
            }
        }
    }
}

fn signal(held: &Held, signal: Signal) {
    kill_process(held.a0kit.pid(), signal).unwrap();
}

/// A boot that fails is tried once more.
fn unless_booting(stage: Stage) -> &'static [Ending] {
    if stage == Boot { &[UNSHAKEN] } else { &[NO_VERDICT] }
}

#[test]
fn ctrl_c() {
    let strike = |held: &mut Held| held.a0kit.press_ctrl_c();
    Fault { strike, ends: |_| &[INTERRUPTED], ..Fault::NONE }.inject();
}

#[test]
fn sigterm() {
    let strike = |held: &mut Held| signal(held, Signal::TERM);
    Fault { strike, ends: |_| &[INTERRUPTED], ..Fault::NONE }.inject();
}

#[test]
fn sigkill() {
    let strike = |held: &mut Held| signal(held, Signal::KILL);
    Fault { strike, ends: |_| &[(None, &[])], leaves_container: true, ..Fault::NONE }.inject();
}

#[test]
fn a0_dies() {
    let strike = |held: &mut Held| {
        held.plugin.sh(&format!("podman kill {}", held.container()));
        held.release();
    };
    Fault { strike, ends: unless_booting, cause: "A0's container stopped", ..Fault::NONE }.inject();
}

#[test]
fn a0_hangs() {
    const FREEZE: &str = r#"for it in /proc/[0-9]*; do
        case $(cat $it/cmdline) in *run_[u]i.py*) kill -STOP ${it#/proc/};; esac
    done"#;
    let prepare = |setup: &mut Setup| _ = setup.command.args(["--boot-timeout", "15"]);
    let strike = |held: &mut Held| {
        held.plugin.sh(&format!("podman exec {} sh -c '{FREEZE}'", held.container()));
        held.release();
    };
    Fault { prepare, strike, ends: unless_booting, cause: "silent for 15 s", ..Fault::NONE }
        .inject();
}

#[test]
fn the_engines_socket_goes_away() {
    let strike = |held: &mut Held| {
        held.engine = None;
        held.release();
    };
    let (cause, leaves_container) = ("podman could not", true);
    Fault { strike, ends: |_| &[NO_VERDICT], cause, leaves_container, ..Fault::NONE }.inject();
}

fn crash(strike: fn(&mut Held), cause: &'static str) {
    Fault { stages: WITH_BROWSER, strike, ends: |_| &[NO_VERDICT], cause, ..Fault::NONE }.inject();
}

#[test]
fn chromium_crashes() {
    crash(|held| held.crash(CHROMIUM), "Chromium");
}

#[test]
fn chromedriver_crashes() {
    crash(|held| held.crash(CHROMEDRIVER), "chromedriver");
}

#[test]
fn node_crashes() {
    crash(|held| held.crash(NODE), "Node crashed");
}

#[test]
fn the_disk_fills() {
    let prepare = |setup: &mut Setup| setup.disk = Disk::of_mebibytes(64);
    let strike = |held: &mut Held| {
        held.disk.sh("fill").exits(0);
        held.release();
    };
    // What the browser deletes makes room again.
    let ends = |_| [NO_VERDICT, UNSHAKEN].as_slice();
    Fault { prepare, strike, ends, cause: "No space left on device", ..Fault::NONE }.inject();
}

#[test]
fn both_output_streams_close() {
    let strike = |held: &mut Held| {
        held.a0kit.close_output();
        held.release();
    };
    Fault { strike, ..Fault::NONE }.inject();
}

#[test]
fn the_compiled_code_is_damaged() {
    // Its entries are links to the tests' own cache, so that only they are replaced.
    let prepare = |setup: &mut Setup| {
        let shared = lasting("cache").display().to_string();
        setup.plugin.sh(&format!(
            "mkdir -p '{shared}/code' '{shared}/node' .cache; echo '*' > .cache/.gitignore
             cp -sR '{shared}/code' .cache; ln -s '{shared}/node' .cache"
        ));
        setup.command.env("A0KIT_CACHE", setup.plugin.path(".cache"));
    };
    let strike = |held: &mut Held| {
        held.plugin.sh("for it in .cache/code/*/*.cwasm; do rm $it; echo damaged > $it; done");
        held.release();
    };
    Fault { prepare, strike, ..Fault::NONE }.inject();
}

#[test]
fn another_run_shares_the_machine_the_cache_and_the_repository() {
    let strike = |held: &mut Held| {
        let open_gates = Sandbox::empty().with("closed", "");
        let mut other = held.plugin.booting("run --only residue/listing");
        Ran::of(other.env("GATES", open_gates.path(""))).exits(0);
        held.release();
    };
    Fault { strike, ..Fault::NONE }.inject();
}

#[test]
fn the_plugins_code_never_returns() {
    let prepare = |setup: &mut Setup| {
        setup.limit_seconds(20);
        setup.command.args(["--boot-timeout", "20"]);
    };
    let ends = |stage| -> &[Ending] {
        match stage {
            Check => &[UNSHAKEN],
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
    Fault { prepare, ends, cause: "did not answer within 20 s", ..Fault::NONE }.inject();
}

#[test]
fn a_run_that_wants_the_same_evidence_folder_waits_its_turn() {
    let mut held = Setup::new().hold_at(Install);
    let (open_gates, folder) =
        (Sandbox::empty().with("closed", ""), held.disk.path().join("evidence"));
    let mut other = held.plugin.booting("run --only residue/listing");
    other.arg("--artifacts").arg(&folder).env("GATES", open_gates.path(""));
    let mut other = Background::start(other);
    other.await_words("waiting for the other a0kit");
    held.release();
    held.a0kit.finish().exits(1);
    other.finish().exits(0);
    held.disk.sh("a0kit audit evidence/report.json").exits(0).says("--only residue/listing");
}
