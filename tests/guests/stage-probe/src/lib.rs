//! A third party's live rules, which warn of when they ran and what they were given.

use a0kit_sdk::live::{AFTER_SCENARIOS, behaviour, lifecycle};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage};

const RULE: Rule =
    Rule { summary: "A rule for tests", stage: Stage::VerifyInstalled, ..Rule::STATIC };

a0kit_sdk::export_policy!(&[
    Rule { id: "acme/scenarios", attributes: &[AFTER_SCENARIOS], check: scenarios, ..RULE },
    Rule {
        id: "acme/stage",
        attributes: &[("also-in", "install, uninstall")],
        check: stage,
        ..RULE
    },
]);

fn scenarios(repo: &Repo) -> Outcome {
    for run in behaviour::scenarios() {
        tell(repo, format!("{}: {:?}", run.name, run.with_plugin));
    }
    Ok(())
}

fn stage(repo: &Repo) -> Outcome {
    tell(repo, lifecycle::stage());
    Ok(())
}

fn tell(repo: &Repo, message: String) {
    repo.report(Finding::new(message).lower("it only tells"));
}
