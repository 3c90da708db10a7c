use std::ops::Range;

use a0kit_sdk::{Outcome, Repo, Rule};
use syntax::{Manifest, mentions};

use crate::markdown::CodeSpan;
use crate::text::wording;

pub const RULE: Rule = Rule {
    id: "readme/dependencies",
    summary: "The README's \"Dependencies\" section and `depends_on` disagree",
    explanation: "\
A0 does not install the plugins that a plugin needs, so users must learn of them from the README. \
`depends_on` in `a0kit.yml` or `.devkit.yml` lists them, and the section names each one.

A name in backticks counts as a plugin when the word \"plugin\" stands right beside it or labels \
its line.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-006"],
    bad: &[("README.md", "## Dependencies\n\nNeeds the `scheduler` plugin.\n")],
    good: &[("README.md", "## Dependencies\n\nNo other plugin. It installs `httpx`.\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let readme = super::load(repo)?;
    let (heading, section) = super::section(&readme, "Dependencies")?;
    let Ok(declared) = repo.setting::<Option<Vec<String>>>("depends_on") else {
        let finding =
            syntax::settings::finding(repo, "depends_on", "`depends_on` is not a list of names");
        repo.report(finding.help("write it as `depends_on: [one_plugin, another]`"));
        return Ok(());
    };
    let declared = declared.flatten().unwrap_or_default();
    let prose = readme.text[section.clone()].replace("\\_", "_");
    for name in declared.iter().filter(|name| !mentions(&prose, name)) {
        let message = format!("users are not told that they need the plugin `{name}`");
        let help = "name it here, or take it out of `depends_on`";
        repo.report(readme.finding(&heading.span, message).help(help));
    }
    let manifest = Manifest::load(repo).ok();
    let own_name = manifest.as_ref().and_then(Manifest::name);
    for code in readme.code_spans.iter().filter(|code| section.contains(&code.span.start)) {
        let name = &code.text;
        if names_a_plugin(&readme.text, code) && !declared.contains(name) && own_name != Some(name)
        {
            let message =
                format!("the README names the plugin `{name}`, but `depends_on` does not");
            repo.report(readme.finding(&code.span, message).help("add it to `depends_on`"));
        }
    }
    Ok(())
}

fn names_a_plugin(text: &str, code: &CodeSpan) -> bool {
    // No label is longer, and a whole line for each name would take quadratic time.
    const MAX_DISTANCE: usize = 200;
    let Range { start, end } = code.span;
    let before = text[text.floor_char_boundary(start.saturating_sub(MAX_DISTANCE))..start]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let after = text[end..text.floor_char_boundary(end + MAX_DISTANCE / 10)]
        .split(['\n', '.', ',', ';'])
        .next()
        .unwrap_or_default();
    let is_word = |word: Option<&str>| matches!(word, Some("plugin" | "plugins"));
    let labelled = before.split_once(':').is_some_and(|(label, rest)| {
        is_word(wording(label).rsplit(' ').next()) && !rest.contains(['.', ';'])
    });
    let beside = before.ends_with("plugin ") || is_word(wording(after).split(' ').next());
    code.text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_')) && (labelled || beside)
}
