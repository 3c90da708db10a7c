//! What a change of bundle would do to a repository's static verdict.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::Checker;
use crate::bundle::{Catalogue, Loaded};
use crate::error::Result;
use crate::repo::Repo;
use crate::report::{PluginReport, RuleResult, Status, Verdict, masked};

#[derive(Debug, Serialize)]
pub(crate) struct VerdictChange {
    pub path: String,
    pub from: Verdict,
    pub to: Verdict,
    /// The rules whose status or findings differ.
    pub rules: Vec<ResultChange>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ResultChange {
    pub rule: String,
    /// None when the rule did not run.
    pub from: Option<Status>,
    /// With the findings that it would have.
    pub to: Option<RuleResult>,
}

impl Checker {
    /// Judges the repository with each bundle alone, under its own levels and waivers.
    pub(crate) async fn compare(
        &self,
        path: &Path,
        old: &Loaded,
        new: &Loaded,
    ) -> Result<VerdictChange> {
        let (before, after) =
            (self.judge_with(path, old).await?, self.judge_with(path, new).await?);
        let mut pairs = BTreeMap::<String, [Option<RuleResult>; 2]>::new();
        for (side, results) in [before.results, after.results].into_iter().enumerate() {
            for result in results {
                let pair = pairs.entry(result.rule.clone()).or_default();
                pair[side] = Some(result);
            }
        }
        let changed = pairs.into_iter().filter(|(_, [from, to])| gist(from) != gist(to));
        let rules = changed.map(|(rule, [from, to])| ResultChange {
            rule,
            from: from.map(|it| it.status),
            to,
        });
        Ok(VerdictChange {
            path: after.path,
            from: before.verdict,
            to: after.verdict,
            rules: rules.collect(),
        })
    }

    async fn judge_with(&self, path: &Path, loaded: &Loaded) -> Result<PluginReport> {
        let subject =
            self.prepare(Repo::open(path)?, Catalogue::new(vec![loaded.clone()], None)?).await?;
        let mut report = subject.report();
        self.run_static(&subject, &mut report).await?;
        subject.conclude(&mut report);
        masked(&report)
    }
}

/// A rule that did not run and one that found nothing are the same to an author.
fn gist(result: &Option<RuleResult>) -> Option<(Status, usize)> {
    let result = result.as_ref().filter(|result| result.status > Status::Skipped)?;
    Some((result.status, result.findings.len()))
}
