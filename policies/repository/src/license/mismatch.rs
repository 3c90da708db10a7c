use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use serde::Deserialize;
use syntax::Manifest;

use crate::text::wording;

pub const RULE: Rule = Rule {
    id: "license/mismatch",
    summary: "The licence and the manifest disagree, or a first-party plugin is not Apache-2.0",
    explanation: "\
Tools read `license` in `plugin.yaml` and people read the text; when the two differ, nobody knows \
the terms. Declare the SPDX id of the text. A text that a0kit does not know agrees with any id \
that it does not know.

A first-party plugin is Apache-2.0, and a fork keeps the licence of its origin. A plugin counts as \
first-party when its `homepage` is in the `agent-zero-plugins` organisation.

Option `first_party`: `true` or `false`, to settle that. Set it to `false` for a fork.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-LIC-001", "REQ-LIC-002", "DEC-050"],
    bad: &[("plugin.yaml", "license: MIT\n"), ("LICENSE", APACHE_NOTICE)],
    good: &[("plugin.yaml", "license: Apache-2.0\n"), ("LICENSE", APACHE_NOTICE)],
    check,
    ..Rule::STATIC
};

const APACHE_NOTICE: &str = "Apache License\nVersion 2.0, January 2004\n\n\
    (The terms and conditions of the licence follow here, in full and unchanged.)\n";

/// The SPDX id of each family, and words of its text. Texts cite each other, so the words that
/// come first in a file decide.
const KNOWN: [(&str, &str); 12] = [
    ("Apache-2.0", "apache license"),
    ("MIT", "mit license"),
    ("MIT", "permission is hereby granted free of charge to any person obtaining"),
    ("AGPL", "gnu affero general public license"),
    ("LGPL", "gnu lesser general public license"),
    ("GPL", "gnu general public license"),
    ("MPL", "mozilla public license"),
    ("BSD", "redistribution and use in source and binary forms"),
    ("ISC", "isc license"),
    ("ISC", "provided that the above copyright notice and this permission notice appear"),
    ("Unlicense", "free and unencumbered software"),
    ("CC0", "cc0 1 0"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    first_party: Option<bool>,
}

fn check(repo: &Repo) -> Outcome {
    let options: Options = repo.options()?;
    let manifest = Manifest::load(repo)?;
    let texts = super::files(repo).into_iter().filter_map(|path| super::text(repo, path));
    let found: Vec<_> = texts.map(|text| family_of_text(&text)).collect();
    let Some(&first) = found.first() else { return skip("there is no licence text") };
    let declare = format!("write `license: {}`", first.unwrap_or("<its SPDX id>"));
    let (Some(node), Some(declared)) = (manifest.root.get("license"), manifest.string("license"))
    else {
        let finding =
            Finding::new("the manifest declares no `license`, so tools cannot tell the terms");
        repo.report(finding.at(&manifest.path, 1, 1).help(declare));
        return Ok(());
    };
    let families = families_of_id(declared);
    let agrees =
        |text: &Option<&str>| text.map_or(families.is_empty(), |text| families.contains(&text));
    let homepage = manifest.string("homepage").unwrap_or_default().to_ascii_lowercase();
    let first_party =
        options.first_party.unwrap_or(homepage.contains("github.com/agent-zero-plugins/"));
    if !found.iter().any(agrees) {
        let text = first.unwrap_or("another licence");
        let message = format!("the manifest says `{declared}`, but the text is {text}");
        repo.report(
            manifest.finding(node, message).help(format!("{declare}, or replace the text")),
        );
    } else if first_party && !families.contains(&"Apache-2.0") {
        let finding = manifest.finding(node, "a first-party plugin must be Apache-2.0");
        repo.report(
            finding.help("relicense it; for a fork, set this rule's option `first_party: false`"),
        );
    }
    Ok(())
}

fn family_of_text(text: &str) -> Option<&'static str> {
    let opening = wording(&text[..text.floor_char_boundary(1500)]);
    let found = KNOWN.iter().filter_map(|&(family, words)| Some((opening.find(words)?, family)));
    found.min().map(|(_, family)| family)
}

/// The known families in an SPDX expression such as `MIT OR GPL-3.0-only`.
fn families_of_id(expression: &str) -> Vec<&'static str> {
    let expression = wording(expression);
    let is_named = |family: &&str| {
        let name = family.split('-').next().unwrap_or_default().to_ascii_lowercase();
        expression.split(' ').any(|word| word.split('v').next() == Some(&name))
    };
    KNOWN.iter().map(|&(family, _)| family).filter(is_named).collect()
}
