use a0kit_sdk::testing::Fixture;

use super::*;
use crate::testing::*;

fn manifest(text: &str) -> Fixture {
    Fixture::new().file("plugin.yaml", text)
}

#[test]
fn a_missing_manifest_is_explained_by_what_is_there() {
    let cases = [
        (&["Makefile"][..], "plugin.yaml", "add one"),
        (&["Plugin.YAML"], "Plugin.YAML", "rename"),
        (&["src/plugin.yaml"], "src/plugin.yaml", "plugin_dir: src"),
        (
            &["usr/plugins/a/plugin.yaml", "usr/plugins/b/plugin.yaml"],
            "usr/plugins/a/plugin.yaml",
            "several",
        ),
    ];
    for (paths, place, says) in cases {
        let fixture = paths.iter().fold(Fixture::new(), |fixture, path| fixture.file(path, ""));
        assert_fires(&missing::RULE, &fixture, place, says);
        assert_skips(&invalid::RULE, &fixture);
        assert_skips(&name::RULE, &fixture);
    }
}

#[test]
fn types_are_judged_as_a0_judges_them() {
    let refused = [
        ("# nothing\n", "is empty"),
        ("- name\n", "a list"),
        ("name: no\n", "a boolean"),
        ("name: 123\n", "a number"),
        ("title:\n", "null"),
        ("version: 2026-01-31\n", "a date"),
        ("always_enabled: maybe\n", "`true` or `false`"),
        ("per_agent_config: 2\n", "not a boolean"),
        ("settings_sections: agent\n", "not a list"),
        ("settings_sections: [{a: 1}]\n", "an item"),
        ("description: a: b\n", "does not load"),
    ];
    for (text, says) in refused {
        assert_fires(&invalid::RULE, &manifest(text), "plugin.yaml:1", says);
    }
    for text in
        ["always_enabled: 'False'\n", "per_agent_config: 1\n", "author: 1.0\n", "version: 1.0.0"]
    {
        assert_passes(&invalid::RULE, &manifest(text));
    }
}

#[test]
fn a_mistyped_field_is_no_other_rules_finding() {
    let fixture =
        manifest("name: 123\ntitle: 1\ndescription:\nversion: 1.0\nsettings_sections: [1]");
    assert_skips(&name::RULE, &fixture);
    assert_skips(&settings_section::RULE, &fixture);
    assert_passes(&incomplete::RULE, &fixture);
}

#[test]
fn the_fix_quotes_what_was_written() {
    let fixture = manifest("# é\nname: No\nversion: 1.10  # keep\n");
    assert_fixes(
        &invalid::RULE,
        &fixture,
        "plugin.yaml",
        "# é\nname: \"No\"\nversion: \"1.10\"  # keep\n",
    );
}

#[test]
fn a_name_must_be_there_and_fit() {
    assert_fires(&name::RULE, &manifest("title: My Guard\n"), "plugin.yaml:1", "name: my_guard");
    assert_fires(&name::RULE, &manifest("name: ''\n"), "plugin.yaml:1", "no `name`");
    assert_fires(&name::RULE, &manifest("name: _memory\n"), "plugin.yaml:1", "A0's own");
    let nested = |text| Fixture::new().file("usr/plugins/demo/plugin.yaml", text);
    assert_fires(&name::RULE, &nested("name: other"), "usr/plugins/demo/plugin.yaml:1", "`demo`");
    assert_passes(&name::RULE, &nested("name: demo"));
    assert_passes(&name::RULE, &manifest("name: 24h_clock"));
}

#[test]
fn sections_and_the_screen_need_each_other() {
    let rule = &settings_section::RULE;
    assert_fires(
        rule,
        &manifest("a: b\nsettings_sections: [mcp]"),
        "plugin.yaml:2",
        "show nothing",
    );
    assert_fires(rule, &plugin(&[("webui/config.html", "")]), "plugin.yaml:1", "never shows");
    assert_passes(rule, &manifest("settings_sections: []"));
}

#[test]
fn a_flag_counts_in_every_spelling() {
    for text in ["always_enabled: yes", "always_enabled: 'TRUE'", "always_enabled: 1"] {
        assert_fires(&always_enabled::RULE, &manifest(text), "plugin.yaml:1", "off switch");
    }
}

#[test]
fn meta_must_be_well_formed_and_agree() {
    let cases = [
        ("name: other\n", "`other`"),
        ("[]\n", "not a mapping"),
        ("env: A\n", "not a list"),
        ("env: [A]\n", "no `name`"),
        ("env: [{name: A, kind: public}]\n", "`kind`"),
    ];
    for (text, says) in cases {
        assert_fires(&meta_drift::RULE, &plugin(&[("meta.yaml", text)]), "meta.yaml:1", says);
    }
    assert_passes(&meta_drift::RULE, &plugin(&[("meta.yaml", "env: [{name: A, kind: secret}]")]));
    assert_passes(&meta_drift::RULE, &plugin(&[]));
}
