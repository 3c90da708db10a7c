use a0kit_sdk::Kind;
use a0kit_sdk::testing::Fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::testing::*;

fn readme(text: &str) -> Fixture {
    plugin(&[("README.md", text)])
}

fn with_headings(text: &str) -> Fixture {
    readme(text).options(r#"{"headings": ["Why", "Install", "License"]}"#)
}

#[test]
fn a_readme_counts_in_any_case_and_usual_place() {
    for path in ["readme.MD", "README", "README.rst", ".github/README.md"] {
        assert_passes(&missing::RULE, &plugin(&[(path, "Hello")]));
    }
    assert_fires(&missing::RULE, &plugin(&[("webui/README.md", "Hi")]), "README.md", "no README");
    assert_fires(&missing::RULE, &readme(" \n"), "README.md", "empty");
    assert_skips(&skeleton::RULE, &plugin(&[]));
}

#[test]
fn only_links_into_the_repository_are_followed() {
    let sound = "[a](docs/a%20b.md#x) [b](./docs/) [c](/plugin.yaml?raw=1) [d](#top) [e](../../issues) \
        [f](mailto:a@example.org) <a@example.org> [g](https://example.org/x) [h](kit/README.md) \
        `[i](gone)` <!-- <img src=gone> -->\n\n```\n[j](gone)\n```\n";
    let fixture = readme(sound).file("docs/a b.md", "").entry("kit", Kind::Submodule, "");
    assert_passes(&broken_link::RULE, &fixture);
    assert_fires(&broken_link::RULE, &readme("```\r```\r[a](gone)"), "README.md:3", "`gone`");
    for broken in
        ["![a](gone.png)", "<p><IMG alt='a=b' SRC=\"gone.png\"></p>", "[a]\n\n[a]: gone.png"]
    {
        assert_fires(&broken_link::RULE, &readme(broken), "README.md:1", "`gone.png`");
    }
}

#[test]
fn the_style_of_a_heading_does_not_matter() {
    let text = "<h1 align=center>Demo</h1>\n\nWHY?\n---\n\n### :rocket: Install\n\n## Other\n\n## ℹ️ **License**\n";
    assert_passes(&skeleton::RULE, &with_headings(text));
}

#[test]
fn each_fault_of_the_skeleton_is_one_finding() {
    let cases = [
        ("# D\n## Why\n```\n## Install\n```\n## License\n", "README.md:1", "expect: `Install`"),
        ("# D\n## License\n## Why\n## Install\n", "README.md:2", "order"),
        ("# D\n## Why\n## Installation\n## License\n", "README.md:3", "rename"),
        ("## Why\n## Install\n## License\n", "README.md:1", "title"),
    ];
    for (text, place, says) in cases {
        assert_fires(&skeleton::RULE, &with_headings(text), place, says);
    }
}

#[test]
fn the_fix_adds_headings_in_order() {
    let fixed = "# D\nText\n\n## Why\n\n## Install\nRun it.\n\n## License\n";
    assert_fixes(
        &skeleton::RULE,
        &with_headings("# D\nText\n## Install\nRun it."),
        "README.md",
        fixed,
    );
    assert_eq!(with_headings("# D\n```\n").fixed(&skeleton::RULE, "README.md"), "# D\n```\n");
}

#[test]
fn the_description_may_follow_badges_and_wrap() {
    let texts = [
        "# D\n\n[![b](b.svg)](c)\n\n> shares\n> a `chat`\n",
        "<div>\n<h1>D</h1>\n<p>Shares a chat.</p>\n</div>\n",
    ];
    for text in texts {
        assert_passes(&description::RULE, &readme(text));
    }
    assert_fires(&description::RULE, &readme("# D\n## Why\nShares a chat."), "README.md:1", "open");
}

#[test]
fn media_must_be_captured_and_in_its_section() {
    let elsewhere =
        readme("![a](docs/media/a.png)\n## See it\n![b](mock.png)").file("docs/media/a.png", "");
    assert_fires(&media::RULE, &elsewhere, "README.md:2", "a0kit media");
    assert_skips(&media::RULE, &readme("## See it\n![a](docs/media/a.png)"));
}

#[test]
fn settings_are_compared_both_ways() {
    let with = |section: &str| {
        readme(&format!("## Configuration\n{section}"))
            .file("default_config.yaml", "db: {host: a}\nmax: 1\n")
    };
    let table = "| Key | Use |\n|-|-|\n| `host` | `other` |\n| `max` | |\n| `version` | |\n| `API_KEY` | |\n";
    assert_passes(&config_keys::RULE, &with(table));
    assert_fires(&config_keys::RULE, &with("`db.host`, `max_size`"), "README.md:1", "`max`");
    assert_fires(&config_keys::RULE, &with("db, max\n- **`old`**: gone"), "README.md:3", "`old`");
}

#[test]
fn dependencies_are_compared_both_ways() {
    let with = |section: &str| {
        readme(&format!("## Dependencies\n{section}")).setting("depends_on", r#"["a_b"]"#)
    };
    assert_passes(&dependencies::RULE, &with("- Plugins: `a_b`\n- Python: `httpx`"));
    assert_fires(&dependencies::RULE, &with("None."), "README.md:1", "`a_b`");
    assert_fires(&dependencies::RULE, &with("Plugins: `a_b`, `c`"), "README.md:2", "`c`");
}

#[test]
fn the_claim_the_image_and_the_readme_must_agree() {
    let with = |claim: &str, image: &str, section: &str| {
        let settings = format!("a0_image: {image}\na0_compat: {claim}\n");
        readme(&format!("## Agent Zero compatibility\n{section}"))
            .file(".devkit.yml", settings)
            .setting("a0_compat", &format!("{claim:?}"))
            .setting("a0_image", &format!("{image:?}"))
    };
    let rule = &compatibility::RULE;
    let (official, fork) = ("docker.io/agent0ai/agent-zero:latest", "example.org/me/agent-zero");
    assert_passes(rule, &with("upstream", official, "No fork required: runs on upstream."));
    assert_passes(
        rule,
        &with(
            "fork-required",
            fork,
            "`fork-required`: upstream lacks [this](https://example.org/1)",
        ),
    );
    assert_fires(rule, &with("upstream", fork, "upstream"), ".devkit.yml:2", "tested on");
    assert_fires(rule, &readme("# D"), "a0kit.yml", "is not set");
    assert_fires(rule, &with("stock", official, "upstream"), ".devkit.yml:2", "unknown value");
    assert_fires(rule, &with("upstream", official, "fork-required"), "README.md:1", "does not say");
    assert_fires(
        rule,
        &with("fork-required", fork, "fork-required"),
        "README.md:1",
        "which change",
    );
}

#[test]
fn the_badge_block_is_one_pair_of_markers_under_the_title() {
    let block = "<!-- BADGES:START (generated — `make badges`) -->\n[![a](a.svg)](b)\n<!-- BADGES:END -->\n";
    assert_passes(&badges::RULE, &readme(&format!("D\n=\n{block}")));
    let cases = [
        (format!("# D\n```\n{block}```\n"), "README.md:1", "no badge block"),
        (format!("# D\n{block}{block}"), "README.md:5", "one pair"),
        (format!("# D\n## Why\n{block}"), "README.md:3", "under the title"),
        (
            format!("# D\n{}", block.replace("[![a](a.svg)](b)", "![a](a.svg)")),
            "README.md:3",
            "proof",
        ),
    ];
    for (text, place, says) in cases {
        assert_fires(&badges::RULE, &readme(&text), place, says);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_readme_breaks_a_rule_and_a_second_fix_changes_nothing(
        text in "(# D|## Why|## Install|## License|## Configuration|## Dependencies|\n|\n|\n\n|---|```|`é`|> |- \
                 |<h2>|</h2>|<!--|-->|<img src=|[\\[\\]()!|>%é]){0,24}"
    ) {
        for rule in crate::RULES.iter().filter(|rule| rule.id.starts_with("readme/")) {
            prop_assert!(!matches!(readme(&text).check(rule).outcome, Err(a0kit_sdk::Stop::Other(_))));
        }
        let once = with_headings(&text).fixed(&skeleton::RULE, "README.md");
        prop_assert_eq!(with_headings(&once).fixed(&skeleton::RULE, "README.md"), once);
    }
}
