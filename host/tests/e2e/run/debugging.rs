//! What helps to find the cause of a failure: its clues, `--pause`, `logs` and `--watch`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use regex::Regex;

use super::stages::Down;
use super::*;
use crate::support::{Background, normalise, through};

const SECRET: &str = "kiwi-4711-plum";

const HANDLER: &str = "\
import os
from helpers.api import ApiHandler

class Save(ApiHandler):
    async def process(self, input, request):
        print('saving for', os.environ['DEMO_TOKEN'], flush=True)
        return {'saved': nmae}
";

const BUTTON: &str = r#"<button onclick="console.log('pressed'); import('/js/api.js').then((it) => it.callJsonApi('/plugins/demo/save', {}))">Keep</button>"#;

const FEATURE: &str = "\
Feature: Saving
  Scenario: It saves
    Given I open the web UI
    When I press the \"Keep\" button
    Then it is saved
";

const STEPS: &str = "\
from a0kit.steps import a0, then

@then('it is saved')
def is_saved(page):
    print('asking the handler')
    assert a0.http.post('/api/plugins/demo/save', {}).status == 200
";

const FAILING_HOOK: &str = "\
from a0kit.hook import hook

@hook
def saves(a0):
    print('about to save')
    assert a0.http.post('/api/plugins/demo/save', {}).status == 200

@hook
def shows_the_button(a0):
    print('looking at the page')
    assert a0.page.role('button', 'Keep').count() == 2
";

/// Its handler prints a secret, and raises.
fn broken() -> Sandbox {
    plugin()
        .with("api/save.py", HANDLER)
        .with("a0kit.yml", format!("e2e_pod_env: {{ DEMO_TOKEN: {SECRET} }}\n"))
}

#[test]
fn a_failure_shows_its_output_its_screenshot_and_the_line_that_raised() {
    let sandbox = broken()
        .with("extensions/webui/sidebar-end/save.html", BUTTON)
        .with("tests/e2e/features/saving.feature", FEATURE)
        .with("tests/e2e/steps/steps.py", STEPS)
        .with("tests/e2e/hooks/verify-installed.py", FAILING_HOOK);
    let only = "--only hook/verify-installed,behaviour/scenario,install/page-errors";
    let output = Output::of(&mut sandbox.booting(&format!("run --offline --pause {only}")));
    let output = output.exits(1).says("`--pause` does not wait, as there is no terminal");
    let problems = output.stdout.split("   feature ").next().unwrap();
    insta::assert_snapshot!(normalise(problems));
    assert!(output.stdout.contains("report artifacts/report.html\n"), "{}", output.stdout);

    let [json, page] = ["json", "html"].map(|it| sandbox.read(&format!("artifacts/report.{it}")));
    assert!(![&output.stdout, &output.stderr, &json, &page].iter().any(|it| it.contains(SECRET)));
    let report: Value = serde_json::from_str(&json).unwrap();
    let steps = list(&report["plugins"][0]["scenarios"][0]["steps"]);
    let pictures = steps.iter().map(|step| text(&step["evidence"][0]).rsplit('/').next().unwrap());
    assert_eq!(Vec::from_iter(pictures), ["1.jpg", "2.jpg", "it-saves.png"]);
    assert_eq!(steps[2]["printed"], "asking the handler\n");
    assert!(text(&steps[1]["console"]).contains("[log] pressed"), "{steps:#?}");
    assert!(!text(&steps[0]["a0_log"]).contains("saving for"));
    for seen in ["POST /api/plugins/demo/save: 500", "saving for ****", "data:image/jpeg"] {
        assert!(page.contains(seen), "the page lacks `{seen}`: {steps:#?}");
    }
}

#[test]
fn what_needs_no_a0_is_found_without_one() {
    let feature = "Feature: F\n  Scenario: S\n    When I presss the \"A\" button\n    And I delete the plugin\n    And I wave\n";
    let steps =
        "import { createBdd } from 'playwright-bdd';\ncreateBdd().When('I wave', () => {});\n";
    let sandbox = plugin()
        .with("tests/e2e/features/f.feature", feature)
        .with("tests/e2e/steps/wave.ts", steps);
    let run = "run --only behaviour --image localhost/absent --pull never --engine podman";
    let output = sandbox.a0kit(run).exits(1).says("`--keep-going`");
    let output = output.says("did you mean `I press the {string} button`?");
    let count = |words| output.stdout.matches(words).count();
    assert_eq!([count("error["), count("did you mean")], [2, 1], "{}", output.stdout);

    let mut headed = sandbox.command(&format!("{run} --headed"));
    let output = Output::of(headed.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    output.exits(2).says("`--headed` needs a display");
    sandbox.a0kit("logs --engine podman").exits(2).says("no run has left a log");
}

#[test]
fn a_pause_leaves_a0_up_until_ctrl_c() {
    let sandbox = broken();
    let run = sandbox.booting("run --offline --pause --only use/handler");
    // `script` gives it a terminal, and passes on what is typed.
    let mut terminal = Command::new("sh");
    terminal.args(["-c", r#"exec script -qec "exec $*" /dev/null >&2"#, "sh"]);
    let (keys, mut keyboard) = std::io::pipe().unwrap();
    let mut command = through(terminal, &run);
    command.stdin(keys).env("TERM", "dumb").env("SHELL", "/bin/sh");
    let (mut a0kit, mut screen) = (Background::start(command), String::new());
    a0kit.await_that("it pauses", |shown| {
        screen = shown.into();
        shown.contains("Press Enter")
    });
    let find = |pattern| Regex::new(pattern).unwrap().captures(&screen).unwrap()[1].to_owned();
    assert_eq!(find(r"failure:\s+(\S+):\d+: "), "api/save.py:7");

    let form = format!("username=a0kit&password={}", find(r"with the password (\w+)"));
    let mut a0 = TcpStream::connect(find(r"up at http://([\d.:]+)")).unwrap();
    let headers = "Host: localhost\r\nContent-Type: application/x-www-form-urlencoded";
    write!(a0, "POST /login HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{form}", form.len())
        .unwrap();
    let mut status = [0; 12];
    a0.read_exact(&mut status).unwrap();
    assert!(status.ends_with(b"302"), "{}", String::from_utf8_lossy(&status));

    let log = sandbox.a0kit("logs --engine podman").exits(0).says("saving for ****");
    assert!(!log.stdout.contains(SECRET));
    keyboard.write_all(b"\x03").unwrap();
    a0kit.wait().exits(130);
    assert!(!container_exists(&find(r"exec -it (\w+)")));
}

#[test]
fn install_replaces_a_copy_whose_uninstall_hook_raises() {
    let sandbox = plugin().with("hooks.py", "def uninstall():\n    raise KeyError('old')\n");
    let (_down, a0kit) =
        (Down(&sandbox), |args: &str| sandbox.a0kit(&format!("{args} --engine podman")));
    Output::of(&mut sandbox.booting("up")).exits(0);
    a0kit("install --only install/refused").exits(0);
    sandbox.write("hooks.py", "def install():\n    print('the new copy', flush=True)\n");
    a0kit("install --only install/refused").exits(0).says("without its uninstall hook");
    a0kit("logs").exits(0).says("the new copy");
    a0kit("uninstall").exits(0);
}

#[test]
fn watch_runs_what_a_save_affects_and_what_has_not_passed() {
    let feature =
        |name| format!("Feature: F\n  Scenario: {name}\n    Then the plugin is enabled\n");
    let sandbox = plugin()
        .with(HOOK, "true\n")
        .with("tests/e2e/features/a.feature", feature("A"))
        .with("tests/e2e/features/b.feature", feature("B"));
    let only = "--only manifest/name,install/refused,hook/verify-installed,behaviour";
    let mut a0kit = Background::start(sandbox.booting(&format!("run --watch {only}")));
    let mut rounds = 0;
    let mut next_round = || {
        rounds += 1;
        a0kit.await_that("it has run", |said| said.matches("waiting for a save").count() == rounds);
        let report: Value = serde_json::from_str(&sandbox.read("artifacts/report.json")).unwrap();
        assert_eq!(report["request"]["narrowed_by"][0], "--watch");
        let plugin = &report["plugins"][0];
        let rules = list(&plugin["results"]).iter().map(|it| text(&it["rule"]));
        let scenarios = list(&plugin["scenarios"]).iter().map(|it| text(&it["name"]));
        let ran = rules.filter(|it| !it.starts_with("behaviour/") || it.ends_with("green"));
        format!("{}: {}", text(&report["verdict"]), Vec::from_iter(ran.chain(scenarios)).join(" "))
    };
    assert_eq!(next_round(), "pass: manifest/name install/refused hook/verify-installed A B");
    sandbox.write("README.md", "# Demo\n");
    assert_eq!(next_round(), "pass: manifest/name");
    sandbox.write("tests/e2e/features/b.feature", feature("C"));
    assert_eq!(next_round(), "pass: manifest/name install/refused C");
    sandbox.write(HOOK, "false\n");
    assert_eq!(next_round(), "fail: manifest/name install/refused hook/verify-installed");
    sandbox.write("README.md", "# Demo!\n");
    assert_eq!(next_round(), "fail: manifest/name install/refused hook/verify-installed");
    a0kit.interrupt().exits(130);
}
