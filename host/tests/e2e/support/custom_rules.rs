//! A plugin judged by two small rules, whose findings a test writes into the README.

use serde_json::Value;

use crate::support::{Output, Sandbox};

/// `house/todo` fails on each TODO. `house/draft`, which is mandatory, fails on each DRAFT.
pub fn plugin(readme: &str) -> Sandbox {
    let plugin = Sandbox::plugin().with_bundle("house.zip", "house 1.0.0", "custom-rules-1");
    configure(&plugin, "");
    plugin.with("README.md", readme)
}

pub fn configure(plugin: &Sandbox, more: &str) {
    plugin
        .write("a0kit.yml", format!("bundles: [house.zip]\nrules: {{house/todo: error}}\n{more}"));
}

pub fn check(plugin: &Sandbox) -> Output {
    plugin.a0kit("check --only house --format json")
}

/// The messages of the first plugin's warnings about its configuration.
pub fn warnings(output: &Output) -> Vec<String> {
    let warnings = output.json()["plugins"][0]["warnings"].take();
    let message = |warning: &Value| warning["message"].as_str().unwrap().to_owned();
    warnings.as_array().into_iter().flatten().map(message).collect()
}

/// The lines of a rule's findings that are not waived.
pub fn open_lines(output: &Output, rule: &str) -> Vec<u64> {
    let findings = output.result(rule)["findings"].take();
    let open = findings.as_array().unwrap().iter().filter(|it| it["waived"].is_null());
    open.map(|finding| finding["line"].as_u64().unwrap()).collect()
}
