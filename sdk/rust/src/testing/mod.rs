//! Runs rules natively against files in memory, with no Wasm and no a0kit.

mod fixture;

pub use fixture::{Checked, Fixture, Needs};

use crate::{Rule, Stage};

/// Demands of each rule a valid id and a manual, and of each static one that it fires on its bad
/// example, with a remedy, and passes its good one.
#[track_caller]
pub fn assert_catalogue(rules: &[Rule]) {
    assert_catalogue_on(&Fixture::new(), rules);
}

/// [`assert_catalogue`] with every example laid over `base`.
#[track_caller]
pub fn assert_catalogue_on(base: &Fixture, rules: &[Rule]) {
    for rule in rules {
        let id = rule.id;
        assert!(id.split('/').count() == 2, "`{id}` is not `family/name`");
        assert!(!rule.summary.is_empty(), "{id} has no summary");
        assert!(!rule.explanation.is_empty(), "{id} has no explanation");
        assert!(!rule.bad.is_empty() && !rule.good.is_empty(), "{id} lacks an example");
        if rule.stage != Stage::Check {
            continue;
        }
        let bad = base.clone().files(rule.bad).check(rule);
        assert!(!bad.findings.is_empty(), "{id} does not fire on its bad example: {bad:?}");
        for finding in &bad.findings {
            assert!(finding.help.is_some(), "{id} gives no remedy: {finding:?}");
        }
        let good = base.clone().files(rule.good).check(rule);
        assert!(good.passed(), "{id} does not pass its good example: {good:?}");
    }
}
