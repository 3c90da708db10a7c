use a0kit_sdk::testing::Fixture;

use super::*;
use crate::testing::*;

fn with(text: &str) -> Fixture {
    plugin(&[(FILE, text)])
}

#[test]
fn defaults_are_a_mapping_with_string_keys() {
    assert_fires(&invalid::RULE, &with("- a\n"), "default_config.yaml:1", "a list");
    assert_fires(&invalid::RULE, &with("a: 1\nb:\t2\n"), "default_config.yaml:2", "tab");
    assert_fixes(
        &invalid::RULE,
        &with("a: &a\n  on: 1\nb: *a\n"),
        FILE,
        "a: &a\n  \"on\": 1\nb: *a\n",
    );
    assert_passes(&invalid::RULE, &with("a: [{404: x}]\n"));
    assert_passes(&invalid::RULE, &with("# none\n"));
    assert_skips(&empty_defaults::RULE, &with("a: [\n"));
}

#[test]
fn empty_defaults_gain_an_empty_mapping() {
    let rule = &empty_defaults::RULE;
    assert_fixes(rule, &with(""), FILE, "{}\n");
    assert_fixes(rule, &with("---\n# none"), FILE, "---\n# none\n{}\n");
    assert_fires(rule, &with("null\n"), "default_config.yaml:1", "no value");
    assert_eq!(with("null\n").fixed(rule, FILE), "null\n");
    assert_passes(rule, &plugin(&[]));
}
