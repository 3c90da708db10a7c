use a0kit_sdk::testing::Fixture;

use super::*;
use crate::testing::*;

fn licensed(manifest: &str, title: &str) -> Fixture {
    plugin(&[("plugin.yaml", manifest), ("LICENSE", &format!("{title}\n{}", "terms ".repeat(30)))])
}

#[test]
fn a_licence_counts_under_its_usual_names_and_in_any_encoding() {
    let latin1 = [&b"\xa9 2026 "[..], &[b'a'; 200]].concat();
    for path in ["LICENCE.md", "license.txt", "COPYING", "LICENSE-MIT", "LICENSES/MIT.txt"] {
        assert_passes(&missing::RULE, &plugin(&[]).file(path, &latin1));
    }
    assert_fires(
        &missing::RULE,
        &plugin(&[]).file("vendor/LICENSE", &latin1),
        "LICENSE",
        "no licence",
    );
    assert_skips(&mismatch::RULE, &plugin(&[]));
}

#[test]
fn the_manifest_declares_what_the_text_is() {
    let rule = &mismatch::RULE;
    let affero = "GNU AFFERO GENERAL PUBLIC LICENSE, after the GNU General Public License";
    assert_passes(rule, &licensed("license: AGPL-3.0-only", affero));
    assert_passes(rule, &licensed("license: (Apache-2.0 OR mit)", "MIT License"));
    assert_passes(rule, &licensed("license: LicenseRef-Own", "Our own terms"));
    assert_fires(rule, &licensed("license: GPL-3.0", affero), "plugin.yaml:1", "AGPL");
    assert_fires(rule, &licensed("license: MIT", "Our own terms"), "plugin.yaml:1", "another");
    assert_fires(rule, &licensed("name: a", "MIT License"), "plugin.yaml:1", "`license: MIT`");
}

#[test]
fn only_a_first_party_plugin_must_be_apache() {
    let ours =
        licensed("license: MIT\nhomepage: https://github.com/agent-zero-plugins/a", "MIT License");
    assert_fires(&mismatch::RULE, &ours, "plugin.yaml:1", "first-party");
    assert_passes(&mismatch::RULE, &ours.options(r#"{"first_party": false}"#));
}
