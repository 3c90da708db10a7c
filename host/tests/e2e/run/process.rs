//! A0's own process: it has settled before the baseline, it is clean for each case, and a plugin
//! that blocks or ends it is blamed.

use super::*;
use crate::support::transcript;

const NOTE_CONTAINER: (&str, &str) = (HOOK, "echo $A0_CONTAINER >> ../containers\n");

fn installs(body: &str) -> String {
    format!("import os, sys\n\ndef install():\n    {}\n", body.replace('\n', "\n    "))
}

/// The error's message, line and stage.
fn blame(output: &Output) -> String {
    let report = output.json();
    let plugin = &report["plugins"][0];
    let failed = stages(plugin).into_iter().filter(|stage| stage.ends_with("fail"));
    let (message, line) = (text(&plugin["error"]["message"]), &plugin["error"]["line"]);
    format!("{}: line {line}: {message}", failed.collect::<String>())
}

#[test]
fn what_a0_writes_after_it_answers_is_no_residue() {
    let waits_for_it =
        "until podman exec $A0_CONTAINER test -e /usr/local/bin/office; do sleep 1; done";
    plugin()
        .with("a0kit.yml", "e2e_pod_env: { STAND_IN_BOOT: late }\n")
        .with(HOOK, waits_for_it)
        .run("--only hook,residue")
        .exits(0)
        .says("waiting until A0 has finished its thread `preparation`");
}

#[test]
fn reading_a_setting_starts_no_git() {
    let reads = "from helpers import settings\nevents = []\n\
                 sys.addaudithook(lambda event, _: events.append(event))\n\
                 assert settings.get_settings()['version'] and 'subprocess.Popen' not in events";
    plugin().with("hooks.py", installs(reads)).run("--only install/refused").exits(0);
}

#[test]
fn no_plugin_passes_on_what_another_left_in_memory() {
    let vendored = "sys.path.insert(0, os.path.dirname(__file__))\nimport vendored";
    let leftovers = [
        (vendored, "`sys.path` has changed"),
        (&format!("{vendored}\nsys.path.pop(0)"), "the module `vendored` is still loaded"),
        ("import xml.dom", "the module `xml.dom` is still loaded"),
        ("os.environ['DEMO'] = '1'", "the variable `DEMO` has changed"),
        ("import builtins\nbuiltins.demo = 1", "`builtins.demo` has changed"),
        ("import agent\nagent.Agent.get_data = len", "`agent.Agent.get_data` has changed"),
        (
            "import helpers.plugins as it\nit.FIELD_TYPES['a'] = str",
            "`helpers.plugins.FIELD_TYPES` has changed",
        ),
        (
            "import atexit\natexit.register(lambda: 1)",
            "code from `/a0/usr/plugins/p7/hooks.py` is still in use",
        ),
        ("import logging\nlogging.getLogger().level = 5", "`logging.root.level` has changed"),
    ];
    let (fleet, mut names) = (Sandbox::empty(), String::new());
    for (number, (code, _)) in leftovers.iter().enumerate() {
        // With a hook each, all need the scripted model, and so could share an A0.
        let files = [("hooks.py", &*installs(code)), ("vendored.py", ""), (HOOK, "true\n")];
        add_plugin(&fleet, &format!("p{number}"), &files);
        names += &format!("p{number} ");
    }
    let tidies =
        installs("import colorsys, agent\nos.environ['DEMO'] = '1'\ndel os.environ['DEMO']");
    add_plugin(&fleet, "tidy", &[("hooks.py", &tidies), NOTE_CONTAINER]);
    add_plugin(&fleet, "last", &[NOTE_CONTAINER]);

    let output = fleet.run(&format!("--only install,hook {names} tidy last")).exits(0);
    let said = output.stderr.lines().filter_map(|line| line.split_once("is not clean: "));
    assert_eq!(said.map(|(_, why)| why).collect::<Vec<_>>(), leftovers.map(|(_, why)| why));
    let containers = fleet.read("containers");
    let [tidy, last] = containers.lines().collect::<Vec<_>>()[..] else { panic!("{containers}") };
    assert_eq!(tidy, last);
}

#[test]
fn no_case_passes_on_what_the_one_before_left_in_memory() {
    let once = "import builtins\nassert not hasattr(builtins, 'demo')\nbuiltins.demo = 1";
    let sandbox = plugin().with("hooks.py", installs(once)).with(CASES, "- name: a\n- name: b\n");
    sandbox.run("--only install").exits(0).says("`builtins.demo` has changed");
    assert_eq!(sandbox.read("artifacts/a0.log").matches("Starting UI/API server").count(), 2);
}

#[test]
fn a_plugin_that_blocks_a0_fails_at_the_line_that_waits() {
    let blocks = "\
import time
from helpers.extension import Extension

class Block(Extension):
    def execute(self, **kwargs):
        time.sleep(100000)
";
    let sandbox = plugin()
        .with("extensions/python/agent_init/_10_block.py", blocks)
        .with("a0kit.yml", "limits: { hook_seconds: 5 }\n");
    let output =
        Output::of(&mut sandbox.booting("run --only install/loads --network private")).exits(1);
    insta::assert_snapshot!(transcript([output]));
}

#[test]
fn a_plugin_that_ends_a0_fails_at_the_line_that_does_it() {
    for call in ["os._exit(1)", "os.kill(os.getpid(), 9)", "os.abort()"] {
        let output = plugin().with("hooks.py", installs(call)).run("--only install").exits(1);
        assert_eq!(
            blame(&output),
            "default install fail: line 4: `install` in `hooks.py` ended A0's process"
        );
    }
}

#[test]
fn a_plugin_that_ends_a0_without_a_trace_fails_once_it_has_done_so_twice() {
    let sandbox = plugin().with("hooks.py", installs("os.system(f'kill -9 {os.getpid()}')"));
    assert_lines(
        &[blame(&sandbox.run("--only install").exits(1))],
        &["default install fail: *the plugin stops A0 during `install`, in two boots out of two*"],
    );
}

#[test]
fn an_a0_that_ends_at_any_install_blames_no_plugin() {
    let (sandbox, others) = (plugin(), Sandbox::empty());
    let harms = installs("import zipfile\nzipfile.ZipFile = lambda *_: os._exit(1)");
    add_plugin(&others, "harmful", &[("hooks.py", &harms)]);
    let with = others.path("harmful");
    sandbox.run(&format!("--only install --with {}", with.display())).exits(3);
}

#[test]
fn a_link_among_the_built_in_plugins_does_not_stop_the_uninstall() {
    let hooks = installs("os.symlink(os.path.dirname(__file__), '/a0/plugins/demo')")
        + "\ndef uninstall():\n    os.unlink('/a0/plugins/demo')\n";
    let output = plugin().with("hooks.py", hooks).run("--only uninstall,residue").exits(0);
    assert_eq!(output.result("residue/files")["status"], "pass");
}
