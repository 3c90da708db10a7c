use a0kit_sdk::{Outcome, Repo, Rule, skip};
use syntax::Manifest;

use crate::text::wording;

pub const RULE: Rule = Rule {
    id: "readme/description",
    summary: "The README's opening line differs from the manifest's description",
    explanation: "\
The card in A0 shows the manifest's `description`, and the README opens with the same words, so \
that the two never promise different things.

Only the wording is compared: markup, punctuation, letter case and line breaks may differ. Badges \
and images may come first.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-002"],
    bad: &[
        ("plugin.yaml", "description: Shares a chat.\n"),
        ("README.md", "# Demo\n\nExports a chat.\n"),
    ],
    good: &[
        ("plugin.yaml", "description: Shares a chat.\n"),
        ("README.md", "# Demo\n\nShares a **chat**.\n"),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (readme, manifest) = (super::load(repo)?, Manifest::load(repo)?);
    let Some(description) = manifest.string("description") else {
        return skip("the manifest has no description");
    };
    let opening = readme.opening();
    let first = readme.paragraphs.iter().find(|paragraph| opening.contains(&paragraph.span.start));
    let (span, message) = match first {
        None => (opening.start..opening.start, "the README does not open with a description"),
        Some(paragraph) => {
            let line = paragraph.text.lines().next().unwrap_or_default();
            let forms = [&paragraph.text, line, &readme.text[paragraph.span.clone()]];
            if forms.map(wording).contains(&wording(description)) {
                return Ok(());
            }
            (paragraph.span.clone(), "the README and the plugin's card describe it differently")
        }
    };
    let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    let help = format!("under the title, repeat the manifest's description: {description}");
    repo.report(readme.finding(&span, message).help(help));
    Ok(())
}
