//! The rule list and the manuals. The reference in the docs is the Markdown of both.

use std::fmt::Write;

use anstyle::Style;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::check::Selected;
use crate::rule::{Profile, Rule};
use crate::util::choice::choice;
use crate::util::escape::{fence, plain};

const BOLD: Style = Style::new().bold();

choice! {
    #[derive(Default)]
    Format {
        #[default]
        Human,
        Json,
        Markdown,
    }
}

pub(crate) fn list(rules: &[Selected], format: Format) -> String {
    let width = rules.iter().map(|selected| selected.rule().id.len()).max().unwrap_or(0);
    let mut out = String::new();
    match format {
        Format::Json => out = format!("{:#}\n", json!({ "format": 1, "rules": entries(rules) })),
        Format::Human => rules.iter().for_each(|selected| {
            let Rule { id, summary, .. } = selected.rule();
            let _ =
                writeln!(out, "{BOLD}{id:width$}{BOLD:#}  {:5}  {}", selected.level, line(summary));
        }),
        Format::Markdown => {
            out += "| Rule | Fires when | plugin | hub | devkit | strict |\n|---|---|---|---|---|---|\n";
            for rule in rules.iter().map(Selected::rule) {
                let levels: Vec<_> =
                    profiles().map(|profile| rule.level(profile).to_string()).collect();
                let (id, anchor) = (&rule.id, rule.id.replace('/', ""));
                let summary = line(&rule.summary).replace('|', "\\|");
                let _ =
                    writeln!(out, "| [`{id}`](#{anchor}) | {summary} | {} |", levels.join(" | "));
            }
            out += &format!("\n{}", explain(rules, format));
        }
    }
    out
}

pub(crate) fn explain(rules: &[Selected], format: Format) -> String {
    let manuals = rules.iter().map(|selected| match format {
        Format::Markdown => markdown(selected.rule()),
        _ => human(selected),
    });
    match format {
        Format::Json => list(rules, format),
        _ => manuals.collect::<Vec<_>>().join("\n"),
    }
}

fn entries(rules: &[Selected]) -> Vec<Value> {
    let entry = |selected: &Selected| {
        let rule = selected.rule();
        let levels = profiles().map(|profile| (profile.to_string(), json!(rule.level(profile))));
        let files = |files: &[(String, String)]| Value::from_iter(files.iter().cloned());
        json!({
            "id": rule.id,
            "summary": rule.summary,
            "level": selected.level,
            "levels": Value::from_iter(levels),
            "stage": rule.stage,
            "mandatory": rule.is_mandatory(),
            "enforces": rule.enforces,
            "explanation": rule.explanation,
            "bad_example": files(&rule.bad_example),
            "good_example": files(&rule.good_example),
            "bundle": selected.member.bundle().manifest.name,
            "component": selected.member.component().digest,
        })
    };
    rules.iter().map(entry).collect()
}

fn human(selected: &Selected) -> String {
    let rule = selected.rule();
    let mut out = format!("{BOLD}{}{BOLD:#}: {}\n\n", rule.id, line(&rule.summary));
    let _ = writeln!(out, "{}\n", plain(rule.explanation.trim()));
    for (title, files) in examples(rule) {
        let _ = writeln!(out, "{BOLD}{title}{BOLD:#}");
        for (path, text) in files {
            let _ = writeln!(out, "  {}:", line(path));
            plain(text).lines().for_each(|line| out += &format!("    | {line}\n"));
        }
        out.push('\n');
    }
    let origin = format!(
        "{}, component {}",
        selected.member.bundle().title(),
        selected.member.component().name
    );
    for (name, value) in facts(rule).into_iter().chain([("Bundle", origin)]) {
        let _ = writeln!(out, "{BOLD}{name:9}{BOLD:#} {value}");
    }
    out
}

fn markdown(rule: &Rule) -> String {
    let mut out = format!("## {}\n\n{}.\n\n", rule.id, line(&rule.summary).trim_end_matches('.'));
    let _ = writeln!(out, "{}\n", plain(rule.explanation.trim()));
    facts(rule).iter().for_each(|(name, value)| out += &format!("- {name}: {value}\n"));
    for (title, files) in examples(rule) {
        let _ = writeln!(out, "\n**{title}**");
        for (path, text) in files {
            let fence = fence(text);
            let _ =
                writeln!(out, "\n`{}`\n\n{fence}\n{}\n{fence}", line(path), plain(text.trim_end()));
        }
    }
    out
}

fn facts(rule: &Rule) -> Vec<(&'static str, String)> {
    let levels: Vec<_> = profiles().map(|it| format!("{} in `{it}`", rule.level(it))).collect();
    let mandatory = if rule.is_mandatory() { "; it cannot be waived or lowered" } else { "" };
    let facts = [
        ("Level", levels.join(", ") + mandatory),
        ("Stage", rule.stage.clone()),
        ("Enforces", line(&rule.enforces.join(", "))),
    ];
    facts.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

fn examples(rule: &Rule) -> impl Iterator<Item = (&'static str, &Vec<(String, String)>)> {
    let examples = [("Fires on", &rule.bad_example), ("Passes on", &rule.good_example)];
    examples.into_iter().filter(|(_, files)| !files.is_empty())
}

fn profiles() -> impl Iterator<Item = Profile> {
    Profile::VARIANTS.iter().copied()
}

fn line(text: &str) -> String {
    plain(&text.replace('\n', " "))
}
