use a0kit_sdk::testing::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::testing::*;

const SYNC_CALLER: &str = ".github/workflows/devkit-sync.yml";

/// The rule's good example with one replacement in the file at `path`.
fn edited(rule: &a0kit_sdk::Rule, path: &str, old: &str, new: &str) -> Fixture {
    let (_, text) = rule.good.iter().find(|(name, _)| *name == path).unwrap();
    assert!(text.contains(old), "{old} is not in {path}");
    plugin(rule.good).file(path, text.replace(old, new))
}

fn devkit_caller(release: &str, triggers: &str) -> Fixture {
    let text = format!(
        "name: devkit-sync\non: {triggers}\npermissions: {{pull-requests: write, contents: write}}\njobs:\n  sync:\n    \
         uses: {}.github/workflows/devkit-sync.yml@{release}\n    with: {{devkit-submodule-path: 'tests/_testkit'}}\n    \
         secrets:\n      SKILLS_SYNC_APP_CLIENT_ID: ${{{{secrets.SKILLS_SYNC_APP_CLIENT_ID}}}}\n      \
         SKILLS_SYNC_APP_PRIVATE_KEY: ${{{{ secrets.SKILLS_SYNC_APP_PRIVATE_KEY }}}}\n",
        a0kit_templates::devkit::PROJECT
    );
    plugin(caller_drift::RULE.good).file(SYNC_CALLER, text)
}

#[test]
fn a_new_trigger_is_drift_in_every_revision() {
    let (rule, triggers) = (&caller_drift::RULE, "{workflow_dispatch: , push: {}}");
    for release in ["v2.1.6", "v1.1.0"] {
        assert_fires(
            rule,
            &devkit_caller(release, triggers),
            &format!("{SYNC_CALLER}:2"),
            "adds `on: push`",
        );
    }
    let ours = edited(rule, SYNC_CALLER, "on:\n", "on:\n  push: {}\n").check(rule);
    assert!(ours.findings[0].message.ends_with("adds `on: push`"), "{ours:?}");
}

#[test]
fn what_sync_keeps_of_the_authors_is_no_error() {
    let (rule, path) = (&caller_drift::RULE, ".github/workflows/plugin-e2e.yml");
    for (old, new) in [
        ("    secrets:\n", "    with: {a0_image: mine}\n    secrets:\n      MINE: x\n"),
        ("jobs:\n", "concurrency: a\njobs:\n  lint: {uses: ./lint.yml}\n"),
        ("branches: [main, master]", "paths: [api/**]"),
        ("workflow_dispatch:\n", "workflow_dispatch: {inputs: {a: {type: string}}}\n"),
        ("permissions:\n", "permissions:\n  id-token: write\n"),
        ("OWNER/REPO", "me/fork"),
        ("read\n\njobs:\n  e2e:\n", "write\n\njobs:\n  e2e:\n    with: {merge-guard: true}\n"),
    ] {
        assert_passes(rule, &edited(rule, path, old, new));
    }
    for (old, new, is_warning) in [
        ("\non:\n", "\non:\n  push: {}\n", true),
        ("contents: read", "contents: write", true),
        ("\non:\n", "\non:\n  pull_request_target: {}\n", false),
        ("  workflow_dispatch:\n", "", false),
        ("OWNER/REPO", a0kit_templates::OLD_HOME, false),
        ("plugin-e2e.yml@", "fleet.yml@", false),
        ("  e2e:", "  test:", false),
    ] {
        let findings = edited(rule, path, old, new).check(rule).findings;
        assert_eq!(findings[0].lowered.is_some(), is_warning, "{findings:?}");
    }
}

#[test]
fn a_lost_permission_or_caller_is_drift() {
    let rule = &caller_drift::RULE;
    let weaker = edited(rule, SYNC_CALLER, "  pull-requests: write", "  #");
    assert_fires(
        rule,
        &weaker,
        &format!("{SYNC_CALLER}:1"),
        "lacks `permissions: pull-requests: write`",
    );
    assert_eq!(plugin(&[]).check(rule).findings.len(), 2);
}

#[test]
fn spelling_and_other_revisions_are_no_drift() {
    let rule = &caller_drift::RULE;
    for triggers in ["[workflow_dispatch]", "workflow_dispatch", "{workflow_dispatch: {}}"] {
        assert_passes(rule, &devkit_caller("v2.1.6", triggers));
    }
    assert_passes(rule, &devkit_caller("v1.1.0", "{schedule: [{cron: '0 4 * * *'}]}"));
    assert_passes(rule, &edited(rule, SYNC_CALLER, "\non:", "\n'on':"));
    assert_passes(rule, &edited(rule, SYNC_CALLER, ".yml@v", ".yml@v9"));
    assert_passes(
        rule,
        &edited(rule, SYNC_CALLER, "# a0kit template", "concurrency: a\n# a0kit template 0"),
    );
}

#[test]
fn a_branch_and_inherited_secrets_are_unpinned() {
    let job =
        |lines: &str| plugin(&[(".github/workflows/a.yaml", &format!("jobs:\n  a:\n    {lines}"))]);
    let rule = &unpinned_caller::RULE;
    for reference in ["v2", "1.2.0-rc.1", &"a1".repeat(20)] {
        assert_passes(rule, &job(&format!("uses: o/r/w.yml@{reference}")));
    }
    assert_passes(rule, &job("uses: ./w.yml\n    secrets: inherit"));
    assert_fires(rule, &job("uses: o/r/w.yml@vnext"), ".github/workflows/a.yaml:3", "branch");
    assert_fires(
        rule,
        &job("uses: o/r/w.yml@v1\n    secrets: inherit"),
        ".github/workflows/a.yaml:4",
        "secret",
    );
}

#[test]
fn a_block_is_compared_only_within_its_revision() {
    let rule = &claude_block::RULE;
    let with = |old, new| edited(rule, "CLAUDE.md", old, new);
    assert_passes(
        rule,
        &with("<!-- a0:common:end -->", "\n<!-- a0:common:end -->\n\nOur own text."),
    );
    assert_passes(rule, &with("a0kit template", "a0kit template 999"));
    assert!(with("a0kit template", "a0kit template 0").check(rule).findings[0].lowered.is_some());
    assert_fires(
        rule,
        &with("<!-- a0:common:end", "More.\n\n<!-- a0:common:end"),
        "CLAUDE.md:1",
        "differs",
    );
    assert_fires(rule, &with("a0:common:end", "a0:common:start"), "CLAUDE.md:1", "one pair");
    assert_fires(rule, &plugin(&[]), "CLAUDE.md", "there is no");
}

#[test]
fn a_link_inside_the_repository_is_followed() {
    let (_, block) = claude_block::RULE.good[0];
    let linked =
        plugin(&[("AGENTS.md", block)]).entry("CLAUDE.md", a0kit_sdk::Kind::Link, "AGENTS.md");
    assert_passes(&claude_block::RULE, &linked);
}

#[test]
fn the_devkits_block_passes_only_beside_its_submodule() {
    let block =
        "<!-- a0:common:start -->\nFrom templates/CLAUDE.common.md\n<!-- a0:common:end -->\n";
    assert_passes(&claude_block::RULE, &plugin(&[("CLAUDE.md", block), (".gitmodules", "")]));
    assert_fires(&claude_block::RULE, &plugin(&[("CLAUDE.md", block)]), "CLAUDE.md:1", "differs");
}

#[test]
fn targets_are_found_as_make_finds_them() {
    let rule = &make_targets::RULE;
    let with = |text: &str| plugin(rule.good).file("Makefile", text);
    assert_passes(
        rule,
        &with("KIT ?= ./a0kit\n-include \\\n  $(KIT).mk # all\nverify-installed:\n\t./own\n"),
    );
    assert_passes(
        rule,
        &with("include a0kit.mk\ndefine HELP\nup:\n\tboots\nendef\ne2e: A = b;c\n"),
    );
    assert_fires(
        rule,
        &with("include a0kit.mk\nlint up: ; true\n"),
        "Makefile:2",
        "`make up` is redefined",
    );
    assert_fires(rule, &with("# include a0kit.mk\n.PHONY: e2e\nall:\n"), "Makefile:1", "`e2e`");
    assert_fires(rule, &plugin(&[]), "Makefile", "no Makefile");
}

#[test]
fn the_devkits_fragment_is_never_more_than_a_warning() {
    let fixture = plugin(&[("Makefile", "-include tests/_testkit/e2e/Makefile.devkit\n")]);
    assert_fires(&make_targets::RULE, &fixture, "Makefile:1", "targets: `down`");
    assert!(fixture.check(&make_targets::RULE).findings[0].lowered.is_some());
}

#[test]
fn a_stray_folder_is_one_finding_and_may_be_allowed() {
    let paths = [
        "usr/plugins/a/plugin.yaml",
        "usr/plugins/a/tools/t.py",
        "usr/plugins/a/old/1.py",
        "usr/plugins/a/old/2.py",
    ];
    let fixture = paths
        .iter()
        .fold(Fixture::new().file("readme.md", ""), |fixture, path| fixture.file(path, ""));
    assert_fires(&stray_file::RULE, &fixture, paths[2], "`usr/plugins/a/old/`");
    for pattern in ["usr/plugins/*/old/", "**/*.py", "usr/**"] {
        assert_passes(
            &stray_file::RULE,
            &fixture.clone().options(&format!(r#"{{"allow": ["{pattern}"]}}"#)),
        );
    }
    assert_fires(&stray_file::RULE, &fixture.options(r#"{"allow": ["*.py"]}"#), paths[2], "allow");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_makefile_gets_a_verdict(text in "(include |Makefile|define|endef|up|A|\\$\\(A\\)|[$(:=;+#é\\\\\n\t ]){0,30}") {
        let checked = plugin(&[("Makefile", &text)]).check(&make_targets::RULE);
        prop_assert!(checked.outcome.is_ok() && !checked.findings.is_empty());
    }
}
