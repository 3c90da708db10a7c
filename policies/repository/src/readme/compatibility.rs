use std::ops::Range;

use a0kit_sdk::{Outcome, Repo, Rule};

use crate::markdown::Markdown;
use crate::text::wording;

pub const RULE: Rule = Rule {
    id: "readme/compatibility",
    summary: "`a0_compat` is absent, or disagrees with the README or the image",
    explanation: "\
Users need to know whether the plugin runs on Agent Zero as released. Declare `a0_compat: \
upstream` or `a0_compat: fork-required` in `a0kit.yml` or `.devkit.yml`, and say the same word \
under \"Agent Zero compatibility\" in the README.

The claim must be the one that is tested: `upstream` on the official image, `fork-required` on the \
fork's `a0_image`. An image under `localhost/` may be either. With `fork-required`, the section \
also links to the change that the plugin needs.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-004", "DEC-049"],
    bad: &[
        ("a0kit.yml", "a0_compat: upstream\n"),
        ("README.md", "## Agent Zero compatibility\n\n`fork-required`\n"),
    ],
    good: &[
        ("a0kit.yml", "a0_compat: upstream\n"),
        ("README.md", "## Agent Zero compatibility\n\n`upstream`\n"),
    ],
    check,
    ..Rule::STATIC
};

const UPSTREAM: &str = "upstream";
const FORK: &str = "fork-required";

fn check(repo: &Repo) -> Outcome {
    let on_setting = |key: &str, message: String| syntax::settings::finding(repo, key, message);
    let choose = "set `a0_compat: upstream`, or `fork-required` if it needs a fork of A0";
    let claim = match repo.setting::<Option<String>>("a0_compat").map(Option::flatten) {
        Ok(Some(claim)) if claim == UPSTREAM || claim == FORK => claim,
        other => {
            let is = if other == Ok(None) { "is not set" } else { "has an unknown value" };
            let message = format!("`a0_compat` {is}, so users cannot tell which A0 they need");
            repo.report(on_setting("a0_compat", message).help(choose));
            return Ok(());
        }
    };
    let image = repo.setting::<Option<String>>("a0_image")?.flatten();
    if is_official(image.as_deref()).is_some_and(|official| official != (claim == UPSTREAM)) {
        let image = image.map_or("the official image".into(), |image| format!("`{image}`"));
        let message = format!("the plugin claims `{claim}`, but it is tested on {image}");
        repo.report(on_setting("a0_compat", message).help("make `a0_compat` and `a0_image` agree"));
    }
    let readme = super::load(repo)?;
    let (heading, section) = super::section(&readme, "Agent Zero compatibility")?;
    if let Some((message, help)) = section_fault(&readme, &section, &claim) {
        repo.report(readme.finding(&heading.span, message).help(help));
    }
    Ok(())
}

/// None for a local image, which may have been built from anything.
fn is_official(image: Option<&str>) -> Option<bool> {
    let Some(image) = image else { return Some(true) };
    let is_official = image
        .split('@')
        .next()?
        .split(':')
        .any(|part| part == "agent0ai/agent-zero" || part.ends_with("/agent0ai/agent-zero"));
    (is_official || !image.starts_with("localhost/")).then_some(is_official)
}

fn section_fault(
    readme: &Markdown,
    section: &Range<usize>,
    claim: &str,
) -> Option<(String, String)> {
    if stated(&readme.text[section.clone()]) != Some(claim) {
        let message = format!("`a0_compat` is `{claim}`, and this section does not say so");
        return Some((message, format!("open it with `{claim}`")));
    }
    let links = readme.text[section.clone()].contains("://")
        || readme.links.iter().any(|link| section.contains(&link.span.start));
    (claim == FORK && !links).then(|| {
        let help = "name the change, and link to its commit or pull request";
        ("users are not told which change of the fork the plugin needs".into(), help.into())
    })
}

/// The first of the two claims that `text` makes and does not deny.
fn stated(text: &str) -> Option<&'static str> {
    let text = format!(" {} ", wording(text));
    let first = |claim: &'static str| {
        let words = format!(" {} ", wording(claim));
        let mut places = text.match_indices(&words).map(|(at, _)| at);
        let at =
            places.find(|&at| !text[..at].ends_with(" no") && !text[..at].ends_with(" not"))?;
        Some((at, claim))
    };
    [UPSTREAM, FORK].into_iter().filter_map(first).min().map(|(_, claim)| claim)
}
