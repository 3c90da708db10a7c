use std::collections::BTreeSet;

use a0kit_sdk::live::AFTER_SCENARIOS;
use a0kit_sdk::live::behaviour::{self, UnboundStep};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, skip};

use super::snippet::{Language, Snippet};
use super::{FEATURE, GREETING, PAGES_ON_DEMAND, SOUND, finding, suggestion};

pub const RULE: Rule = Rule {
    id: "behaviour/undefined-step",
    summary: "A step has no definition, or two",
    explanation: "\
A scenario runs only if each of its steps matches exactly one definition. The plugin's own, in \
`tests/e2e/steps/`, hide those of a bundle; `a0kit steps` lists the ones in Wasm. The keyword plays \
no part in matching. Steps of a skipped scenario need no definition.

a0kit does not wait for A0 to find this out. The run ends at once, unless you pass `--keep-going`.",
    enforces: &["REQ-BEH-001"],
    bad: &[
        (FEATURE, "Feature: Greeting\n  Scenario: The user is greeted\n    Then I feel welcome\n"),
        GREETING,
    ],
    good: SOUND,
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_SCENARIOS, PAGES_ON_DEMAND, ("judges-steps", "true")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    if behaviour::scenarios().is_empty() {
        return skip("there is no scenario");
    }
    // Its steps would all look undefined. A run must still fail if the other rule is off.
    let broken =
        behaviour::load_faults().into_iter().find(|it| it.at.path.starts_with("tests/e2e/steps/"));
    let mut unbound = behaviour::unbound_steps();
    if let Some((fault, step)) = broken.zip(unbound.first()) {
        let message = format!("steps have no definition while `{}` does not load", fault.at.path);
        repo.report(finding(&step.at, message).help("fix that file first"));
        return Ok(());
    }
    let mut seen = BTreeSet::new();
    unbound.retain(|step| seen.insert(Snippet::of(&step.text).pattern));
    let (patterns, language) = (behaviour::step_patterns(), Language::of(repo));
    for UnboundStep { at, keyword, text, matches } in unbound {
        if !matches.is_empty() {
            let listed: String = matches
                .iter()
                .map(|(pattern, source)| format!("\n`{pattern}` in {source}"))
                .collect();
            let message = format!("the step `{text}` has {} definitions{listed}", matches.len());
            repo.report(finding(&at, message).help("remove one, or make the patterns differ"));
            continue;
        }
        let snippet = Snippet::of(&text);
        let nearest = suggestion::closest(&snippet.pattern, &patterns);
        let lead = nearest.map_or("use one of `a0kit steps`, or".into(), |it| {
            format!("did you mean `{it}`? If not,")
        });
        let help = format!(
            "{lead} define it in `tests/e2e/steps/`:\n{}",
            snippet.code(language, &keyword)
        );
        repo.report(finding(&at, format!("the step `{text}` has no definition")).help(help));
    }
    Ok(())
}
