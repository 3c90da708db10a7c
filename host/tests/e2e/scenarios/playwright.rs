//! Step files that were written for the devkit, on real Playwright.

use std::io::ErrorKind;
use std::net::TcpListener;

use super::{assert_findings, assert_red_at, booting, demo, run};
use crate::support::{Output, Sandbox};

const STEPS: &str = "tests/e2e/steps/demo.steps.ts";

const BEHAVIOUR: &str = "export default async ({ page, expect, pluginName }) => {
  await expect(page.locator(`#${pluginName}`)).toBeVisible();
};\n";

#[test]
fn typescript_steps_run_unchanged_and_cannot_fool_the_red_proof() {
    let plugin = demo(include_str!("playwright.feature"))
        .with(STEPS, include_str!("steps.ts.txt"))
        .with(
            "tests/e2e/steps/support/words.ts",
            "export const greeting = (name: string) => `Warm greetings, ${name}.`;\n",
        )
        .with("tests/e2e/behaviour.mjs", BEHAVIOUR)
        .with(
            "tests/_testkit/e2e/bdd/bdd-fixtures.ts",
            "throw new Error('the old devkit was loaded');\n",
        )
        .with("webui/mark.txt", "here")
        .with("tests/cdn/index.mjs", "export default 'served';\n")
        .with("tests/secret.mjs", "export default 'leaked';\n")
        .with(
            "a0kit.yml",
            "browser:\n  wait_seconds: 4\n  serve: { 'https://cdn.example/lib@1': tests/cdn }\n",
        );
    // To the browser this is another host than A0's.
    let elsewhere = TcpListener::bind("127.0.0.2:0").unwrap();
    let mut command = booting(&plugin, "run --keep-going --format json");
    let output = Output::of(
        command.env("OTHER_ADDRESS", format!("http://{}/a.js", elsewhere.local_addr().unwrap())),
    )
    .exits(1);
    elsewhere.set_nonblocking(true).unwrap();
    assert_eq!(elsewhere.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    assert_findings(
        &output,
        "behaviour/scenario",
        &[
            &["line 29: ", "Expected: \"Other\"", "Received: \"Demo\"", &format!("at {STEPS}:56")],
            &["line 32: ", "nobody awaited this"],
        ],
    );
    assert_findings(
        &output,
        "behaviour/undefined-step",
        &[&["When(\"I confirm nothing\", async ({ loggedInPage }) => {"]],
    );
    assert_findings(
        &output,
        "behaviour/fake-green",
        &[
            &["\"Vacuous through shared state\" passes without"],
            &["\"Swallowing\" passes without"],
            &["\"Skipping\" skips itself"],
            &["\"Red only in a hook\" reaches none of its steps"],
        ],
    );
    assert_red_at(&output, "Mixed", "When I type \"Ada\" into \"Name\"");
    assert_red_at(&output, "Offline", "Then the library answers and nothing else does");
    assert_red_at(&output, "behaviour.mjs", "* behaviour.mjs");
    assert_eq!(
        plugin.read("artifacts/default/steps.log").lines().next(),
        Some("chat 1 of Demo from steps")
    );
    let trace = std::fs::File::open(plugin.path("artifacts/default/scenarios/mixed.trace.zip"));
    assert!(zip::ZipArchive::new(trace.unwrap()).unwrap().by_name("trace.trace").is_ok());
}

#[test]
fn a_broken_file_a_throwing_script_and_an_endless_step_fail_the_plugin() {
    // It blocks Node as an endless loop would, and costs no CPU time.
    let steps = "import { Then } from '../../_testkit/e2e/bdd/bdd-fixtures';\n\
        Then('it blocks', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));\n";
    let plugin = demo("Feature: F\n  Scenario: Endless\n    Then it blocks\n")
        .with(STEPS, steps)
        .with("tests/e2e/steps/torn.ts", "import { expect } from '@playwright/test';\nconst = 1;\n")
        .with(
            "tests/e2e/specs/one.mjs",
            "export function behaviour() { throw new Error('it misbehaves'); }\n",
        )
        .with("tests/e2e/behaviour.mjs", "the specs run in its place")
        .with("a0kit.yml", "limits: { hook_seconds: 10 }\n");
    let output = run(&plugin, "--only behaviour").exits(1);
    // With nothing to play again, the red-proof has proved nothing.
    assert_eq!(output.result("behaviour/fake-green")["status"], "skipped");
    assert_findings(
        &output,
        "behaviour/scenario",
        &[
            &["torn.ts` does not load", "(2:7)"],
            &["\"Endless\" fails", "limit of 10 s"],
            &["\"one.mjs\" fails", "it misbehaves"],
        ],
    );
}

#[test]
fn no_host_code_refuses_node() {
    let plugin = Sandbox::plugin().with("tests/e2e/behaviour.mjs", BEHAVIOUR);
    run(&plugin, "--no-host-code").exits(2).says("refuses to run `tests/e2e/behaviour.mjs`");
}
