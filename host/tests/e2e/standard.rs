//! The rules about the repository and its scenarios, as Wasm. Their cases are unit tests in
//! `policies/`; these are what a native run cannot show.

use crate::support::Sandbox;

const STEPS: &str = "tests/e2e/steps/a.steps.ts";

#[test]
fn nesting_up_to_the_limits_fits_a_guests_stack() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "a" + &close.repeat(depth);
    let scripts = [
        nested("(", ")", 230),
        nested("f(() => {", "})", 80),
        nested("", ".b()", 590),
        nested("x => ", "", 590),
        format!("let a: {}", nested("A<", ">", 590)),
        format!("let b: {}", nested("A<B, ", ">", 190)),
    ];
    let plugin = Sandbox::plugin()
        .with("default_config.yaml", format!("a: {}", nested("[", "]", 127)))
        .with("README.md", nested("> - ", "", 10_000))
        .with(STEPS, scripts.join(";\n"));
    let check = || plugin.a0kit("check --only config,readme,bdd/swallowed-failure --format json");
    assert_eq!(check().exits(0).result("bdd/swallowed-failure")["status"], "pass");

    plugin.write("default_config.yaml", format!("a: {}", nested("[", "]", 128)));
    plugin.write(STEPS, nested("(", ")", 100_000));
    let ran = check().exits(1).says("128 levels").says("nested too deeply");
    assert_eq!(ran.rules_that("error"), [""; 0]);
}

#[test]
fn options_reach_the_rules() {
    let plugin = Sandbox::plugin()
        .with("Dockerfile", "FROM scratch\n")
        .with("README.md", "# Demo\n\n## Usage\n")
        .with("tests/e2e/features/a.feature", "Feature: F\nScenario: S\nThen it says #hello\n");
    let only = "readme/skeleton,conformance/stray-file,bdd/impure-step";
    let check = || plugin.a0kit(&format!("check --profile strict --only {only} --format json"));
    assert_eq!(check().exits(1).rules_that("fail").len(), 3);

    plugin.write(
        "a0kit.yml",
        "rules:\n  readme/skeleton: {options: {headings: [Usage]}}\n  \
         conformance/stray-file: {options: {allow: [Docker*]}}\n  \
         bdd/impure-step: {options: {allow: ['#hello']}}\n",
    );
    assert_eq!(check().exits(0).rules_that("pass").len(), 3);
}

#[test]
fn no_format_shows_a_secret() {
    let (key, token) = ("Q7M2K9X4TB".repeat(7), "R3N8W5Z1HC".repeat(4));
    let label = "PRIVATE KEY-----";
    let plugin = Sandbox::plugin()
        .with("deploy.pem", format!("-----BEGIN {label}\n{key}\n{key}\n-----END {label}\n"))
        .with("config.json", format!("{{\"token\": \"ghp_{token}\"}}\n"))
        .with("default_config.yaml", format!("token: ghp_{token}: unquoted\n"));
    for format in ["human", "json", "sarif", "junit", "github", "markdown", "html"] {
        let ran = plugin.a0kit(&format!("check --format {format}")).exits(1).says("a private key");
        let shown = ran.stdout + &ran.stderr;
        assert!(!shown.contains(&key[..10]) && !shown.contains(&token[..10]), "{shown}");
    }
}
