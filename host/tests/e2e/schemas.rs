//! The published JSON Schemas.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, checkout, custom_rules};

fn published(name: &str) -> String {
    fs::read_to_string(checkout(&format!("schemas/{name}.schema.json"))).unwrap()
}

pub fn validate(name: &str, value: &Value) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("schema.json", serde_json::from_str(&published(name)).unwrap()).unwrap();
    let schema = compiler.compile("schema.json", &mut schemas).unwrap();
    schemas.validate(value, schema).map_err(|error| format!("{error:#}"))
}

fn yaml(text: &str) -> Value {
    // `off` is a level, not a boolean.
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true })
        .unwrap()
}

#[test]
fn they_are_current() {
    for name in ["report", "config", "baseline"] {
        let printed = Sandbox::empty().a0kit(&format!("schema {name}")).exits(0).stdout;
        assert!(
            printed == published(name),
            "run `a0kit schema {name} > schemas/{name}.schema.json`"
        );
    }
}

#[test]
fn what_a0kit_writes_is_valid() {
    let plugin = custom_rules::plugin("TODO\nDRAFT\n");
    let mut report = plugin.a0kit("check . absent --write-baseline --format json").json();
    assert_eq!(validate("report", &report), Ok(()));
    assert_eq!(validate("report", &crate::stored::frozen()), Ok(()));
    let baseline = serde_json::from_str(&plugin.read("a0kit.baseline.json")).unwrap();
    assert_eq!(validate("baseline", &baseline), Ok(()));

    report["plugins"][0]["results"][0]["status"] = json!("fine");
    assert!(validate("report", &report).is_err());
}

#[test]
fn a_configuration_is_valid_exactly_if_a0kit_takes_it() {
    for (config, is_right) in [
        ("profile: devkit\nplugin_dir: .\ndevkit_major: 2\na0_compat: upstream", true),
        ("rules: {readme: off, license/missing: {level: warn, options: {}}}", true),
        ("waivers: [{rule: readme, reason: soon, path: docs, expires: 2030-01-31}]", true),
        ("keeps: [{path: /a0/usr/notes, reason: the user's own}]\nlimits: {files: 100}", true),
        ("e2e_pod_env: A=1 B=2", true),
        ("e2e_pod_env: {A: one}", true),
        ("profile: lax", false),
        ("rules: {readme: loud}", false),
        ("waivers: [{rule: readme}]", false),
        ("limits: {files: many}", false),
    ] {
        let output =
            Sandbox::plugin().with("a0kit.yml", config).a0kit("check --only manifest/name");
        assert_eq!(output.code == Some(0), is_right, "{config}: {output:?}");
        assert_eq!(validate("config", &yaml(config)).is_ok(), is_right, "{config}");
    }
}
