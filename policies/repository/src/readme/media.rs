use a0kit_sdk::{Outcome, Repo, Rule, skip};
use syntax::paths;

pub const RULE: Rule = Rule {
    id: "readme/media",
    summary: "The README's \"See it\" section embeds no captured media",
    explanation: "\
Pictures from a passing run show what the plugin really does, and stay true because they can be \
taken again. Run `a0kit media`, commit `docs/media/` and embed one of its files under \"See it\".

The pictures that `a0kit docs` puts in `docs/screenshots/` count too.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-003", "DEC-051"],
    bad: &[("README.md", "## See it\n\nComing soon.\n")],
    good: &[
        ("README.md", "## See it\n\n![The card](docs/media/installed.png)\n"),
        ("docs/media/installed.png", "…"),
    ],
    check,
    ..Rule::STATIC
};

const CAPTURED: [&str; 2] = ["docs/media/", "docs/screenshots/"];

fn check(repo: &Repo) -> Outcome {
    let readme = super::load(repo)?;
    let (heading, section) = super::section(&readme, "See it")?;
    let captured: Vec<_> = (readme.links.iter())
        .filter(|link| section.contains(&link.span.start))
        .filter(|link| link.embedded || paths::extension(&link.target) == "webm")
        .filter(|link| CAPTURED.iter().any(|folder| link.target.contains(folder)))
        .map(|link| super::resolve(&readme, &link.target))
        .collect();
    if captured.is_empty() {
        let message = "this section shows no picture from a real run of the plugin";
        let help = "run `a0kit media`, then embed `![Installed](docs/media/installed.png)`";
        repo.report(readme.finding(&heading.span, message).help(help));
    } else if captured.iter().all(|path| path.as_ref().is_some_and(|path| !repo.exists(path))) {
        return skip("the embedded media is not there yet; `a0kit media` writes it");
    }
    Ok(())
}
