//! The scripted model as a rule and a step meet it, and their chats in the report.

use a0kit::a0::Boot;
use serde_json::json;

use super::*;
use crate::support::a0::{boot, sh, stand_in};
use crate::support::{checkout, test_guests};

const ECHO: &str = "import os
from helpers.tool import Response, Tool

class Echo(Tool):
    async def execute(self, text, **others):
        return Response(text + os.environ.get('SHOP_TOKEN', '') * 400, break_loop=False)
";

const PROMPT: (&str, &str) = ("prompts/agent.system.tool.echo.md", "Repeats a text.");

const ACME: &str = "--bundle acme.zip --grant agent";

fn with_acme(sandbox: Sandbox) -> Sandbox {
    sandbox.with_bundle("acme.zip", "acme 1.0.0", "chat-probe")
}

#[test]
fn plugins_chat_in_one_boot_and_the_report_has_what_was_said() {
    let fleet = with_acme(Sandbox::empty());
    let env = ("a0kit.yml", "e2e_pod_env: { SHOP_TOKEN: tok-8c1f22e7d9 }\n");
    let reboots = (CASES, "- { name: rebooted, requires_reboot: true }\n");
    add_plugin(&fleet, "one", &[env, PROMPT, ("tools/echo.py", ECHO)]);
    add_plugin(&fleet, "two", &[env, PROMPT, ("tools/echo.py", ECHO), reboots]);
    add_plugin(&fleet, "typo", &[env, ("tools/echo.py", &ECHO.replace("(text +", "(txet +"))]);

    let output = fleet.run(&format!("{ACME} one two typo")).exits(1);
    assert!(output.stderr.contains("two: restore A0: pass"), "{}", output.stderr);
    let report = output.json();
    let plugins = list(&report["plugins"]);
    assert_eq!([faults(&plugins[0]), faults(&plugins[1])], [[""; 0]; 2]);
    assert_lines(
        &faults(&plugins[2]),
        &["default: fail acme/chat: the turn failed: NameError: *tools/echo.py\", line 6, *"],
    );

    let entries = list(&plugins[0]["results"][0]["conversations"][0]["entries"]);
    let result = format!("{:*<2000}…", "<b>milk");
    assert_eq!(
        json!(entries),
        json!([
            { "speaker": "user", "text": "Use the tool echo." },
            { "speaker": "model", "tool": "echo", "text": r#"{"text": "<b>milk"}"# },
            { "speaker": "tool", "tool": "echo", "text": result },
            { "speaker": "model", "text": "Done." },
            { "speaker": "user", "text": "Thanks" },
            { "speaker": "model", "text": "Done." },
        ])
    );
    let page = fleet.read("artifacts/report.html");
    assert!(page.contains("&lt;b&gt;milk") && !page.contains("<b>milk") && !page.contains("tok-"));
}

#[test]
fn a_step_scripts_the_chat_of_its_page() {
    let feature = "Feature: Chat
  Scenario: It answers
    Then the page's chat is answered with \"Hello\"
";
    let output = plugin()
        .with("tests/e2e/steps/chat.wasm", test_guests::component("chat-probe"))
        .with("tests/e2e/features/chat.feature", feature)
        .run("--only behaviour/scenario --only residue")
        .exits(0);
    assert_eq!(
        output.json()["plugins"][0]["scenarios"][0]["conversations"],
        json!([{ "entries": [
            { "speaker": "user", "text": "Typed" },
            { "speaker": "model", "text": "Hello" },
        ] }])
    );
}

#[test]
fn an_a0_that_cannot_play_a_turn_gives_no_verdict_and_only_a_rule_that_asks_starts_one() {
    let sandbox = with_acme(Sandbox::empty());
    let raises = "raise RuntimeError('no turn here')\n";
    add_plugin(&sandbox, "spoiler", &[("extensions/python/system_prompt/_50_spoil.py", raises)]);
    add_plugin(&sandbox, "sound", &[]);

    let output = sandbox.run(&format!("{ACME} --with spoiler sound")).exits(3);
    let error = &output.json()["plugins"][0]["error"];
    assert_eq!(error["message"], "A0 cannot play a turn even without the plugin");
    assert!(text(&error["detail"]).contains("RuntimeError: no turn here"), "{error}");

    sandbox.write(
        "sound/a0kit.lock",
        std::fs::read(checkout("host/tests/frozen/lock-1.0.1.json")).unwrap(),
    );
    sandbox.write(&format!("sound/{HOOK}"), "true\n");
    sandbox.run_in_full("--no-check --with spoiler sound").exits(0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_models_of_somebodys_own_a0_stay_as_they_are() {
    let (a0, sandbox) = (boot(stand_in(), &Boot::default()).await, with_acme(plugin()));
    let mut command =
        sandbox.command(&format!("run {ACME} --format json --url {}", a0.client().url()));
    let login = a0.client().credentials().unwrap();
    command.env("A0_USERNAME", &login.username).env("A0_PASSWORD", &login.password);
    assert_eq!(
        Output::of(&mut command).result("acme/chat")["reason"],
        "under `--url`, a0kit leaves the user's model settings alone"
    );
    sh(&a0, "test ! -e /a0/usr/plugins/_model_config").await;
}

#[test]
fn a_case_file_answers_in_the_agents_place() {
    let project = checkout("tests/guests/chat-probe");
    let output = Output::of(Sandbox::empty().command("component test").arg(project)).exits(0);
    output.says("3 passed");
}
