mod internals;
mod names;
mod selectors;

use std::ops::Range;

use a0kit_gherkin::{Step, Text};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use serde::Deserialize;

use self::names::Impurity;
use self::selectors::Topic;
use super::{FEATURE, SOUND};
use crate::features::{self, FeatureFile};

pub const RULE: Rule = Rule {
    id: "bdd/impure-step",
    summary: "A step, its table or its examples hold a selector, a store or an internal API",
    explanation: "\
A scenario that names `#send` or `$store.chats` describes the code, breaks with each refactoring \
and can pass while the user's experience is broken. Say what the user does and sees, and keep the \
selector in the step's definition.

The rule knows CSS and XPath selectors, Alpine's stores and directives, and the browser's and A0's \
APIs. It lets through URLs, colours, file names, and `#channel` in a step about posting or \
channels. A doc string may be honest content, so an API in one is only a warning, and only if it \
names no media type. What is said in a chat with the agent, such as the arguments of a tool, is \
content too, so the bundled steps for that are not judged.

Option `words`: more words to refuse. Option `allow`: phrases to let through.",
    levels: super::RECOMMENDED,
    enforces: &["REQ-SBE-003", "DEC-061"],
    bad: &[(FEATURE, "Feature: Sharing\n  Scenario: A link is copied\n    When I click #share\n")],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    words: Vec<String>,
    allow: Vec<String>,
}

fn check(repo: &Repo) -> Outcome {
    let options: Options = repo.options()?;
    for file in &features::any(repo)?.files {
        let (checker, feature) = (Checker { repo, file, options: &options }, &file.feature);
        let backgrounds = feature.rules.iter().flat_map(|rule| &rule.background);
        feature.background.iter().chain(backgrounds).for_each(|step| checker.step(step));
        for (_, scenario) in feature.all_scenarios() {
            scenario.steps.iter().for_each(|step| checker.step(step));
            for examples in &scenario.examples {
                let Some((names, rows)) = examples.table.split_first() else { continue };
                for (column, name) in names.cells.iter().enumerate() {
                    let placeholder = format!("<{}>", name.text);
                    let user =
                        scenario.steps.iter().find(|step| step.text.text.contains(&placeholder));
                    if user.is_some_and(is_about_chat) {
                        continue;
                    }
                    let topic = Topic::of(user.map_or("", |step| &step.text.text));
                    rows.iter().for_each(|row| checker.text(&row.cells[column], topic));
                }
            }
        }
    }
    Ok(())
}

/// Whether it is one of the bundled steps whose values are what the user, the model or a tool says.
fn is_about_chat(step: &Step) -> bool {
    const CHECKED: [&str; 4] = ["the tool's result", "the tool result", "the reply", "the prompt"];
    let words = step.text.text.split(['"', ':']).next().unwrap_or_default();
    let words = words.split(" '").next().unwrap_or_default().trim_end();
    let checked = words.strip_suffix(" contains").or(words.strip_suffix(" does not contain"));
    matches!(words, "I say" | "the user says" | "the model answers")
        || matches!(words, "the model calls" | "the model tries to call")
        || checked.is_some_and(|it| CHECKED.contains(&it))
}

struct Checker<'a> {
    repo: &'a Repo,
    file: &'a FeatureFile,
    options: &'a Options,
}

impl Checker<'_> {
    fn step(&self, step: &Step) {
        if is_about_chat(step) {
            return;
        }
        let topic = Topic::of(&step.text.text);
        let cells = step.table.iter().flat_map(|row| &row.cells);
        [&step.text].into_iter().chain(cells).for_each(|text| self.text(text, topic));
        if let Some(doc_string) = step.doc_string.as_ref().filter(|doc| doc.media_type.is_none())
            && let Some(impurity) =
                internals::find(&self.visible(&doc_string.span), &self.options.words)
        {
            let finding = self.finding(doc_string.span.start, impurity);
            self.repo.report(finding.lower("a doc string may be content that the user types"));
        }
    }

    fn text(&self, text: &Text, topic: Topic) {
        let visible = self.visible(&text.span);
        let found = internals::find(&visible, &self.options.words)
            .or_else(|| selectors::find(&visible, topic));
        if let Some(impurity) = found {
            self.repo.report(self.finding(text.span.start, impurity));
        }
    }

    /// The text with blanks in place of its URLs and of what is allowed.
    fn visible(&self, span: &Range<usize>) -> String {
        let blank = |text: &str| " ".repeat(text.len());
        let words = self.file.text[span.clone()].split_inclusive(char::is_whitespace);
        let text = words
            .map(|word| if word.contains("://") { blank(word) } else { word.to_owned() })
            .collect();
        self.options
            .allow
            .iter()
            .fold(text, |text: String, phrase| text.replace(phrase, &blank(phrase)))
    }

    fn finding(&self, offset: usize, (range, what): Impurity) -> Finding {
        let span = offset + range.start..offset + range.end;
        let message = format!(
            "`{}` is {what}, so this describes the code and not what a user sees",
            &self.file.text[span.clone()]
        );
        let help = "say it in the user's words, and move this into the step's definition";
        Finding::new(message).span(&self.file.path, span).help(help)
    }
}
