//! The rules, run natively against the facts that ship.

mod bad_input;
mod dependencies;
mod environment;
mod extensions;
mod hooks;
mod imports;
mod layout;
mod levels;
mod loaders;
mod network;
mod open_handlers;
mod own_name;
mod prompts;
mod settings;
mod types;
mod unbuilt;

use a0kit_sdk::Rule;
use a0kit_sdk::testing::{Fixture, assert_catalogue_on};

use crate::rules::ALL;

type Files<'a> = &'a [(&'a str, &'a str)];

fn facts() -> Fixture {
    Fixture::new().facts(include_str!("../../../facts.tsv"))
}

/// A plugin named `demo`, judged against A0 2.6.
fn plugin(files: Files) -> Fixture {
    facts().release("2.6").file("plugin.yaml", "name: demo\n").files(files)
}

fn tool(code: &str) -> Fixture {
    plugin(&[("tools/t.py", code)])
}

fn rule(id: &str) -> &'static Rule {
    ALL.iter().find(|rule| rule.id == id).unwrap_or_else(|| unreachable!("no rule is named {id}"))
}

trait Judged {
    /// The rule's findings as `path:line`, each followed by `?` when it is lowered.
    fn places(&self, id: &str) -> Vec<String>;
    /// The message and the help of the rule's first finding.
    fn advice(&self, id: &str) -> String;
    /// The first and last release of each bound that the rule sets.
    fn bounds(&self, id: &str) -> Vec<String>;

    fn passes(&self, id: &str) -> bool {
        self.places(id).is_empty()
    }
}

impl Judged for Fixture {
    fn places(&self, id: &str) -> Vec<String> {
        let checked = self.check(rule(id));
        assert_eq!(checked.outcome, Ok(()), "{id} gave no verdict");
        let marks = checked.findings.iter().map(|it| if it.lowered.is_some() { "?" } else { "" });
        checked.places.iter().zip(marks).map(|(place, mark)| format!("{place}{mark}")).collect()
    }

    fn advice(&self, id: &str) -> String {
        let finding = self.check(rule(id)).findings.remove(0);
        format!("{}; {}", finding.message, finding.help.unwrap_or_default())
    }

    fn bounds(&self, id: &str) -> Vec<String> {
        let ends = |releases: &[String]| match releases {
            [] => "none".to_owned(),
            [first, ..] => format!("{first}..{}", releases[releases.len() - 1]),
        };
        self.check(rule(id)).needs.iter().map(|needs| ends(&needs.releases)).collect()
    }
}

#[test]
fn every_rule_has_a_manual_a_case_that_fires_and_a_near_miss() {
    let is_nested = |rule: &Rule| rule.bad.iter().any(|(path, _)| path.ends_with("/plugin.yaml"));
    let (nested, at_root): (Vec<_>, Vec<_>) = ALL.iter().copied().partition(is_nested);
    assert_catalogue_on(&facts(), &nested);
    assert_catalogue_on(&plugin(&[]), &at_root);
}

#[test]
fn fuzz() {
    fuzzing::static_rules(|| plugin(&[]), ALL);
}
