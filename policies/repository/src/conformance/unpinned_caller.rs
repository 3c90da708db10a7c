use a0kit_sdk::{Outcome, Repo, Rule};
use a0kit_templates::workflow::is_pinned;
use syntax::{paths, yaml};

use super::caller::{FOLDER, calls};

pub const RULE: Rule = Rule {
    id: "conformance/unpinned-caller",
    summary: "A caller workflow follows a branch or inherits secrets",
    explanation: "\
With `@main`, each change to the shared workflow runs in this repository at once and unreviewed. \
With `secrets: inherit`, it gets every secret of the repository and its organisation.

Pin a version tag or a commit, and pass the secrets by name. The rule holds for every job that \
calls a workflow of another repository.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["DEC-081"],
    bad: &[(
        ".github/workflows/plugin-e2e.yml",
        "jobs:\n  e2e:\n    uses: acme/a0kit/.github/workflows/plugin-e2e.yml@main\n",
    )],
    good: &[(
        ".github/workflows/plugin-e2e.yml",
        "jobs:\n  e2e:\n    uses: acme/a0kit/.github/workflows/plugin-e2e.yml@v0.1.0\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let files = repo
        .under(FOLDER)
        .iter()
        .filter(|entry| matches!(&*paths::extension(&entry.path), "yml" | "yaml"));
    for entry in files {
        let Ok(workflow) = yaml::load(repo, &entry.path) else {
            // GitHub runs no file that is not YAML. One that cannot be read here gets no verdict.
            repo.text(&entry.path)?;
            continue;
        };
        for call in calls(&workflow) {
            if !is_pinned(call.reference) {
                let message = "this job follows a branch, so a change there runs here unreviewed";
                repo.report(
                    workflow.finding(call.uses, message).help("pin a version tag or a commit"),
                );
            }
            if let Some(secrets) =
                call.job.get("secrets").filter(|node| node.as_str() == Some("inherit"))
            {
                let message = "this job hands every secret to a workflow of another repository";
                repo.report(
                    workflow
                        .finding(secrets, message)
                        .help("pass the secrets that it needs by name"),
                );
            }
        }
    }
    Ok(())
}
