use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_templates::block::BADGES;

use crate::markdown::Markdown;

pub const RULE: Rule = Rule {
    id: "readme/badges",
    summary: "The README's badge block is missing or malformed",
    explanation: "\
The badges under the title show whether the plugin's tests pass, and each one links to its proof. \
`a0kit badges` writes them between `<!-- BADGES:START -->` and `<!-- BADGES:END -->`.

The rule asks for one such block before the first section, with at least one badge and a link \
around each. Which badges they are is not judged.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["DEC-078"],
    bad: &[("README.md", "# Demo\n\n<!-- BADGES:START -->\n\nShares a chat.\n")],
    good: &[(
        "README.md",
        "# Demo\n\n<!-- BADGES:START -->\n\n[![e2e](https://example.org/e2e.svg)](https://example.org/e2e)\n\n\
         <!-- BADGES:END -->\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    fault(&*super::load(repo)?).into_iter().for_each(|finding| repo.report(finding));
    Ok(())
}

fn fault(readme: &Markdown) -> Option<Finding> {
    let run = "run `a0kit badges`";
    let block = match readme.block(BADGES) {
        Ok(Some(block)) => block,
        Ok(None) => {
            let message =
                "the README has no badge block, so readers cannot see that its tests pass";
            return Some(readme.finding(&(0..0), message).help(run));
        }
        Err(finding) => return Some(*finding),
    };
    let badges = readme.links.iter().filter(|link| link.embedded);
    let badges: Vec<_> = badges.filter(|link| block.inside.contains(&link.span.start)).collect();
    if badges.is_empty() {
        return Some(
            readme.finding(&block.start_marker, "the badge block shows no badge").help(run),
        );
    }
    if let Some(badge) = badges.iter().find(|badge| !badge.clickable) {
        return Some(
            readme.finding(&badge.span, "this badge does not link to its proof").help(run),
        );
    }
    (!readme.opening().contains(&block.start_marker.start)).then(|| {
        let finding = readme.finding(&block.start_marker, "the badge block is not under the title");
        finding.help("move it between the title and the first section")
    })
}
