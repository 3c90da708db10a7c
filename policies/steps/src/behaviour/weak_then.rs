use a0kit_gherkin::StepKind;
use a0kit_sdk::live::AFTER_SCENARIOS;
use a0kit_sdk::live::behaviour::{self, Ending, Location};
use a0kit_sdk::{Level, Levels, Outcome, Repo, Rule, Stage, skip};

use super::{FEATURE, GREETING, PAGES_ON_DEMAND, SOUND, finding};

pub const RULE: Rule = Rule {
    id: "behaviour/weak-then",
    summary: "No `Then` of a scenario fails without the plugin",
    explanation: "\
Without the plugin, a scenario often fails at a `When`, because the button to press is gone. That \
shows that the button is the plugin's, but not that it works. So a0kit goes on with the later steps, \
and one `Then` must fail too. If none does, the scenario would also pass with a button that does \
nothing.

To show that something goes away, first assert with a `Then` that it is there.",
    levels: Levels::all(Level::Warn),
    bad: &[
        (
            FEATURE,
            "Feature: Greeting\n  Scenario: The user is greeted\n    When I click on \"Hello\"\n    Then I do not see \"Error\"\n",
        ),
        GREETING,
    ],
    good: SOUND,
    stage: Stage::VerifyUninstalled,
    attributes: &[AFTER_SCENARIOS, PAGES_ON_DEMAND, ("judges-outcomes", "true")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let mut passed = behaviour::scenarios();
    passed.retain(|scenario| scenario.with_plugin == Ending::Passed);
    if passed.is_empty() {
        return skip("no scenario passed with the plugin");
    }
    for scenario in passed {
        let Some(Ending::Failed(fault)) = &scenario.without_plugin else { continue };
        if matches!(kind_of_step(repo, &fault.at), Some(StepKind::Context | StepKind::Action)) {
            let message = format!(
                "no `Then` of the scenario \"{}\" fails without the plugin, so it may check nothing \
                 that the plugin does\nit first fails at `{}`",
                scenario.name, fault.step
            );
            let help = "add a `Then` that asserts something which only the plugin does";
            repo.report(finding(&scenario.at, message).help(help));
        }
    }
    Ok(())
}

/// None for a script such as `behaviour.mjs`, and for a place that is no step.
fn kind_of_step(repo: &Repo, at: &Location) -> Option<StepKind> {
    let document = a0kit_gherkin::parse(&repo.text(&at.path).ok()?).ok()?;
    let mut steps = document.pickles().into_iter().flat_map(|pickle| pickle.steps);
    steps.find(|step| step.line == at.line).map(|step| step.kind)
}
