use a0kit_sdk::{Outcome, Repo, Rule};
use a0kit_templates::block;

use super::managed_block::ManagedBlock;

pub const RULE: Rule = Rule {
    id: "conformance/developing",
    summary: "`DEVELOPING.md` is missing or stale",
    explanation: "\
The page tells a contributor how to run what CI runs. `a0kit sync` keeps its common part, between \
`<!-- a0:developing:start -->` and `<!-- a0:developing:end -->`, up to date; your own text goes \
outside.

Line breaks do not matter. A block that an earlier a0kit wrote is never more than a warning, and \
one from a later a0kit passes.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-001", "DEC-047"],
    bad: &[(BLOCK.path, "# Developing\n\nRun the tests.\n")],
    good: &[(BLOCK.path, BLOCK.template)],
    check,
    ..Rule::STATIC
};

const BLOCK: ManagedBlock = ManagedBlock {
    path: "DEVELOPING.md",
    markers: block::DEVELOPING,
    template: include_str!("../../../../templates/developing-block.md"),
    harm: "contributors do not learn how to test a change",
};

fn check(repo: &Repo) -> Outcome {
    BLOCK.fault(repo, |_| false).into_iter().for_each(|finding| repo.report(finding));
    Ok(())
}
