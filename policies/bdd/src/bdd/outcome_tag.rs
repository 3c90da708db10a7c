use a0kit_sdk::{Outcome, Repo, Rule};

use super::FEATURE;
use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/outcome-tag",
    summary: "`@only` or `@fail` changes what counts as passing",
    explanation: "\
To playwright-bdd, `@only` drops every other scenario and `@fail` counts a failure as a pass. \
Either gives a green run that proves nothing.

Remove the tag. For a known fault use `@fixme`, with a comment that links its issue.",
    enforces: &["REQ-SBE-004"],
    bad: &[(FEATURE, "@only\nFeature: Sharing\n")],
    good: &[(FEATURE, "@only-desktop\nFeature: Sharing\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    for file in &features::any(repo)?.files {
        for tag in file.blocks().iter().flat_map(|block| block.tags) {
            let (message, help) = match tag.text.as_str() {
                "@only" => ("`@only` keeps all other scenarios from running", "remove it"),
                "@fail" => (
                    "`@fail` counts a failure as a pass",
                    "remove it, or use `@fixme` with a comment",
                ),
                _ => continue,
            };
            repo.report(file.finding(tag, message).help(help));
        }
    }
    Ok(())
}
