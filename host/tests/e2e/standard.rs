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
    let check = || plugin.capped("check --only config,readme,bdd/swallowed-failure --format json");
    assert_eq!(check().exits(0).result("bdd/swallowed-failure")["status"], "pass");

    plugin.write("default_config.yaml", format!("a: {}", nested("[", "]", 128)));
    plugin.write(STEPS, nested("(", ")", 100_000));
    let output = check().exits(1).says("128 levels").says("nested too deeply");
    assert_eq!(output.rules_that("error"), [""; 0]);
}

#[test]
fn the_rules_read_yaml_within_the_limits_that_the_repository_sets() {
    let check = |defaults: String, limits: &str| {
        Sandbox::plugin()
            .with("default_config.yaml", defaults)
            .with("a0kit.yml", format!("limits: {{ {limits} }}"))
            .capped("check --only config")
    };
    let long = |bytes: usize| format!("a: {}", "b".repeat(bytes - 3));
    check(long(1 << 20), "").exits(0);
    check(long((1 << 20) + 1), "").exits(1).says("raise `limits.yaml_bytes`");
    check(long((1 << 20) + 1), "yaml_bytes: 99999999999").exits(0);

    let deep = |levels: usize| format!("a:\n{}b", "- ".repeat(levels - 1));
    check(deep(129), "").exits(1).says("raise `limits.yaml_depth`");
    check(deep(512), "yaml_depth: 100000").exits(0);
    check(deep(513), "yaml_depth: 100000").exits(1).says("limit of 512 levels");

    let doubling: String =
        (1..70).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    check(format!("k: &a0 x\n{doubling}"), "yaml_bytes: 99999999999").exits(1).says("aliases");
}

#[test]
fn the_rules_find_the_settings_under_each_name_that_the_host_reads() {
    let only = "bdd/no-features,readme/compatibility,conformance/stray-file";
    let findings = |file: &str| {
        let plugin = Sandbox::plugin().with(file, "a0_compat: stock\n");
        let output = plugin.a0kit(&format!("check --profile devkit --only {only} --format json"));
        let results = output.json()["plugins"][0]["results"].to_string();
        assert!(results.contains(&format!("\"path\":\"{file}\"")), "{results}");
        (
            output.code,
            results
                .replace(file, "FILE")
                .replace("a0kit.yml", "FILE")
                .replace(".devkit.yml", "FILE"),
        )
    };
    assert_eq!(findings(".Devkit.YAML"), findings(".devkit.yml"));
    assert_eq!(findings("A0kit.yaml"), findings("a0kit.yml"));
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
        let output =
            plugin.a0kit(&format!("check --format {format}")).exits(1).says("a private key");
        let shown = output.stdout + &output.stderr;
        assert!(!shown.contains(&key[..10]) && !shown.contains(&token[..10]), "{shown}");
    }
}
