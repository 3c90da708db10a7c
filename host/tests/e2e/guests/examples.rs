//! The examples that are no scaffold, and the guides that quote examples.

use super::*;
use crate::support::SHORT_WAITS;

/// The example plugin, without its own tests.
fn greeter() -> Sandbox {
    let sandbox = Sandbox::empty().with_copy("examples/plugins/greeter", ".");
    sandbox.sh("rm -r tests");
    sandbox
}

#[test]
fn a_hook_checks_the_plugin_switched_on_and_off() {
    let sandbox = greeter().with_copy("examples/hooks/toggle.py", &format!("{HOOK}.py"));
    let report = sandbox.run("--no-check --only hook").exits(0).json();
    let calls = report["plugins"][0]["calls"].as_array().unwrap().iter();
    let switched = calls.filter(|call| call["function"] == "plugin.set-enabled");
    assert_eq!(switched.map(|call| &call["arguments"]).collect::<Vec<_>>(), ["false", "true"]);

    // A copy outside the plugin's folder stays when the plugin is off.
    let install = "import os, shutil\ndef install():\n    \
        shutil.copytree(os.path.dirname(__file__) + '/extensions', '/a0/usr/extensions')\n";
    sandbox.write("hooks.py", install);
    sandbox.run("--no-check --only hook").exits(1).says("the sidebar while the plugin is off");
}

fn steps_drive_the_browser(language: &str, file: &str) {
    let sandbox = greeter()
        .with_copy("examples/steps/greeting.feature", "tests/e2e/features/greeting.feature")
        .with_copy(&format!("examples/steps/{language}"), "tests/e2e/steps")
        .with("a0kit.yml", SHORT_WAITS);
    let flags = "--only behaviour --offline --no-host-code";
    let report = sandbox.run(&format!("--no-check {flags}")).exits(0).json();
    let scenario = &report["plugins"][0]["scenarios"][0];
    assert!(scenario["status"] == "pass" && scenario["red_at"].is_string(), "{scenario:#}");

    sandbox.sh("sed -i s/friend/stranger/ api/greet.py");
    let output = sandbox.run(&format!("--no-check {flags}")).exits(1);
    output.says("Hello, stranger").says(&format!("(tests/e2e/steps/{file}:"));
}

#[test]
fn python_steps_drive_the_browser() {
    steps_drive_the_browser("python", "steps.py");
}

#[test]
fn javascript_steps_drive_the_browser() {
    steps_drive_the_browser("js", "steps.js");
}

#[test]
fn a_bundle_for_claude_code_judges_a_repository_that_is_no_a0_plugin() {
    let sandbox = Sandbox::empty().with_copy("examples/bundles/claude-plugin", "rules");
    sandbox.add_rust_sdk("rules");
    sandbox.a0kit("component test rules").exits(0).says("13 passed");
    sandbox.a0kit("bundle pack rules -o claude.zip").exits(0).says("claude-plugin 1.0.0");
    let check = |case: &str| {
        sandbox.a0kit(&format!("check --bundle claude.zip --format json rules/cases/{case}/repo"))
    };
    assert_eq!(check("sound").exits(0).rules_that("pass").len(), 5);
    assert_eq!(
        check("faulty").exits(1).rules_that("fail"),
        ["version-drift", "hook-script", "unresolved-skill", "tool-not-allowed"]
            .map(|it| format!("claude/{it}"))
    );
}

#[test]
fn the_guides_quote_the_examples_as_they_are() {
    let snippet = regex::Regex::new(r"(?s)(?:\]\(\.\./([^)]+)\):\n\n)?```(\w+)\n(.*?)```").unwrap();
    for page in ["hooks", "write-a-rule"] {
        let text = std::fs::read_to_string(checkout(&format!("docs/{page}.md"))).unwrap();
        let quoted: Vec<_> = snippet.captures_iter(&text).filter(|it| &it[2] != "sh").collect();
        assert!(!quoted.is_empty(), "{page} quotes nothing");
        for it in quoted {
            let path = it.get(1).unwrap_or_else(|| panic!("{page} names no file for:\n{}", &it[3]));
            assert_eq!(it[3], std::fs::read_to_string(checkout(path.as_str())).unwrap(), "{page}");
        }
    }
}
