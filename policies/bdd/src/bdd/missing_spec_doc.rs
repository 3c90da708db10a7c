use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::through_link;

use crate::behaviours::{SPEC, TRACE};

pub const RULE: Rule = Rule {
    id: "bdd/missing-spec-doc",
    summary: "One of the four `docs/spec/` documents is missing or empty",
    explanation: "\
Scenarios are judged against what the plugin is meant to do, so that must be written down:

- `behaviour-spec.md` defines the behaviours, each with an id such as `BEH-1`.
- `implementation-plan.md` says how the plugin is built.
- `e2e.feature.md` gives the scenarios that cover each behaviour.
- `e2e-steps-spec.md` says how the steps reach the plugin.",
    levels: super::STANDARD_ONLY,
    enforces: &["REQ-SBE-001", "REQ-SBE-002", "DEC-060"],
    bad: GOOD.split_at(3).0,
    good: GOOD,
    check,
    ..Rule::STATIC
};

const PLAN: &str = "docs/spec/implementation-plan.md";
const STEPS: &str = "docs/spec/e2e-steps-spec.md";

const GOOD: &[(&str, &str)] = &[
    (SPEC, "### BEH-1: A link is copied\n"),
    (PLAN, "One web UI extension adds the button.\n"),
    (TRACE, "Scenario: A link is copied  # BEH-1\n"),
    (STEPS, "The steps click the button and read the clipboard.\n"),
];

const SUBJECTS: [(&str, &str); 4] = [
    (SPEC, "what the plugin does"),
    (PLAN, "how the plugin is built"),
    (TRACE, "which scenarios cover each behaviour"),
    (STEPS, "how the steps reach the plugin"),
];

fn check(repo: &Repo) -> Outcome {
    for (path, subject) in SUBJECTS {
        let lacking = |state: &str| {
            let finding =
                Finding::new(format!("`{path}` is {state}, so nothing records {subject}"));
            finding
                .in_file(path)
                .help("write it; `a0kit explain bdd/missing-spec-doc` says what goes in")
        };
        match repo.text_lossy(&through_link(repo, path)) {
            Ok(text) if text.trim().is_empty() => repo.report(lacking("empty")),
            Ok(_) => {}
            Err(_) if !repo.exists(path) => repo.report(lacking("missing")),
            Err(error) => repo.report(Finding::unreadable(path, &error)),
        }
    }
    Ok(())
}
