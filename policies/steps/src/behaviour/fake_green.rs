use a0kit_sdk::live::AFTER_SCENARIOS;
use a0kit_sdk::live::behaviour::{self, Ending};
use a0kit_sdk::{Outcome, Repo, Rule, Stage, Stop, skip};

use super::{FEATURE, GREETING, PAGES_ON_DEMAND, SOUND, finding};

pub const RULE: Rule = Rule {
    id: "behaviour/fake-green",
    summary: "A scenario passes without the plugin",
    explanation: "\
A scenario that passes whether or not the plugin is there proves nothing about it. So after the \
uninstall, each scenario that passed runs again, and must fail in one of its own steps. A skip does \
not count, nor does a hook that fails, nor a bundled step that only sets the scene. Trouble with the browser, the login or A0 gives no verdict.

To show that something is absent, as when the plugin is disabled, first show that it was there.",
    enforces: &["REQ-BEH-002", "DEC-066", "DEC-070"],
    bad: &[
        (FEATURE, "Feature: Greeting\n  Scenario: The user is greeted\n    Then I do not see \"Error\"\n"),
        GREETING,
    ],
    good: SOUND,
    stage: Stage::VerifyUninstalled,
    attributes: &[AFTER_SCENARIOS, PAGES_ON_DEMAND],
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
        let name = &scenario.name;
        let how = match scenario.without_plugin {
            Some(Ending::Failed(fault)) if !fault.step.is_empty() => continue,
            Some(Ending::Failed(fault)) => {
                format!("reaches none of its steps without the plugin\n{}", fault.message)
            }
            Some(Ending::Passed) => "passes without the plugin".into(),
            Some(Ending::Skipped(why)) => format!("skips itself without the plugin\n{why}"),
            Some(Ending::Unrunnable) | None => {
                return Err(Stop::Other(format!("\"{name}\" was not run again")));
            }
        };
        let finding = finding(&scenario.at, format!("the scenario \"{name}\" {how}"));
        repo.report(
            finding.help("give it a step that asserts something which only the plugin does"),
        );
    }
    Ok(())
}
