use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_templates::workflow::is_pinned;
use a0kit_templates::{OLD_HOME, devkit, revision};
use syntax::yaml::{self, Document};

use super::caller::{CALLERS, Call, Caller, FOLDER, Meaning, calls, meaning};
use crate::text::listed;

pub const RULE: Rule = Rule {
    id: "conformance/caller-drift",
    summary: "A caller workflow is missing or does not do what its template does",
    explanation: "\
`plugin-e2e.yml` and `devkit-sync.yml` in `.github/workflows/` only call shared workflows. A \
caller that lacks a permission or an input fails quietly, and one with an extra trigger may hand \
secrets to a stranger's pull request.

The caller must have every trigger, permission, job and secret of its template, and `a0kit sync` \
adds those that are missing. You may call any fork of a0kit, add inputs, secrets, jobs and \
permissions, and choose the branches and paths of a trigger. A changed value or a further trigger is a warning, unless a \
stranger can fire that trigger, as with `pull_request_target`.

A caller from another revision of the template is held only to the workflow that it calls and to \
its triggers. The devkit's callers are compared with the devkit's own, in full at v2.1.6.",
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

const WRITE_CALLER: &str =
    "run `a0kit sync`, or `a0kit init --from OWNER/REPO` with the repository that has a0kit";

/// The triggers that callers have ever had.
const TRIGGERS: [&str; 3] = ["pull_request", "workflow_dispatch", "schedule"];

/// With these, anybody can start a run that has the repository's secrets.
const STRANGERS_TRIGGERS: [&str; 8] = [
    "discussion",
    "discussion_comment",
    "fork",
    "issue_comment",
    "issues",
    "pull_request_target",
    "watch",
    "workflow_run",
];

fn check(repo: &Repo) -> Outcome {
    for caller in &CALLERS {
        let spellings = ["yml", "yaml"].map(|ending| format!("{FOLDER}{}.{ending}", caller.name));
        let fault = match spellings.iter().find(|path| repo.exists(path)) {
            None => {
                let finding = Finding::new(format!(
                    "the workflow `{}` is missing, so it never runs",
                    caller.name
                ));
                Some(finding.in_file(&spellings[0]).help(WRITE_CALLER))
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
    let is_dead =
        |it: &Call| it.workflow.strip_prefix(OLD_HOME).is_some_and(|it| it.starts_with('/'));
    if let Some(call) = calls(workflow).find(is_dead) {
        let message = "this job calls a repository that does not exist, so it never runs";
        return Some(workflow.finding(call.uses, message).help(WRITE_CALLER));
    }
    let mut own = meaning(&workflow.root);
    let Template { mut expected, is_known, is_devkits } = template(caller, workflow);
    if !is_known {
        expected.retain(|statement| is_call(statement));
    }
    // `conformance/unpinned-caller` reports inherited secrets.
    if own.keys().any(|statement| statement.ends_with(": secrets: inherit")) {
        own.retain(|statement, _| !statement.contains(": secrets: "));
        expected.retain(|statement| !statement.contains(": secrets: "));
    }
    // The merge guard needs more than the template grants.
    if own.keys().any(|statement| statement.contains(": with: merge-guard: "))
        && own.contains_key("permissions: contents: write")
    {
        expected.retain(|statement| statement != "permissions: contents: read");
    }
    // `a0kit sync` keeps what the author adds to a0kit's caller. The devkit's is a plain copy.
    let is_copy = is_devkits && is_known;
    let is_extra = |statement: &&String| match trigger(statement) {
        _ if is_copy => !expected.contains(statement),
        Some(name) if is_known => !expected.iter().any(|it| trigger(it) == Some(name)),
        Some(name) => !TRIGGERS.contains(&name),
        None => false,
    };
    let is_met = |statement: &String| match trigger(statement).filter(|_| !is_copy) {
        Some(name) => own.keys().any(|it| trigger(it) == Some(name)),
        None => own.contains_key(statement),
    };
    let adds: Vec<_> = own.keys().filter(is_extra).collect();
    let lacks: Vec<_> = expected.iter().filter(|statement| !is_met(statement)).collect();
    let differences =
        [("adds", &adds), ("lacks", &lacks)].into_iter().filter(|(_, list)| !list.is_empty());
    let differences: Vec<_> =
        differences.map(|(verb, list)| format!("it {verb} {}", listed(list))).collect();
    if differences.is_empty() {
        return None;
    }
    let place = adds.first().map_or(0..0, |statement| own[*statement].clone());
    let message =
        format!("this caller does not do what its template does: {}", differences.join("; "));
    let finding = Finding::new(message).span(&workflow.path, place);

    let is_open = |it: &&String| trigger(it).is_some_and(|name| STRANGERS_TRIGGERS.contains(&name));
    let is_absent = |statement: &&String| !has_other_value(&own, statement);
    Some(if is_devkits {
        finding.help("run `a0kit init`, which moves it to a0kit")
    } else if adds.iter().any(is_open) {
        finding
            .help("remove the trigger with which a stranger can start a run that has your secrets")
    } else if lacks.iter().any(is_absent) && revision(&workflow.text).is_some() {
        finding.help("run `a0kit sync`, which adds what is missing or says why it cannot")
    } else if lacks.iter().any(|it| is_absent(it) || is_call(it)) {
        finding.help("add that, or delete the file and run `a0kit sync`")
    } else {
        finding.help("undo the edit, or waive this rule").lower("you may have meant it")
    })
}

fn is_call(statement: &str) -> bool {
    statement.contains(": uses: ")
}

fn trigger(statement: &str) -> Option<&str> {
    statement.strip_prefix("on: ")?.split(": ").next()
}

/// Whether the caller has the key of a statement that it does not make.
fn has_other_value(own: &Meaning, statement: &str) -> bool {
    let key = statement.rsplit_once(": ").map_or(statement, |(key, _)| key);
    trigger(statement).is_none()
        && own.keys().any(|it| it == key || it.starts_with(&format!("{key}: ")))
}

struct Template {
    expected: Vec<String>,
    /// Whether the caller is of the revision that `expected` describes.
    is_known: bool,
    is_devkits: bool,
}

fn template(caller: &Caller, workflow: &Document) -> Template {
    if let Some(call) = calls(workflow).find(|call| call.workflow.starts_with(devkit::PROJECT)) {
        let expected = caller.devkit.iter().map(|&statement| statement.to_owned()).collect();
        let is_known = call.reference == devkit::RELEASE || !is_pinned(call.reference);
        return Template { expected, is_known, is_devkits: true };
    }
    let root = yaml::parse(caller.template, yaml::Limits::default());
    let expected = root.map(|root| meaning(&root)).unwrap_or_default().into_keys().collect();
    let is_known =
        revision(&workflow.text).is_none_or(|own| Some(own) == revision(caller.template));
    Template { expected, is_known, is_devkits: false }
}
