use a0kit_sdk::live::behaviour::{self, Ending, Fault};
use a0kit_sdk::live::{AFTER_SCENARIOS, USES_AGENT};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage, skip};

use super::{FEATURE, GREETING, PAGES_ON_DEMAND, SOUND, finding};

pub const RULE: Rule = Rule {
    id: "behaviour/scenario",
    summary: "A scenario fails, or `behaviour.mjs` throws",
    explanation: "\
Each scenario of `tests/e2e/features/` runs in the A0 that has the plugin installed, on a fresh, \
logged-in page if one of its steps needs that. So does `tests/e2e/behaviour.mjs`, or in its place each `tests/e2e/specs/*.mjs`. \
A feature or a step file that does not load fails too.

So do the words `probe disabled` in what the page, the steps or A0 log meanwhile: the scenarios \
then talked to a test seam that was switched off. Switch it on with `e2e_pod_env`.

When the browser or A0 breaks, the run has no verdict and the scenario is not blamed.",
    enforces: &["REQ-BEH-001", "REQ-BEH-002", "REQ-SBE-004", "DEC-057"],
    bad: &[
        (
            FEATURE,
            "Feature: Greeting\n  Scenario: The user is greeted\n    Then I see \"Good day\"\n",
        ),
        GREETING,
    ],
    good: SOUND,
    stage: Stage::VerifyInstalled,
    attributes: &[AFTER_SCENARIOS, PAGES_ON_DEMAND, USES_AGENT],
    check,
    ..Rule::STATIC
};

const PROBE_DISABLED: &str = "probe disabled";

fn check(repo: &Repo) -> Outcome {
    for Fault { at, message, .. } in behaviour::load_faults() {
        let message = format!("`{}` does not load, so its part is not proved\n{message}", at.path);
        repo.report(finding(&at, message).help("fix the file"));
    }
    let scenarios = behaviour::scenarios();
    let mut failures = Vec::new();
    for scenario in &scenarios {
        if let Ending::Failed(Fault { at, message, .. }) = &scenario.with_plugin {
            let finding =
                finding(at, format!("the scenario \"{}\" fails\n{message}", scenario.name));
            failures.push(finding.help(format!(
                "`report.html` shows what led to it; run it alone with `--scenario {}:{}`",
                scenario.at.path, scenario.at.line
            )));
        }
    }
    offline::report(repo, failures)?;
    if !scenarios.iter().any(|it| matches!(it.with_plugin, Ending::Passed | Ending::Failed(_))) {
        return skip(if scenarios.is_empty() {
            "there is no scenario"
        } else {
            "no scenario ran to its end"
        });
    }
    for (path, log) in behaviour::logs() {
        // The console's headings are the names of scenarios.
        let mut lines = log.lines().filter(|line| !line.starts_with("== "));
        if let Some(line) = lines.find(|line| line.to_lowercase().contains(PROBE_DISABLED)) {
            let message = format!(
                "the scenarios ran against a test seam that is off\n`{path}` has: {}",
                line.trim()
            );
            repo.report(Finding::new(message).help("set the seam's variable under `e2e_pod_env`"));
        }
    }
    Ok(())
}
