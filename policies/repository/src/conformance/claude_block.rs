use a0kit_sdk::{Outcome, Repo, Rule};
use a0kit_templates::block;

use super::managed_block::ManagedBlock;

pub const RULE: Rule = Rule {
    id: "conformance/claude-block",
    summary: "The common block of `CLAUDE.md` is missing, stale or badly marked",
    explanation: "\
The block gives a coding agent the conventions that all plugins share. `a0kit sync` rewrites what \
stands between `<!-- a0:common:start -->` and `<!-- a0:common:end -->`, and refuses to when the \
markers do not make one pair. Your own text goes outside.

Line breaks do not matter. A block that an earlier a0kit wrote is never more than a warning, and \
one from a later a0kit passes. So does the devkit's own block, while its submodule is there.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-SKL-002", "REQ-SKL-003", "DEC-046"],
    bad: &[(BLOCK.path, "<!-- a0:common:start -->\n\nBe careful.\n")],
    good: &[(BLOCK.path, BLOCK.template)],
    check,
    ..Rule::STATIC
};

const BLOCK: ManagedBlock = ManagedBlock {
    path: "CLAUDE.md",
    markers: block::CLAUDE,
    template: include_str!("../../../../templates/claude-block.md"),
    harm: "coding agents do not learn the conventions",
};

fn check(repo: &Repo) -> Outcome {
    let is_devkits = |text: &str| block::is_devkits(text) && repo.exists(".gitmodules");
    BLOCK.fault(repo, is_devkits).into_iter().for_each(|finding| repo.report(finding));
    Ok(())
}
