//! An A0 that outlives one run: the stage commands, `--keep`, `--watch` and `--url`.

use super::*;
use crate::support::Background;

/// Removes a repository's kept A0, also when its test fails.
pub(super) struct Down<'a>(pub &'a Sandbox);

impl Drop for Down<'_> {
    fn drop(&mut self) {
        self.0.a0kit("down --engine podman");
    }
}

const NOTE_CONTAINER: &str = "echo $A0_CONTAINER >> artifacts/containers\n";
const LITTERS: &str = "def install():\n    open('/tmp/litter', 'w').close()\n";

#[test]
fn each_stage_is_a_command() {
    let sandbox = plugin()
        .with(CASES, "- name: first\n- { name: second, config: { size: 2 } }\n")
        .with(HOOK, format!("{NOTE_CONTAINER}test $CASE_NAME = second\n"))
        .with("scripts/doctor.py", "print('PASS')\n");
    let (_down, a0kit) =
        (Down(&sandbox), |args: &str| sandbox.a0kit(&format!("{args} --engine podman")));
    a0kit("install").exits(2).says("run `a0kit up` first");
    Output::of(&mut sandbox.booting("up --network private"))
        .exits(0)
        .says("A0 is up at http://127.0.0.1:");
    a0kit("enable").exits(2).says("run `a0kit install` first");
    a0kit("install --case second").exits(0);
    a0kit("install --case second").exits(0).says("replacing the installed copy");
    assert_eq!(
        a0kit("verify-installed --format json").exits(0).result("install/config")["case"],
        "second"
    );
    assert_eq!(a0kit("doctor --format json").exits(0).rules_that("pass"), ["install/doctor"]);

    let container = sandbox.read("artifacts/containers");
    let has = |file| {
        sandbox.sh(&format!("podman exec {} test -e /a0/usr/plugins/demo/{file}", container.trim()))
    };
    a0kit("disable").exits(0);
    has(".toggle-0");
    a0kit("enable").exits(0);
    has(".toggle-1");
    a0kit("verify-uninstalled").exits(1).says("A0 still lists the plugin `demo`");
    a0kit("remove").exits(0);
    a0kit("verify-uninstalled").exits(0);
    a0kit("down").exits(0).says("A0 is removed");
    assert!(!container_exists(&container));
    a0kit("down").exits(0).says("no A0 was running");
}

#[test]
fn a_kept_a0_is_restored_and_used_again_until_its_variables_change() {
    let sandbox = plugin().with(HOOK, NOTE_CONTAINER).with("hooks.py", LITTERS);
    let _down = Down(&sandbox);
    sandbox.run("--keep --no-check").exits(1).says("`/tmp/litter` is left behind");
    sandbox.write("hooks.py", "");
    sandbox.run("--keep --no-check").exits(0);
    sandbox.write("a0kit.yml", "e2e_pod_env: { NEW: value }\n");
    sandbox.run("--keep --no-check").exits(0);
    let containers = sandbox.read("artifacts/containers");
    let [first, second, third] = containers.lines().collect::<Vec<_>>()[..] else {
        panic!("{containers}")
    };
    assert_eq!(first, second);
    assert!(!container_exists(first) && container_exists(third));
}

#[test]
fn a_kept_a0_outlives_a_stale_probe_an_edit_a_patch_and_its_own_death() {
    let patches = "import builtins\ndef install():\n    builtins.demo = 1\n";
    let sandbox = plugin()
        .with(HOOK, NOTE_CONTAINER)
        .with("hooks.py", patches)
        .with("a0kit.yml", "build: date +%N > built.txt\n");
    let (_down, a0kit) =
        (Down(&sandbox), |args: &str| sandbox.a0kit(&format!("{args} --engine podman")));
    Output::of(&mut sandbox.booting("up")).exits(0);
    let installed = a0kit("install --format json").exits(0).json()["plugins"][0]["package"].take();
    let verified = a0kit("verify-installed --only hook --format json").exits(0).json();
    assert_eq!(verified["plugins"][0]["package"], installed);

    // What the probe of an a0kit does when the engine fails to close its input.
    let holds = "import fcntl, os, time; it = open('/.a0kit/lock', 'w'); \
                 fcntl.flock(it, fcntl.LOCK_EX); print(os.getpid(), file=it, flush=True); \
                 os.utime(it.name, (0, 0)); time.sleep(999)";
    let container = sandbox.read("artifacts/containers");
    let exec = |command: &str| sandbox.sh(&format!("podman exec {} {command}", container.trim()));
    sandbox.sh(&format!("podman exec -d {} python3 -c \"{holds}\"", container.trim()));
    exec("sh -c 'until test $(date -r /.a0kit/lock +%s) = 0; do sleep 0.1; done'");
    sandbox.write("api/ping.py", "syntax error here (");
    a0kit("verify-installed").exits(2).says("have changed since `a0kit install`");
    sandbox.write("api/ping.py", PING);
    a0kit("uninstall").exits(0);
    a0kit("install").exits(0).says("restarting A0, as its process is not clean: `builtins.demo`");

    let kills =
        "for it in /proc/[0-9]*; do grep -qs run_[u]i $it/cmdline && kill ${it#/proc/}; done";
    exec("sed -i '1a import time; time.sleep(999)' /a0/run_ui.py");
    exec(&format!("sh -c '{kills}; true'"));
    a0kit("uninstall").exits(3).says("run `a0kit up` for a fresh one");
    sandbox.run("--keep --only hook").exits(0).says("as the kept one is broken");
}

#[test]
fn watch_runs_again_at_a_save_in_the_same_a0_while_that_is_clean() {
    let sandbox = plugin()
        .with(HOOK, "echo $A0_CONTAINER $(cat word) >> artifacts/seen\n")
        .with("word", "one");
    let mut a0kit = Background::start(sandbox.booting("run --watch --only hook"));
    let seen = sandbox.path("artifacts/seen");
    let container = a0kit.await_lines(&seen, 1)[0].replace(" one", "");
    sandbox.write("word", "two");
    assert_eq!(a0kit.await_lines(&seen, 2)[1], format!("{container} two"));

    // This one leaves its mark when a0kit removes it, and so after a0kit's look at the process.
    a0kit.await_that("it waits again", |stderr| stderr.matches("waiting for a save").count() == 2);
    let by_hand = Sandbox::empty()
        .with("plugin.yaml", MANIFEST.replace("demo", "other"))
        .with("hooks.py", "import sys\ndef uninstall():\n    sys.path.append('/other')\n");
    by_hand.sh(&format!("podman cp . {container}:/a0/usr/plugins/other"));
    sandbox.write("word", "three");
    assert_ne!(a0kit.await_lines(&seen, 3)[2], format!("{container} three"));
    a0kit.interrupt().exits(130).says("is not clean: `sys.path` has changed");
    assert!(!container_exists(&container));
}

#[test]
fn at_a_url_a0kit_removes_what_it_added_and_nothing_else() {
    let theirs = plugin();
    let _down = Down(&theirs);
    let up = Output::of(&mut theirs.booting("up --network private")).exits(0).stdout;
    theirs.a0kit("install --engine podman").exits(0);
    let last_word = |line: usize| up.lines().nth(line).unwrap().rsplit(' ').next().unwrap();
    let ours = Sandbox::empty();
    let attached = |args: &str| {
        let mut command =
            ours.command(&format!("run --no-check --format json --url {} {args}", last_word(0)));
        command.env("A0_USERNAME", "a0kit").env("A0_PASSWORD", last_word(1));
        command
    };
    for name in ["demo", "base"] {
        add_plugin(&ours, name, &[]);
    }
    let cases = "- name: default\n- { name: boot, requires_reboot: true }\n";
    add_plugin(&ours, "top", &[("a0kit.yml", "depends_on: [base, demo]\n"), (CASES, cases)]);
    add_plugin(&ours, "slow", &[(HOOK, "echo > started\nsleep 999\n")]);

    Output::of(&mut attached("demo")).exits(2).says("`demo` is already installed");
    let output =
        Output::of(&mut attached("top --with base --with demo")).exits(0).says("does not restart");
    assert_eq!(output.result("residue/listing")["status"], "pass");
    assert!(text(&output.result("residue/files")["reason"]).contains("`--url`"));
    assert_eq!(output.json()["request"]["narrowed_by"], serde_json::json!(["--no-check", "--url"]));
    Output::of(&mut attached("top --with base --only residue/files"))
        .exits(3)
        .says("every rule was skipped");
    let mut a0kit = Background::start(attached("slow --with base"));
    a0kit.await_lines(&ours.path("slow/started"), 1);
    a0kit.interrupt().exits(130);

    theirs.a0kit("verify-installed --engine podman").exits(0);
    theirs.a0kit("uninstall --engine podman").exits(0);
    theirs.a0kit("verify-uninstalled --engine podman").exits(0);
}
