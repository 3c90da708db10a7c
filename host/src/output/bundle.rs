//! Bundles and their differences, for people.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::bundle::{Bundle, Change, Loaded, RuleChange};
use crate::check::VerdictChange;
use crate::report::Status;
use crate::rule::Grant;
use crate::util::escape::plain;

/// How many new findings a diff shows for one rule.
const FINDINGS_SHOWN: usize = 3;

pub(crate) fn inspect(Loaded { bundle, signature, signed_by, .. }: &Loaded) -> String {
    let manifest = &bundle.manifest;
    let contract: Vec<_> =
        manifest.contract.iter().map(|(name, it)| format!("{name}@{it}")).collect();
    let signed = match (signed_by, signature) {
        (Some(key), _) => format!("by {key}"),
        (None, Some(_)) => "yes, but no key was given to verify it".into(),
        (None, None) => "no".into(),
    };
    let releases = bundle.facts().map(|facts| facts.releases().join(", "));
    let mut out = format!("{}\n", bundle.title());
    for (name, value) in [
        ("about", manifest.description.replace('\n', " ")),
        ("digest", bundle.digest.to_string()),
        ("contract", contract.join(", ")),
        ("signed", signed),
        ("knows A0", releases.unwrap_or_default()),
    ] {
        if !value.is_empty() {
            let _ = writeln!(out, "  {name:9} {value}");
        }
    }
    for component in &manifest.components {
        let _ = writeln!(out, "\n{} ({}) {}", component.name, component.world, component.digest);
        if !component.grants.is_empty() {
            let _ = writeln!(out, "  asks for: {}", grants(&component.grants));
        }
        component.rules.iter().for_each(|rule| out += &format!("  {}\n", rule.id));
    }
    plain(&out)
}

/// As `--grant` takes them.
pub(crate) fn grants(grants: &BTreeSet<Grant>) -> String {
    grants.iter().map(Grant::to_string).collect::<Vec<_>>().join(",")
}

pub(crate) fn diff(
    old: &Bundle,
    new: &Bundle,
    rules: &[RuleChange],
    plugins: &[VerdictChange],
) -> String {
    let title = |bundle: &Bundle| format!("{} ({})", bundle.title(), bundle.digest.short());
    let mut out = format!("{} -> {}\n", title(old), title(new));
    if !plugins.is_empty() {
        out += "\nStatic verdicts\n";
        plugins.iter().for_each(|plugin| out += &verdict(plugin));
    }
    out += "\nRules\n";
    let mut rebuilt = Vec::new();
    for RuleChange { rule, change } in rules {
        out += &match change {
            Change::Added { levels } => {
                let levels: Vec<_> =
                    levels.iter().map(|(it, level)| format!("{level} in {it}")).collect();
                format!("  + {rule}: {}\n", levels.join(", "))
            }
            Change::Removed => format!("  - {rule}\n"),
            Change::Level { profile, from, to } => {
                format!("  ~ {rule}: {from} -> {to} in {profile}\n")
            }
            Change::Mandatory { to: true } => format!("  ~ {rule}: now mandatory\n"),
            Change::Mandatory { to: false } => format!("  ~ {rule}: no longer mandatory\n"),
            Change::Manual => format!("  ~ {rule}: its manual changed\n"),
            Change::Code => {
                rebuilt.push(rule.as_str());
                continue;
            }
        };
    }
    if !rebuilt.is_empty() {
        let _ = writeln!(out, "  ~ new code, which may judge differently: {}", rebuilt.join(", "));
    }
    if old.manifest.facts != new.manifest.facts {
        out += "  ~ the facts about A0 changed\n";
    } else if rules.is_empty() {
        out += "  no change\n";
    }
    let asked = &new.manifest.requested_grants() - &old.manifest.requested_grants();
    if !asked.is_empty() {
        let _ = writeln!(out, "  ! it now asks for: {}", grants(&asked));
    }
    plain(&out)
}

fn verdict(VerdictChange { path, from, to, rules }: &VerdictChange) -> String {
    let path = path.escape_debug();
    let mut out = match from == to {
        true => format!("  {path}: stays {to}\n"),
        false => format!("  {path}: {from} -> {to}\n"),
    };
    let status = |status: Option<Status>| status.map_or("not run".into(), |it| it.to_string());
    for change in rules {
        let to = status(change.to.as_ref().map(|result| result.status));
        let _ = writeln!(out, "    {}: {} -> {to}", change.rule, status(change.from));
        for finding in change.to.iter().flat_map(|result| &result.findings).take(FINDINGS_SHOWN) {
            let text = format!("{} {}", finding.place, finding.message);
            let _ = writeln!(out, "      - {}", text.trim().replace('\n', " "));
        }
    }
    out
}
