use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, skip};
use a0kit_text::{is_typo, nearest};
use syntax::Manifest;
use syntax::yaml::Node;

use crate::text::listed;

pub const RULE: Rule = Rule {
    id: "manifest/settings-section",
    summary: "A settings section is unknown, or sections and `webui/config.html` lack each other",
    explanation: "\
A0's Settings show a plugin on the tabs that `settings_sections` names, and only if it has a \
`webui/config.html`. The tabs are `agent`, `external`, `mcp`, `developer` and `backup`.

With another name, or with only one of the two parts, users do not find the plugin in Settings.",
    levels: Levels::all(Level::Warn),
    bad: &[
        ("plugin.yaml", "settings_sections: [agents]\n"),
        ("webui/config.html", "<div></div>\n"),
    ],
    good: &[
        ("plugin.yaml", "settings_sections: [agent]\n"),
        ("webui/config.html", "<div></div>\n"),
    ],
    check,
    ..Rule::STATIC
};

const SECTIONS: [&str; 5] = ["agent", "external", "mcp", "developer", "backup"];

fn check(repo: &Repo) -> Outcome {
    let manifest = Manifest::load(repo)?;
    let entry = manifest.root.entry("settings_sections");
    let Some(sections) = entry.map_or(Some(&[][..]), |(_, value)| value.items()) else {
        return skip("`settings_sections` is not a list");
    };
    if sections.iter().any(|section| section.as_str().is_none()) {
        return skip("a settings section is not a string");
    }
    sections.iter().filter_map(|node| unknown(&manifest, node)).for_each(|f| repo.report(f));

    let screen = repo.plugin_path("webui/config.html")?;
    match (entry, sections.is_empty(), repo.exists(&screen)) {
        (Some((key, _)), false, false) => repo.report(
            manifest
                .finding(key, format!("there is no `{screen}`, so these sections show nothing"))
                .help("add the screen, or write `settings_sections: []`"),
        ),
        (_, true, true) => repo.report(
            Finding::new(format!(
                "no settings section is named, so Settings never shows `{screen}`"
            ))
            .span(&manifest.path, entry.map_or(0..0, |(key, _)| key.span.clone()))
            .help("name a tab, as in `settings_sections: [agent]`"),
        ),
        _ => {}
    }
    Ok(())
}

fn unknown(manifest: &Manifest, node: &Node) -> Option<Finding> {
    let section = node.as_str().filter(|section| !SECTIONS.contains(section))?;
    let help = match nearest(section, SECTIONS) {
        Some(known) => format!("did you mean `{known}`?"),
        None => format!("the tabs are {}", listed(&SECTIONS)),
    };
    let message = format!("Settings has no tab `{section}`, so nothing shows there");
    let finding = manifest.finding(node, message).help(help);
    Some(match SECTIONS.into_iter().find(|known| is_typo(section, known)) {
        Some(known) => finding.edit(&manifest.path, node.span.clone(), known),
        None => finding,
    })
}
