use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_templates::revision;
use syntax::yaml::{self, Document};

use super::SYNC;
use super::caller::{CALLERS, Caller, DEVKIT, DEVKIT_RELEASE, FOLDER, calls, meaning};
use crate::text::listed;

pub const RULE: Rule = Rule {
    id: "conformance/caller-drift",
    summary: "A caller workflow is missing or differs in meaning from its template",
    explanation: "\
`plugin-e2e.yml` and `devkit-sync.yml` in `.github/workflows/` only call shared workflows. A \
caller that lacks a permission or an input fails quietly, and one with an extra trigger may hand \
secrets to a stranger's pull request.

Triggers, permissions, jobs, inputs and secrets are compared; comments, descriptions, order, \
spelling and the pinned release are not. A caller from another revision of the template is held \
only to the workflow that it calls and to the triggers that callers have ever had. The devkit's \
callers are compared with the devkit's own, in full at v2.1.6.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-CI-004", "DEC-080"],
    bad: &[(".github/workflows/plugin-e2e.yml", CALLERS[0].template)],
    good: &[
        (".github/workflows/plugin-e2e.yml", CALLERS[0].template),
        (".github/workflows/devkit-sync.yml", CALLERS[1].template),
    ],
    check,
    ..Rule::STATIC
};

const TRIGGERS: [&str; 3] = ["on: pull_request", "on: workflow_dispatch", "on: schedule"];

fn check(repo: &Repo) -> Outcome {
    for caller in &CALLERS {
        let spellings = ["yml", "yaml"].map(|ending| format!("{FOLDER}{}.{ending}", caller.name));
        let fault = match spellings.iter().find(|path| repo.exists(path)) {
            None => {
                let finding = Finding::new(format!(
                    "the workflow `{}` is missing, so it never runs",
                    caller.name
                ));
                Some(finding.in_file(&spellings[0]).help(SYNC))
            }
            Some(path) => {
                yaml::load(repo, path).map_or_else(|fault| Some(*fault), |own| drift(caller, &own))
            }
        };
        fault.into_iter().for_each(|finding| repo.report(finding));
    }
    Ok(())
}

fn drift(caller: &Caller, workflow: &Document) -> Option<Finding> {
    let mut own = meaning(&workflow.root);
    let (mut expected, same_revision) = expected(caller, workflow);
    if !same_revision {
        let is_known = |statement: &str| {
            TRIGGERS.iter().any(|on| statement == *on || statement.starts_with(&format!("{on}:")))
        };
        own.retain(|statement, _| {
            statement.contains(": uses: ") || statement.starts_with("on: ") && !is_known(statement)
        });
        expected.retain(|statement| statement.contains(": uses: "));
    }
    // `conformance/unpinned-caller` reports inherited secrets.
    if own.keys().any(|statement| statement.ends_with(": secrets: inherit")) {
        own.retain(|statement, _| !statement.contains(": secrets: "));
        expected.retain(|statement| !statement.contains(": secrets: "));
    }
    let lacks: Vec<_> = expected.iter().filter(|statement| !own.contains_key(*statement)).collect();
    let adds: Vec<_> = own.keys().filter(|statement| !expected.contains(statement)).collect();
    let differences =
        [("adds", &adds), ("lacks", &lacks)].into_iter().filter(|(_, list)| !list.is_empty());
    let differences: Vec<_> =
        differences.map(|(verb, list)| format!("it {verb} {}", listed(list))).collect();
    let place = adds.first().map_or(0..0, |statement| own[*statement].clone());
    let message =
        format!("this caller does not do what its template does: {}", differences.join("; "));
    (!differences.is_empty()).then(|| Finding::new(message).span(&workflow.path, place).help(SYNC))
}

/// What the template of `workflow` means, and whether it is of the revision that we know.
fn expected(caller: &Caller, workflow: &Document) -> (Vec<String>, bool) {
    match calls(workflow).find(|call| call.workflow.starts_with(DEVKIT)) {
        Some(call) => {
            let is_other_release = call.reference != DEVKIT_RELEASE && call.is_pinned();
            (
                caller.devkit.iter().map(|&statement| statement.to_owned()).collect(),
                !is_other_release,
            )
        }
        None => {
            let template = yaml::parse(caller.template, yaml::Limits::default())
                .map(|root| meaning(&root))
                .unwrap_or_default();
            let same_revision =
                revision(&workflow.text).is_none_or(|own| Some(own) == revision(caller.template));
            (template.into_keys().collect(), same_revision)
        }
    }
}
