use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use serde::Deserialize;

use crate::markdown::{Heading, Markdown};
use crate::text::{listed, wording};

pub const RULE: Rule = Rule {
    id: "readme/skeleton",
    summary: "A standard heading of the README is missing or out of order",
    explanation: "\
Every README of the standard has a title and then these sections, so that readers find the same \
thing in the same place: Why, See it, Install, Configuration, Dependencies, Agent Zero \
compatibility, Health (doctor), License. Others may stand between them.

Letter case, `#` or underline style and a leading emoji do not matter. A heading in a code block \
is none. `a0kit check --fix` adds the missing headings; it moves and renames nothing.

Option `headings`: the list to demand in place of the standard's.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DOC-002", "DEC-048"],
    bad: &[("README.md", "# Demo\n\n## Why\n\n## Install\n\n## License\n")],
    good: &[(
        "README.md",
        "# Demo\n\n## Why\n\n## See it\n\n## Install\n\n## Configuration\n\n## Dependencies\n\n\
         ## Agent Zero compatibility\n\n## Health (doctor)\n\n## License\n",
    )],
    check,
    ..Rule::STATIC
};

const STANDARD: [&str; 8] = [
    "Why",
    "See it",
    "Install",
    "Configuration",
    "Dependencies",
    "Agent Zero compatibility",
    "Health (doctor)",
    "License",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    headings: Option<Vec<String>>,
}

/// A required heading, and the README's that stands for it in the right order.
type Slot<'a> = (&'a str, Option<&'a Heading>);

fn check(repo: &Repo) -> Outcome {
    let wanted = repo.options::<Options>()?.headings.unwrap_or(STANDARD.map(String::from).into());
    let readme = super::load(repo)?;
    if !readme.headings.iter().any(|heading| heading.level == 1) {
        let finding = readme.finding(&(0..0), "the README has no title");
        repo.report(finding.help("start it with `# ` and the plugin's title"));
    }
    let slots = in_order(&readme, &wanted);
    let mut missing = Vec::new();
    for (index, &(name, _)) in slots.iter().enumerate().filter(|(_, slot)| slot.1.is_none()) {
        if let Some((heading, _)) = readme.section(name) {
            let message = format!("the section `{name}` is not where readers expect it");
            let help = format!("keep this order: {}", wanted.join(", "));
            repo.report(readme.finding(&heading.span, message).help(help));
        } else if let Some(heading) = readme.headings.iter().find(|h| resembles(h, name)) {
            let message = format!("the README lacks the section `{name}`");
            repo.report(
                readme.finding(&heading.span, message).help(format!("rename this one to `{name}`")),
            );
        } else {
            missing.push(index);
        }
    }
    if !missing.is_empty() {
        repo.report(lacking(&readme, &slots, &missing));
    }
    Ok(())
}

/// Whether `heading` is `name` in another form, as "Installation" is "Install".
fn resembles(heading: &Heading, name: &str) -> bool {
    let (text, name) = (wording(&heading.text), wording(name));
    let one_word_more = text.strip_prefix(&name).is_some_and(|rest| !rest.contains(' '));
    heading.level == 2 && (one_word_more || a0kit_text::nearest(&name, [&*text]).is_some())
}

/// Matches as many of `wanted` as can be, keeping the order: a longest common subsequence.
fn in_order<'a>(readme: &'a Markdown, wanted: &'a [String]) -> Vec<Slot<'a>> {
    // `best[n]` is the longest match among the first `n` of `wanted`, as slot and heading.
    let mut best: Vec<Vec<(usize, &Heading)>> = vec![Vec::new(); wanted.len() + 1];
    for heading in &readme.headings {
        for slot in (0..wanted.len()).rev().filter(|&slot| heading.is(&wanted[slot])) {
            let longer = [&best[slot][..], &[(slot, heading)]].concat();
            for known in best[slot + 1..].iter_mut().filter(|known| known.len() < longer.len()) {
                known.clone_from(&longer);
            }
        }
    }
    let mut slots: Vec<Slot> = wanted.iter().map(|name| (name.as_str(), None)).collect();
    for &(slot, heading) in &best[wanted.len()] {
        slots[slot].1 = Some(heading);
    }
    slots
}

/// One finding for all `missing` slots, with the edits that add them.
fn lacking(readme: &Markdown, slots: &[Slot], missing: &[usize]) -> Finding {
    let names: Vec<_> = missing.iter().map(|&slot| slots[slot].0).collect();
    let finding = readme
        .finding(
            &(0..0),
            format!("the README lacks sections that readers expect: {}", listed(&names)),
        )
        .help("add them; `a0kit check --fix` puts the headings in place");
    let insertions = insertions(&readme.text, slots, missing);
    let mut fixed = readme.text.clone();
    insertions.iter().rev().for_each(|(at, text)| fixed.insert_str(*at, text));
    // In a code block that is never closed they would be no headings, and be added on every run.
    let fixed = Markdown::parse(&readme.path, fixed);
    if fixed.headings.len() != readme.headings.len() + missing.len() {
        return finding.help("add them");
    }
    insertions
        .into_iter()
        .fold(finding, |finding, (at, text)| finding.edit(&readme.path, at..at, text))
}

/// Each missing heading goes before the next one that is in order, or at the end.
fn insertions(text: &str, slots: &[Slot], missing: &[usize]) -> Vec<(usize, String)> {
    let mut groups: Vec<(usize, Vec<String>)> = Vec::new();
    for &slot in missing {
        let next = slots[slot..].iter().find_map(|(_, heading)| *heading);
        let line_start =
            |next: &Heading| text[..next.span.start].rfind('\n').map_or(0, |at| at + 1);
        let (at, heading) =
            (next.map_or(text.len(), line_start), format!("## {}\n", slots[slot].0));
        match groups.last_mut().filter(|(place, _)| *place == at) {
            Some((_, headings)) => headings.push(heading),
            None => groups.push((at, vec![heading])),
        }
    }
    let spaced = |(at, headings): (usize, Vec<String>)| {
        let breaks = text[..at].bytes().rev().take(2).take_while(|&byte| byte == b'\n').count();
        let before = if at == 0 { "" } else { &"\n\n"[breaks..] };
        let after = if at == text.len() { "" } else { "\n" };
        (at, format!("{before}{}{after}", headings.join("\n")))
    };
    groups.into_iter().map(spaced).collect()
}
