use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::features;

pub const RULE: Rule = Rule {
    id: "bdd/too-many-features",
    summary: "There are more than ten feature files",
    explanation: "\
A reviewer goes through a plugin's behaviour feature by feature, and more than ten no longer give \
an overview. Merge those that belong together; `Rule:` groups scenarios inside a feature.",
    levels: super::STANDARD_ONLY,
    enforces: &["REQ-SBE-004", "DEC-061"],
    bad: TOO_MANY,
    good: TOO_MANY.split_at(MAX_FEATURES).0,
    check,
    ..Rule::STATIC
};

const MAX_FEATURES: usize = 10;

const TOO_MANY: &[(&str, &str)] = &[
    ("tests/e2e/features/01.feature", "Feature: One\n"),
    ("tests/e2e/features/02.feature", "Feature: Two\n"),
    ("tests/e2e/features/03.feature", "Feature: Three\n"),
    ("tests/e2e/features/04.feature", "Feature: Four\n"),
    ("tests/e2e/features/05.feature", "Feature: Five\n"),
    ("tests/e2e/features/06.feature", "Feature: Six\n"),
    ("tests/e2e/features/07.feature", "Feature: Seven\n"),
    ("tests/e2e/features/08.feature", "Feature: Eight\n"),
    ("tests/e2e/features/09.feature", "Feature: Nine\n"),
    ("tests/e2e/features/10.feature", "Feature: Ten\n"),
    ("tests/e2e/features/11.feature", "Feature: Eleven\n"),
];

fn check(repo: &Repo) -> Outcome {
    let paths: Vec<_> = features::paths(repo).collect();
    if let Some(&surplus) = paths.get(MAX_FEATURES) {
        let message = format!(
            "there are {} features, and more than {MAX_FEATURES} give no overview",
            paths.len()
        );
        repo.report(
            Finding::new(message).at(surplus, 1, 1).help("merge those that belong together"),
        );
    }
    Ok(())
}
