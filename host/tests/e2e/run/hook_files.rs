//! Which of a plugin's files run as hooks, and how a shell runs one.

use super::*;

const PYTHON: &str = "from a0kit.hook import hook\n\n@hook\ndef fails(a0):\n    assert False\n";
const JS: &str = "import { hook } from 'a0kit/hook';\nhook('fails', () => false);\n";

/// Each plugin's files, by their paths from the hooks' folder.
type Plugins<'a> = [&'a [(&'a str, &'a str)]];

fn sandbox_with(plugins: &Plugins) -> Sandbox {
    let sandbox = Sandbox::empty();
    for (index, files) in plugins.iter().enumerate() {
        add_plugin(&sandbox, &format!("p{index}"), &[]);
        for (path, text) in *files {
            sandbox.write(&format!("p{index}/tests/e2e/hooks/{path}"), text);
        }
    }
    sandbox
}

/// Runs the first `count` plugins in one A0, and gives a line for each: its error, or else its
/// verdict with its warnings and findings.
fn verdicts(sandbox: &Sandbox, count: usize) -> Vec<String> {
    let names = Vec::from_iter((0..count).map(|index| format!("p{index}"))).join(" ");
    let report = sandbox.run(&format!("--no-check --only hook {names}")).json();
    let line = |plugin: &Value| match &plugin["error"] {
        Value::Null => {
            let warnings = list(&plugin["warnings"]).iter().map(|it| text(&it["message"]).into());
            let parts = [text(&plugin["verdict"]).into()].into_iter().chain(warnings);
            Vec::from_iter(parts.chain(faults(plugin))).join("; ")
        }
        error => format!("{}: {}", text(&error["message"]), text(&error["help"])),
    };
    list(&report["plugins"]).iter().map(line).collect()
}

#[test]
fn a_file_that_was_meant_as_a_hook_runs_or_is_an_error() {
    let passing = ("verify-installed", "true\n");
    let plugins: &Plugins = &[
        &[("verify_installed.py", PYTHON)],
        &[("Verify-Uninstalled.JS", JS)],
        &[("verify-instaled", "false\n")],
        &[("verify-installed.py.txt", PYTHON)],
        &[("verify-installed.mjs", JS)],
        &[("verify_installed/hook.py", PYTHON)],
        &[("smoke.sh", "false\n")],
        &[passing, ("verify-installed.sh", "false\n")],
        &[passing, ("verify-installed.py", "raise SystemExit(1)\n")],
        &[passing, ("verifyUninstalled", "false\n")],
        &[passing, ("install.py", PYTHON)],
        &[passing, ("more/smoke.ts", JS)],
        &[passing, ("../verify-uninstalled", "false\n")],
        &[("../hook/verify-installed.py", PYTHON)],
        &[("../../hooks/smoke.py", PYTHON)],
        &[("../steps/verify-installed.js", JS)],
        &[("../../../.gitignore", "hooks/\n"), ("verify_installed.py", PYTHON)],
        &[
            ("../../../.gitignore", "hooks/\n"),
            ("verify-installed.py", "import checks\n"),
            ("checks.py", PYTHON),
        ],
        &[passing, ("verify-installed.py", PYTHON)],
        &[passing, ("reset.sh", "true\n")],
        // None of these is a lost test.
        &[
            (
                "verify-installed",
                "bash \"$0.sh\"\nfor it in \"${0%/*}\"/checks/*; do . \"$it\"; done\n",
            ),
            ("verify-installed.sh", "true\n"),
            ("checks/is-installed", "true\n"),
            ("verify-installed.json", "{}"),
            ("verify-installed.py~", PYTHON),
            ("README.md", "# Hooks\n"),
            ("../../test_verify_installed.py", "import pytest\n"),
            ("../../../scripts/verify_installed.py", "print('for users')\n"),
            ("../../fixtures/other/plugin.yaml", MANIFEST),
            ("../../fixtures/other/tests/e2e/hooks/verify-installed.py", PYTHON),
        ],
        &[("verify-installed/hook.py", PYTHON)],
        &[("verify-installed/hook.py", PYTHON)],
    ];
    let sandbox = sandbox_with(plugins);
    // The last two have a component beside the source: one out of date, and one from elsewhere.
    sandbox.a0kit(&format!("component build p21/{HOOK} -o p21/{HOOK}.wasm")).exits(0);
    sandbox.write(&format!("p21/{HOOK}/hook.py"), PYTHON.replace("False", "0"));
    let sandbox = sandbox.with_copy("tests/frozen/0.1.0/hook.wasm", &format!("p22/{HOOK}.wasm"));
    assert_lines(
        &verdicts(&sandbox, plugins.len()),
        &[
            "`tests/e2e/hooks/verify_installed.py` would not run as a hook: \
             rename it to `tests/e2e/hooks/verify-installed.py`",
            "*/Verify-Uninstalled.JS` would not run * to `*/verify-uninstalled.js`",
            "*/verify-instaled` would not run * to `*/verify-installed`",
            "*/verify-installed.py.txt` would not run * to `*/verify-installed.py`",
            "*/verify-installed.mjs` would not run * to `*/verify-installed.js`",
            "*/verify_installed/hook.py` would not run * make `*/verify-installed` a project *",
            "*/smoke.sh` would not run * to `*/verify-installed`",
            "*/verify-installed.sh` would not run * call it from `*/verify-installed`, or delete it",
            "*/verify-installed.py` would not run * call it from `*/verify-installed`, or delete it",
            "*/verifyUninstalled` would not run * to `*/verify-uninstalled`",
            "*/install.py` would not run *",
            "*/more/smoke.ts` would not run *",
            "`tests/e2e/verify-uninstalled` would not run * to `*/hooks/verify-uninstalled`",
            "`tests/e2e/hook/verify-installed.py` would not run *",
            "`tests/hooks/smoke.py` would not run *",
            "`tests/e2e/steps/verify-installed.js` would not run *",
            "*/verify_installed.py` would not run *",
            "fail; Git ignores `*/verify-installed.py`, so it runs here but not in a clone; *`False`*",
            "fail; *`False`*",
            "pass; `tests/e2e/hooks/reset.sh` is not a hook, and no hook imports or calls it",
            "pass",
            "*/verify-installed.wasm` was not built from what `*/verify-installed` holds now: *",
            "fail; *`False`*",
        ],
    );
}

#[test]
fn a_hook_without_an_interpreter_line_stops_at_the_line_that_fails() {
    let faulty = [
        "true\nfalse\necho done\n",
        "true\nfalse | cat\necho done\n",
        "true\ncat /nothing | head -n 1\n",
        "true\n! seq 99999 | grep -q 5\necho done\n",
        "check() {\n  false\n  echo done\n}\ncheck\n",
        "cat /nothing | head -n 1; echo done\n",
    ];
    let sound = r#"IFS=,
yes | head -n 1
seq 999999 | grep -q 5 || exit 1
first=$(seq 999999 |
  head -n 1 |
  cat)
false | cat || true
! false
[ -f /nothing ] && exit 1
bash -c 'false; true'
[ "${BASH_SOURCE[0]}" = "$0" ]
"#;
    let cases = faulty.iter().chain([&sound]).enumerate();
    let sandbox = plugin()
        .with(CASES, String::from_iter(cases.clone().map(|(n, _)| format!("- name: c{n}\n"))))
        .with("tests/e2e/hooks/verify-uninstalled", "#!/bin/sh\nfalse\necho it chose so\n");
    let arms = cases.map(|(n, script)| format!("c{n})\n{script};;\n"));
    // The comment is not UTF-8.
    let script = format!("case $CASE_NAME in\n{}esac\n", String::from_iter(arms));
    sandbox.write(HOOK, [b"# caf\xe9\n", script.as_bytes()].concat());
    let report = sandbox.run("--no-check --only hook --keep-going").exits(1).json();
    assert_lines(
        &faults(&report["plugins"][0]),
        &[
            "c0: fail hook/verify-installed: the hook exits with 1: verify-installed: line 5 failed",
            "c1: fail *: line 10 failed",
            "c2: fail *: line 15 failed",
            "c3: fail *: line 19 failed",
            "c4: fail *: line 24 failed",
            "c5: fail *: line 30 failed",
        ],
    );
}

#[test]
fn a_hook_that_was_saved_on_windows_finds_the_files_beside_it() {
    let shell = r#"here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
. "$here/lib.sh"
[ "$(expected)" = pong ]
[ "$(cat "$0.txt")" = mine ]
grep -rq 'name: demo' "$here/../../.."
echo kept > "$here/state"
"#;
    let python = "#!/usr/bin/env python3\nfrom pathlib import Path\nimport words\n\
        here = Path(__file__).resolve().parent\n\
        assert (here / 'state').read_text().strip() == words.KEPT\n\
        assert (here.parents[2] / 'api/ping.py').is_file()\n";
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sandbox = plugin()
        .with(HOOK, windows(shell))
        .with(&format!("{HOOK}.txt"), "mine")
        .with("tests/e2e/hooks/lib.sh", windows("expected() {\n  echo pong\n}\n"))
        .with("tests/e2e/hooks/words.py", windows("KEPT = 'kept'\n"))
        .with("tests/e2e/hooks/verify-uninstalled", windows(python));
    let output = sandbox.run("--no-check --only hook").exits(0);
    assert_eq!(output.rules_that("pass"), ["hook/verify-installed", "hook/verify-uninstalled"]);
    assert_eq!(sandbox.sh("ls -A tests/e2e").stdout, "hooks\n");
}
