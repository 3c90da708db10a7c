use a0kit_sdk::{Outcome, Repo, Rule};
use syntax::yaml::Node;
use syntax::{Manifest, mentions};

use crate::config;
use crate::text::listed;

pub const RULE: Rule = Rule {
    id: "readme/config-keys",
    summary: "The README's \"Configuration\" section and `default_config.yaml` disagree",
    explanation: "\
Users do not find a setting that the README leaves out, and lose time on one that no longer exists.

Each top-level key must be named in the section; for a group, naming all of its keys will do. A \
lower-case name in backticks that opens a table row or a list item is taken for a setting, and \
must occur in `default_config.yaml`.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-002"],
    bad: &[("default_config.yaml", "delay: 5\n"), ("README.md", "## Configuration\n\nNone.\n")],
    good: &[
        ("default_config.yaml", "delay: 5\n"),
        ("README.md", "## Configuration\n\n- `delay`: seconds to wait\n"),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let readme = super::load(repo)?;
    let (heading, section) = super::section(&readme, "Configuration")?;
    let defaults = config::defaults(repo)?;
    let prose = readme.text[section.clone()].replace("\\_", "_");

    let entries =
        defaults.as_ref().and_then(|defaults| defaults.root.entries()).unwrap_or_default();
    let omitted = entries.iter().filter(|entry| !is_documented(&prose, entry));
    let omitted: Vec<_> = omitted.filter_map(|(key, _)| key.scalar()).collect();
    if !omitted.is_empty() {
        let message = format!("users cannot learn of these settings here: {}", listed(&omitted));
        repo.report(readme.finding(&heading.span, message).help("name each, and say what it does"));
    }

    let manifest = Manifest::load(repo).ok();
    let defaults = defaults.as_ref().map_or("", |defaults| &defaults.text);
    for code in
        readme.code_spans.iter().filter(|code| code.leads && section.contains(&code.span.start))
    {
        let key = code.text.split('.').next().unwrap_or_default();
        let is_field = manifest.as_ref().is_some_and(|manifest| manifest.root.get(key).is_some());
        let is_known = code.text.split('.').all(|part| mentions(defaults, part));
        if is_setting(&code.text) && !is_known && !is_field {
            let message = format!("the README offers `{}`, which has no default", code.text);
            let help = "add it to `default_config.yaml`, or take it out of the README";
            repo.report(readme.finding(&code.span, message).help(help));
        }
    }
    Ok(())
}

fn is_documented(prose: &str, (key, value): &(Node, Node)) -> bool {
    let group = value.entries().filter(|group| !group.is_empty());
    key.scalar().is_none_or(|key| mentions(prose, key))
        || group.is_some_and(|group| group.iter().all(|entry| is_documented(prose, entry)))
}

/// Capitals mark an environment variable, and a file name ends in its type.
fn is_setting(name: &str) -> bool {
    const FILE_TYPES: [&str; 8] = ["yaml", "yml", "json", "md", "py", "html", "txt", "env"];
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '.'))
        && !FILE_TYPES.contains(&&*syntax::paths::extension(name))
        && !matches!(name, "true" | "false" | "null")
}
