//! Residue inside A0's own files, and what `keeps` and `--with` leave out of the verdict.

use super::rules::scripted;
use super::*;

const TASK: &str = r#"Path('/a0/usr/scheduler/tasks.json').write_text(
    '{"tasks": [{"uuid": "1", "name": "Nightly", "prompt": "hunter22"}]}')"#;
const MEMORY: &str = "from plugins._memory.helpers import memory; memory.initialize";
const PLUGINS: &str = "from helpers import plugins; plugins";
const LINK: &str = "Path('/a0/plugins/alias')";

#[test]
fn a0s_own_files_are_judged_entry_by_entry_and_no_value_is_shown() {
    let config = |value| {
        format!("{PLUGINS}.save_plugin_config('_memory', '', '', {{'recall_interval': {value}}})")
    };
    let toggle = |is_on| format!("{PLUGINS}.toggle_plugin('_memory', {is_on})");
    let sandbox = scripted(&[
        ("task", TASK, ""),
        ("secret", "Path('/a0/usr/secrets.env').write_text('DEMO=hunter22')", ""),
        ("password", "open('/a0/usr/.env', 'a').write('AUTH_PASSWORD=hunter22')", ""),
        ("root", "a0.set_root_password('hunter22')", ""),
        ("config", &config("'hunter22'"), ""),
        ("toggle", &toggle("False"), ""),
        ("memory", &format!("{MEMORY}('main')"), ""),
        ("link", &format!("{LINK}.symlink_to(HERE)"), ""),
        ("unlinked", &format!("{LINK}.symlink_to(HERE)"), &format!("{LINK}.unlink()")),
        ("config-back", &config("5"), &config("3")),
        ("toggle-back", &toggle("False"), &toggle("True")),
        ("saved", "a0.set_settings_delta({})", ""),
        ("chatted", &format!("{MEMORY}('fragments')"), ""),
        ("uv", "Path('/opt/venv-a0/.lock').touch()", ""),
    ]);
    let output = sandbox.run("--only residue --keep-going").exits(1);
    let found = faults(&output.json()["plugins"][0]).join("\n");
    assert_eq!(
        Vec::from_iter(found.replace(" fail residue/files:", "").lines()),
        [
            "task: `/a0/usr/scheduler/tasks.json` stays changed: the scheduled task `Nightly` is new",
            "secret: `/a0/usr/secrets.env` stays changed: the variable `DEMO` is new",
            "password: `/a0/usr/.env` stays changed: the variable `AUTH_PASSWORD` is new",
            "root: `/etc/shadow` stays changed: the account `root` is changed",
            "config: `/a0/usr/plugins/_memory/config.json` stays changed: the key `recall_interval` is changed",
            "toggle: `/a0/usr/plugins/_memory/.toggle-0` stays changed: the plugin `_memory` is switched off",
            "memory: `/a0/usr/memory/default/index.pkl` stays changed: the agent's memory holds a text that A0 did not put there",
            "link: the link `/a0/plugins/alias` is left behind",
        ]
    );
    assert!(!sandbox.read("artifacts/report.json").contains("hunter22"));
}

#[test]
fn every_output_lists_what_keeps_hid_and_the_other_plugins() {
    let hooks = "def install():\n    open('/a0/agent.py', 'a').write('# patched\\n')\n";
    let cases =
        "- name: one\n- name: two\n  config: { max_note: 1, deep: { sise: 2 }, free: { a: 1 } }\n";
    let sandbox = Sandbox::empty();
    add_plugin(&sandbox, "store", &[]);
    let files = [
        ("hooks.py", hooks),
        ("a0kit.yml", "keeps: [{ path: /a0, reason: It <patches> A0 }]\n"),
        ("default_config.yaml", "\u{feff}max_notes: 5\r\ndeep: { size: 1 }\r\nfree: {}\r\n"),
        (CASES, cases),
    ];
    add_plugin(&sandbox, "demo", &files);
    let output = sandbox.run("demo --only residue --with store --profile strict").exits(0);
    assert_eq!(output.rules_that("waived"), ["residue/kept", "residue/kept"]);
    assert_eq!(output.result("residue/kept")["findings"][0]["waived"], "It <patches> A0");
    assert_eq!(crate::schemas::validate("report", &output.json()), Ok(()));

    let report = "demo/artifacts/report.json";
    let audit = sandbox.a0kit(&format!("audit {report}")).exits(0).stdout;
    let allowances = audit.lines().map(str::trim).skip_while(|line| !line.starts_with("with"));
    assert_lines(
        &Vec::from_iter(allowances.take(3).map(String::from)),
        &[
            "with store (*)",
            "keeps `/a0`: It <patches> A0",
            "kept `/a0/agent.py` stays changed, by these lines: + # patched",
        ],
    );
    sandbox.a0kit("package demo -o demo.zip").exits(0);
    sandbox
        .a0kit(&format!("audit {report} --package demo.zip"))
        .says("with store")
        .says("# patched");
    for format in ["human", "github", "html", "junit", "markdown"] {
        let shown = sandbox.a0kit(&format!("report convert {report} --format {format}"));
        shown.says("store (").says("/a0/agent.py").says("patches");
    }

    let warnings = list(&output.json()["plugins"][0]["warnings"]).to_vec();
    let mut warnings = Vec::from_iter(
        warnings
            .iter()
            .map(|it| format!("{} {}; {}", it["line"], text(&it["message"]), text(&it["help"]))),
    );
    warnings.sort();
    assert_eq!(
        warnings,
        [
            "3 the case `two` sets `deep.sise`, which `default_config.yaml` lacks; did you mean `size`?",
            "3 the case `two` sets `max_note`, which `default_config.yaml` lacks; did you mean `max_notes`?",
        ]
    );
}
