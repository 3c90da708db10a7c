//! The rules, run natively against the facts that ship.

mod endpoints;
mod imports;
mod names;
mod network;
mod parsing;
mod stores;

use a0kit_sdk::Rule;
use a0kit_sdk::testing::{Fixture, assert_catalogue_on};

use crate::rules::{security, webui};

const ALL: [Rule; 10] = [
    webui::syntax::RULE,
    webui::unresolved_import::RULE,
    webui::unknown_endpoint::RULE,
    webui::unknown_store::RULE,
    webui::unknown_member::RULE,
    webui::unknown_name::RULE,
    webui::unknown_setting::RULE,
    webui::missing_await::RULE,
    webui::plain_http::RULE,
    security::unsafe_html::RULE,
];

const MAIN: &str = "webui/main.html";
const SETTINGS: &str = "webui/config.html";
/// A script that A0 loads by itself.
const SCRIPT: &str = "extensions/webui/initFw_end/a.js";

/// A plugin named `demo`, judged against an A0 that nobody has named.
fn unnamed() -> Fixture {
    let files =
        [("plugin.yaml", "name: demo"), ("webui/own.js", "export let own"), ("logo.png", "")];
    Fixture::new().facts(include_str!("../../../facts.tsv")).files(&files)
}

fn plugin() -> Fixture {
    unnamed().release("2.6")
}

/// What a rule makes of a plugin.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    /// One finding, at the rule's own level.
    Fires,
    /// One finding, lowered to a warning.
    Doubts,
    Quiet,
}

/// Holds that each text gets the verdict, on its own line, when it is the file at `path`.
#[track_caller]
fn assert_each(base: &Fixture, rule: &Rule, path: &str, verdict: Verdict, texts: &[&str]) {
    let mut wrong = Vec::new();
    for text in texts {
        let checked = base.clone().file(path, format!("\n{text}")).check(rule);
        let found = match &checked.findings[..] {
            _ if checked.outcome.is_err() => None,
            [] => Some(Verdict::Quiet),
            [_] if checked.places != [format!("{path}:2")] => None,
            [only] if only.lowered.is_some() => Some(Verdict::Doubts),
            [_] => Some(Verdict::Fires),
            _ => None,
        };
        wrong.extend((found != Some(verdict)).then(|| format!("{text}\n  {:?}", checked.findings)));
    }
    assert!(wrong.is_empty(), "{} is not {verdict:?} on:\n{}", rule.id, wrong.join("\n"));
}

/// The message and the help of the first finding.
fn advice(plugin: Fixture, rule: &Rule) -> String {
    let finding = plugin.check(rule).findings.remove(0);
    format!("{}; {}", finding.message, finding.help.unwrap_or_default())
}

#[test]
fn every_rule_has_a_manual_a_case_that_fires_and_a_near_miss() {
    assert_catalogue_on(&plugin(), &ALL);
}
