//! `a0kit.baseline.json`: the static findings that a repository accepts for now.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{PluginReport, RuleResult};
use crate::error::{Context, Result};
use crate::finding::Finding;
use crate::place::{Place, Source};
use crate::repo::Repo;
use crate::rule::Rule;
use crate::util::digest::Digest;
use crate::util::{files, json};

pub(crate) const FILE: &str = "a0kit.baseline.json";
const FORMAT: u32 = 1;

/// What a finding's `waived` says when the baseline holds it.
const REASON: &str = "accepted in a0kit.baseline.json";

/// The findings that `a0kit check --write-baseline` accepted. It holds none of the plugin's text.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Baseline {
    format: u32,
    findings: Vec<Entry>,
    #[serde(skip)]
    pub digest: Option<Digest>,
}

/// Accepts one finding, however many look alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
struct Entry {
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// Of the message and, unless the whole file is meant, the source line without its indentation.
    fingerprint: Digest,
    /// Of the lines around it. It only decides which of several equal findings is the old one.
    context: Digest,
}

impl Baseline {
    pub(crate) fn read(repo: &Repo) -> Result<Self> {
        const NEXT_STEP: &str =
            "restore it from Git, or delete it and run `a0kit check --write-baseline`";
        let Some(bytes) = repo.own_file(FILE, repo.limits().file_bytes)? else {
            return Ok(Self::default());
        };
        let digest = Some(Digest::of(&bytes));
        Ok(Self { digest, ..json::parse_stored(FILE, bytes, FORMAT, NEXT_STEP)? })
    }

    pub(crate) fn apply(&self, result: &mut RuleResult, repo: &Repo) {
        let mut unused: Vec<_> =
            self.findings.iter().filter(|entry| entry.rule == result.rule).collect();
        if unused.is_empty() {
            return;
        }
        let found = fingerprints(result, repo);
        for same_context in [true, false] {
            let findings = result.findings.iter_mut().zip(&found);
            for (finding, fingerprints) in findings.filter(|(finding, _)| finding.waived.is_none())
            {
                let accepts = |entry: &&Entry| {
                    entry.path == finding.place.path
                        && [fingerprints.of_line, fingerprints.of_file].contains(&entry.fingerprint)
                        && (entry.context == fingerprints.context || !same_context)
                };
                if let Some(index) = unused.iter().position(accepts) {
                    unused.swap_remove(index);
                    finding.waived = Some(REASON.into());
                }
            }
        }
    }

    /// An entry that accepts nothing would let a fixed fault come back.
    pub(crate) fn review(&self, report: &PluginReport) -> Option<Finding> {
        let judged = report
            .results
            .iter()
            .filter(|result| result.ran_to_its_end() && result.omitted.is_none());
        let stale = judged.filter(|result| {
            let used =
                result.findings.iter().filter(|it| it.waived.as_deref() == Some(REASON)).count();
            used < self.findings.iter().filter(|entry| entry.rule == result.rule).count()
        });
        let rules: Vec<_> = stale.map(|result| &*result.rule).collect();
        let message =
            format!("the baseline lists findings of `{}` that no longer occur", rules.join("`, `"));
        let warning = Finding::warning(message).at(Place::file(FILE));
        (!rules.is_empty()).then(|| {
            warning.help("once the check passes, `a0kit check --write-baseline` drops them")
        })
    }

    /// Accepts the findings in `report` that no waiver covers, and returns how many the file holds.
    /// The entries of a rule that did not run stay as they are.
    pub(crate) fn write(
        &self,
        repo: &Repo,
        rules: &[&Rule],
        report: &PluginReport,
    ) -> Result<usize> {
        let judged = || report.results.iter().filter(|result| result.ran_to_its_end());
        let mut findings = self.findings.clone();
        findings.retain(|entry| judged().all(|result| result.rule != entry.rule));
        let is_mandatory = |id: &str| rules.iter().any(|rule| rule.id == id && rule.is_mandatory());
        for result in judged().filter(|result| !is_mandatory(&result.rule)) {
            let found = result.findings.iter().zip(fingerprints(result, repo));
            let open = found
                .filter(|(finding, _)| finding.waived.as_deref().is_none_or(|why| why == REASON));
            findings.extend(open.map(|(Finding { place, .. }, fingerprints)| {
                // Rules point at a file's start when they mean all of it, whatever stands there.
                let at_start =
                    (place.line, place.column, place.end_column) == (Some(1), Some(1), None);
                Entry {
                    rule: result.rule.clone(),
                    path: place.path.clone(),
                    fingerprint: if at_start { fingerprints.of_file } else { fingerprints.of_line },
                    context: fingerprints.context,
                }
            }));
        }
        findings.sort();
        let baseline = Self { format: FORMAT, findings, digest: None };
        let text = serde_json::to_string_pretty(&baseline)
            .or_no_verdict(|| "cannot write the baseline")?;
        files::rewrite_text_in(repo.dir()?, FILE, &(text + "\n"))?;
        Ok(baseline.findings.len())
    }
}

/// What a finding is known by.
struct Fingerprints {
    of_line: Digest,
    of_file: Digest,
    context: Digest,
}

/// One for each finding. The files are read again, since an excerpt masks secrets, and a new
/// secret must not pass for an old one.
fn fingerprints(result: &RuleResult, repo: &Repo) -> Vec<Fingerprints> {
    let mut sources = BTreeMap::new();
    let fingerprints = result.findings.iter().map(|Finding { message, place, lowered, .. }| {
        let source = place.path.as_ref().filter(|_| place.line.is_some()).and_then(|path| {
            let read = || Some(Source::new(path, repo.read_text(path).ok()?));
            sources.entry(path).or_insert_with(read).as_ref()
        });
        let text = |line: Option<u32>| {
            let excerpt = source?.at(line.filter(|&line| line > 0)?, place.column?).excerpt?;
            Some(excerpt.text.trim().to_owned())
        };
        let line = |step| {
            text(place.line.and_then(|line| line.checked_add_signed(step))).unwrap_or_default()
        };
        let certainty = if lowered.is_some() { "unsure" } else { "sure" };
        let message = without_numbers(message);
        Fingerprints {
            of_line: Digest::of_parts([&*message, certainty, &line(0)]),
            of_file: Digest::of_parts([&*message, certainty]),
            context: Digest::of_parts([line(-1), line(1)]),
        }
    });
    fingerprints.collect()
}

/// The fault stays the same when "line 4" or "A0 2.6" in its message changes.
fn without_numbers(message: &str) -> String {
    static NUMBER: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new("(line|column|A0) [0-9][0-9.]*").ok());
    NUMBER.as_ref().map_or_else(|| message.into(), |it| it.replace_all(message, "$1").into())
}
