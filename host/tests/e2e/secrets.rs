//! No secret in any output of the commands that need no A0.

use serde_json::json;

use crate::support::{Output, Sandbox, custom_rules};

const FORMATS: [&str; 7] = ["human", "json", "sarif", "junit", "github", "markdown", "html"];

#[track_caller]
fn assert_hidden(output: &Output) {
    let shown = format!("{}{}", output.stdout, output.stderr);
    assert!(!shown.contains("canary"), "{shown}");
}

#[test]
fn a_rule_of_any_bundle_quotes_no_secret_in_any_format() {
    let readme = format!(
        "TODO: use ghp_canary{}\nTODO: open postgres://me:canary@db\nTODO: send canary-of-case\n\
         TODO: set API_KEY = \"canary\"\nTODO: send canary-of-defaults, the token of 4096 models\n",
        "R3N8W5Z1HC".repeat(3)
    );
    let plugin = custom_rules::plugin(&readme)
        .with(
            "tests/e2e/cases.yaml",
            "- { name: a, config: { mail: { passwords: [canary-of-case] } } }\n",
        )
        .with(
            "default_config.yaml",
            "\u{feff}max_tokens: 4096\r\nclientSecret: >-\r\n  canary-of-defaults\r\n",
        );
    for format in FORMATS {
        assert_hidden(&plugin.a0kit(&format!("check -v --only house --format {format}")).exits(1));
    }
    plugin
        .a0kit("check --only house")
        .says("TODO: send ******************, the token of 4096 models");
}

#[test]
fn the_report_holds_the_configuration_without_its_secrets() {
    let plugin = Sandbox::plugin()
        .with("a0kit.yml", "build: NPM_TOKEN=canary-1 npm ci --registry https://me:canary%222@x\n");
    let output = plugin.a0kit("check --format json").exits(0);
    assert_eq!(
        output.json()["plugins"][0]["inputs"]["config"],
        json!({ "build": "NPM_TOKEN=******** npm ci --registry https://me:**********@x" })
    );
    let report = Sandbox::empty().with("report.json", output.stdout);
    plugin.a0kit(&format!("audit --replay {}", report.path("report.json").display())).exits(0);
}

#[test]
fn an_error_in_the_configuration_quotes_its_line_without_the_secret() {
    let long = format!("e2e_pod_env: {{ A_TOKEN: {}, B: [ }}", "canary".repeat(90));
    for (config, shown) in [
        ("e2e_pod_env:\n  DB_PASS: canary: unquoted\n", "DB_PASS: ****************"),
        ("e2e_pod_env: { password: canary, size: [1] }\n", "password: ******, size"),
        ("limits: { files: 'https://me:canary@x' }\n", "https://me:******@x"),
        (&long, "A_TOKEN: ***"),
    ] {
        assert_hidden(
            &Sandbox::plugin().with("a0kit.yml", config).a0kit("check").exits(2).says(shown),
        );
    }
}

#[test]
fn a_build_shows_no_secret_of_its_command_its_environment_or_its_env_file() {
    let script = "build: |\n  export NPM_TOKEN=canary-of-build\n  . ./.env\n  \
        echo $NPM_TOKEN $CI_DEPLOY_KEY $MAIL_PASSWORD $COLOUR\n  \
        printf me:$CI_DEPLOY_KEY | base64\n  exit 1\n";
    let plugin = Sandbox::plugin()
        .with("a0kit.yml", script)
        .with(".env", "MAIL_PASSWORD='canary-of-file'\n");
    let mut build = plugin.command("build -v");
    build.env("CI_DEPLOY_KEY", "canary-of-machine").env("COLOUR", "turquoise");
    let output = Output::of(&mut build).exits(1);
    assert_hidden(
        &output.says("*************** ***************** ************** turquoise").says("bWU6****"),
    );
}
