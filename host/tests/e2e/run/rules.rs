//! What the live rules find and say, beyond the examples in their manuals.

use serde_json::json;

use super::*;

/// Runs the Python that a case gives as `do` when its config is saved, and `undo` at the uninstall.
const SCRIPTED_HOOKS: &str = "\
import json, os, shutil, socket, subprocess, sys
from pathlib import Path
from helpers import settings as a0

HERE = Path(__file__).parent

def pip(wheel):
    subprocess.run([sys.executable, '-m', 'pip', 'install', '-q', '--no-index', '-f', HERE, wheel], check=True)

def save_plugin_config(settings, **_):
    (HERE / 'undo').write_text(settings.get('undo', ''))
    exec(settings.get('do', ''))
    return settings

def uninstall():
    if (HERE / 'undo').exists():
        exec((HERE / 'undo').read_text())
";

/// A plugin whose cases are `(name, do, undo)`.
pub fn scripted(cases: &[(&str, &str, &str)]) -> Sandbox {
    let case = |&(name, act, undo): &(&str, &str, &str)| json!({ "name": name, "config": { "do": act, "undo": undo } });
    plugin()
        .with("hooks.py", SCRIPTED_HOOKS)
        .with("default_config.yaml", "size: 1\ndo: ''\nundo: ''\n")
        .with(CASES, Value::from_iter(cases.iter().map(case)).to_string())
}

fn faults_of(sandbox: &Sandbox, args: &str) -> Vec<String> {
    faults(&sandbox.run(&format!("--no-check --keep-going {args}")).exits(1).json()["plugins"][0])
}

#[test]
fn residue_is_found_anywhere_and_each_case_answers_only_for_itself() {
    let same_size_and_time = "p = Path('/a0/agent.py'); s = p.stat(); \
        p.write_text(p.read_text().replace('Chats', 'Chaos')); os.utime(p, ns=(s.st_atime_ns, s.st_mtime_ns))";
    let sandbox = scripted(&[
        ("added", "Path('/a0/logs/demo.log').touch(); os.makedirs('/opt/demo/data')", ""),
        ("edited", same_size_and_time, ""),
        ("kept", "os.makedirs('/srv/notes/a'); Path('/srv/notes/a/b').touch()", ""),
        ("secret", "open('/a0/usr/.env', 'a').write('DEMO_KEY=hunter22\\n')", ""),
        ("setting", "a0.set_settings_delta({'agent_profile': 'demo'})", ""),
        (
            "set-back",
            "a0.set_settings_delta({'agent_profile': 'x'})",
            "a0.set_settings_delta({'agent_profile': 'agent0'})",
        ),
        ("built-in", "shutil.rmtree('/a0/plugins/_memory')", ""),
        (
            "twin",
            "os.mkdir('/a0/usr/plugins/twin'); shutil.copy(HERE / 'plugin.yaml', '/a0/usr/plugins/twin')",
            "",
        ),
        (
            "stopped",
            "a0.child = subprocess.Popen(['sleep', '999'])",
            "a0.child.kill(); a0.child.wait()",
        ),
        ("port", "a0.server = socket.create_server(('127.0.0.1', 9000))", ""),
    ]);
    sandbox.write("a0kit.yml", "keeps: [{ path: /srv/notes, reason: They are the user's }]\n");
    assert_lines(
        &faults_of(&sandbox, "--only residue"),
        &[
            "added: fail residue/files: `/a0/logs/demo.log` is left behind",
            "added: fail residue/files: the folder `/opt/demo` is left behind, with: | data",
            "edited: fail residue/files: `/a0/agent.py` stays changed, by these lines: | + \"\"\"Chaos* | - \"\"\"Chats*",
            "kept: waived residue/kept: the folder `/srv/notes` is left behind, with: | a | a/b",
            "secret: fail residue/files: `/a0/usr/.env` stays changed: the variable `DEMO_KEY` is new",
            "secret: waived residue/kept: the folder `/srv/notes` is left behind, *",
            "setting: fail residue/settings: the setting `agent_profile` stays changed",
            "built-in: fail residue/listing: A0 no longer lists the built-in plugin `_memory`",
            "built-in: fail residue/files: `/a0/plugins/_memory` is gone",
            "twin: fail residue/listing: A0 still lists the plugin `twin`",
            "twin: fail residue/files: the folder `/a0/usr/plugins/twin` is left behind, with: | plugin.yaml",
            "port: warn residue/processes: tcp port 9000 is still open on 127.0.0.1",
        ],
    );
}

#[test]
fn declared_packages_may_stay_with_what_they_pull_in_and_no_others() {
    let sandbox = scripted(&[("declared", "pip('top')", ""), ("undeclared", "pip('stray')", "")])
        .with("requirements.txt", "Top>=1\nwinonly; sys_platform == 'win32'\n")
        .with("a0kit.yml", "rules: { residue/packages: error }\n");
    add_wheel(&sandbox, ".", "top", "Requires-Dist: pulled\n");
    add_wheel(&sandbox, ".", "pulled", "");
    add_wheel(&sandbox, ".", "stray", "");
    assert_lines(
        &faults_of(&sandbox, "--only install/dependencies,residue"),
        &["undeclared: fail residue/packages: the Python package `stray` 1.0 stays installed"],
    );
}

#[test]
fn an_install_that_did_not_take_effect_fails_one_rule() {
    let breaks_chats = "p = HERE / 'extensions/python/agent_init/_10_demo.py'; \
        p.write_text(p.read_text().replace('pass', 'raise KeyError(7)'))";
    let sandbox = scripted(&[
        ("sound", "settings['added'] = True", ""),
        ("moved", "os.remove(HERE / 'notes.txt')", ""),
        ("default-lost", "del settings['size']", ""),
        ("value-changed", "settings['undo'] = 'other'", ""),
        ("save-raises", "raise KeyError('no')", ""),
        ("exits", "(HERE / 'tools/search.py').write_text('raise SystemExit(4)')", ""),
        ("no-chat", breaks_chats, ""),
        ("sick", "(HERE / 'sick').touch()", ""),
        ("stuck", "", "os.remove('/nothing')"),
        ("gives-up", "", "print('it is in use'); sys.exit(2)"),
        ("after-stuck", "", ""),
    ]);
    let extension = "from helpers.extension import Extension\n\n\
        class Demo(Extension):\n    def execute(self, **_):\n        pass\n";
    let doctor = "import os\nprint('WARN no key')\n\
        if os.path.exists(os.path.dirname(__file__) + '/../sick'):\n    raise SystemExit('FAIL sick')\n";
    let sandbox = (sandbox.with("notes.txt", "").with("scripts/doctor.py", doctor))
        .with("tools/search.py", "def search():\n    import not_installed\n")
        .with("helpers/never_loaded.py", "import not_installed\n")
        .with("extensions/python/agent_init/_10_demo.py", extension);
    assert_lines(
        &faults_of(&sandbox, ""),
        &[
            "moved: fail install/files: `notes.txt` is in the package, but not in `/a0/usr/plugins/demo`",
            "default-lost: fail install/config: the default `size` is lost",
            "value-changed: fail install/config: the case sets `undo` to \"\", and A0 reads back \"other\"",
            "save-raises: fail install/config: A0 refused to save the case's config: KeyError: 'no'",
            "exits: fail install/loads: `tools/search.py` fails to import: SystemExit: 4",
            "no-chat: fail install/loads: a new chat does not open: KeyError: 7",
            "sick: fail install/doctor: the doctor exits with 1: | WARN no key | FAIL sick",
            "stuck: fail uninstall/refused: A0 refused to remove the plugin: *No such file*",
            "gives-up: fail uninstall/refused: A0 refused to remove the plugin: | SystemExit: 2 | *it is in use",
        ],
    );
}

#[test]
fn variables_come_from_defaults_stubs_and_the_configuration_and_secrets_stay_hidden() {
    let meta = "env:\n- { name: UNSET, kind: config }\n- { name: EMPTY, kind: config }\n\
        - { name: GIVEN, kind: config }\n- { name: PORT, kind: config, default: 8 }\n\
        - { name: STUBBED, kind: secret }\n- { name: REAL, kind: secret }\n";
    let doctor = "import os\nraise SystemExit(' '.join(os.environ[it] for it in \
        ['GIVEN', 'PORT', 'STUBBED', 'REAL', 'AUTH_PASSWORD']))\n";
    let sandbox = (plugin().with("meta.yaml", meta).with("scripts/doctor.py", doctor))
        .with("a0kit.yml", "e2e_pod_env: EMPTY= GIVEN=given REAL=hunter22\n");
    let found = faults_of(&sandbox, "");
    let masked = |length| "*".repeat(length);
    assert_eq!(
        found,
        [
            "default: fail install/env: `UNSET` is not set in A0's container",
            "default: fail install/env: `EMPTY` is empty in A0's container",
            &format!(
                "default: fail install/doctor: the doctor exits with 1: given 8 a0kit-stub-for-stubbed {} {}",
                masked(8),
                masked(24)
            ),
        ]
    );
    assert!(!sandbox.read("artifacts/report.json").contains("hunter22"));
}

#[test]
fn a_failed_case_stops_the_rest_and_a_restart_leaves_no_residue() {
    let at_boot = "from pathlib import Path\nfrom helpers import extension, plugins\n\n\
        class Boot(extension.Extension):\n    def execute(self, **_):\n        \
        Path('/a0/usr/plugins/demo/booted').write_text(plugins.get_plugin_config('demo')['word'])\n";
    let cases = "\u{feff}- name: reboots\r\n  config: { word: seen }\r\n  requires_reboot: true\r\n\
        - name: does-not\r\n- name: never\r\n  requires_restart: true\r\n";
    let sandbox = plugin()
        .with("extensions/python/startup_migration/_10_boot.py", at_boot)
        .with("default_config.yaml", "# Comments alone make A0's own call fail.\n")
        .with("scripts/doctor.py", "assert open('/a0/usr/plugins/demo/booted').read() == 'seen'\n")
        .with(CASES, cases);
    let output = sandbox.run("--no-check").exits(1).says("`requires_restart` is unknown");
    let plugin = &output.json()["plugins"][0];
    assert_lines(&faults(plugin), &["does-not: fail install/doctor: *FileNotFoundError*"]);
    assert_eq!(
        stages(plugin)[6..11],
        [
            "does-not install pass",
            "does-not verify-installed fail",
            "does-not uninstall pass",
            "does-not verify-uninstalled pass",
            "never install skipped"
        ]
    );
    let of_case = |case| list(&plugin["results"]).iter().filter(move |it| it["case"] == case);
    assert_eq!(of_case("never").count(), of_case("reboots").count());
    assert!(
        of_case("never")
            .all(|it| it["status"] == "skipped" && it["reason"] == "an earlier case failed")
    );
}
