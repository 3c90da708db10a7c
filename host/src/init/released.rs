//! The texts that earlier releases wrote. A copy that still is one of them holds nothing of the
//! author's, so it may be replaced.

use crate::util::digest::Digest;

/// The [`fingerprint`] of each. When you change a released template, its old text must be here.
const RELEASED: &[&str] = &[
    // a0kit 0.1.0
    "c1679d08dec6", // a0kit.mk
    "8f24de0bae94", // claude-block.md
    "e4d895bc06b6", // devcontainer.json
    "9da55084aba3", // developing-block.md
    "7f10d74a4fd9", // hooks/claude-stop.sh
    "1e843025cb52", // hooks/pre-commit.sh
    "a62be39a97cc", // review-rubric.md
    "b17cbc47ba59", // skills/findings.md
    "da6e361a5660", // skills/plugin.md
    "8c9764015b0b", // skills/scenarios.md
    "0f191fec2bc1", // workflows/claude-code-review.yml
    "6209edcbb1d7", // workflows/devkit-sync.yml
    "30980a981964", // workflows/plugin-e2e.yml
    "60bb2dc557af", // workflows/plugin-e2e.yml, with its later first line
    // The devkit, v2.1.6
    "a2ee1a5db8e8", // CLAUDE.common.md
    "8fbf1f926a4c", // devkit-sync.yml
    "ad435720ac15", // plugin-e2e.yml
];

/// Whether `text` is `template` or an earlier one. Neither may name a home or a release.
pub(super) fn is_unedited(text: &str, template: &str) -> bool {
    fingerprint(text) == fingerprint(template) || is_released(text)
}

pub(super) fn is_released(text: &str) -> bool {
    RELEASED.contains(&&*fingerprint(text))
}

/// White space does not count, because editors and formatters change it.
fn fingerprint(text: &str) -> String {
    Digest::of(Vec::from_iter(text.split_whitespace()).join(" ")).hex()[..12].into()
}
