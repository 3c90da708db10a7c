//! The `waivers` of a repository: which findings each covers, and which are no longer needed.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{PluginReport, RuleResult, Status};
use crate::error::{Context, Error, Help, Result};
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::{Repo, Waiver};
use crate::rule::{self, Level, Profile, Rule};
use crate::util::glob::{PathGlob, Wildcards};

/// What a run could have found, which tells an unused waiver from one whose rule did not run.
pub(crate) struct Coverage<'a> {
    /// Those that are off too.
    pub rules: Vec<&'a Rule>,
    pub profile: Profile,
    pub runs_every_case: bool,
}

pub(crate) struct Waivers {
    entries: Vec<Entry>,
    /// False under `--bundle`, when a waiver may well speak of rules that are not loaded.
    knows_every_rule: bool,
}

struct Entry {
    waiver: Waiver,
    /// None for the whole repository.
    scope: Option<PathGlob>,
    expired: bool,
}

impl Waivers {
    pub(crate) fn new(repo: &Repo, knows_every_rule: bool) -> Result<Self> {
        let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
        let entries = repo.config().waivers.iter().enumerate().map(|(index, waiver)| {
            let scope = waiver.path.as_deref().map(scope).transpose();
            Ok(Entry {
                scope: scope.map_err(|error| error.at(locate(repo, index, "path")))?,
                expired: waiver.expires.is_some_and(|last_day| last_day < today),
                waiver: waiver.clone(),
            })
        });
        Ok(Self { entries: entries.collect::<Result<_>>()?, knows_every_rule })
    }

    pub(crate) fn apply(&self, result: &mut RuleResult) {
        let named = self.entries.iter().filter(|it| rule::names(&it.waiver.rule, &result.rule));
        for entry in named.filter(|entry| !entry.expired) {
            for finding in result.findings.iter_mut().filter(|finding| entry.covers(finding)) {
                finding.waived.get_or_insert_with(|| entry.waiver.reason.trim().into());
            }
            // Nobody knows where the findings past the limit are.
            if let (None, Some(omitted)) = (&entry.scope, &mut result.omitted) {
                omitted.level = Level::Off;
            }
        }
    }

    /// The positions of those that no longer hold.
    pub(crate) fn expired(&self) -> Vec<usize> {
        (0..self.entries.len()).filter(|&index| self.entries[index].expired).collect()
    }

    /// A warning for each waiver that does not do what it says.
    pub(crate) fn review(
        &self,
        repo: &Repo,
        coverage: &Coverage,
        report: &PluginReport,
    ) -> Vec<Finding> {
        let warnings = self.entries.iter().enumerate().filter_map(|(index, entry)| {
            let (key, warning) = self.fault(entry, coverage, report)?;
            Some(warning.at(locate(repo, index, key)))
        });
        warnings.collect()
    }

    /// The warning, and the key that it points at.
    fn fault(
        &self,
        entry: &Entry,
        coverage: &Coverage,
        report: &PluginReport,
    ) -> Option<(&str, Finding)> {
        let Waiver { rule: name, expires, .. } = &entry.waiver;
        let named: Vec<_> =
            coverage.rules.iter().copied().filter(|rule| rule.is_named_by(name)).collect();
        let results = || report.results.iter().filter(|result| rule::names(name, &result.rule));
        let is_used_on = |result: &RuleResult| {
            result.omitted.is_some() || result.findings.iter().any(|finding| entry.covers(finding))
        };
        // A family's waiver is only at fault once its mandatory member fires.
        let is_meant = |rule: &Rule| {
            named.len() == 1 || results().any(|it| it.rule == rule.id && is_used_on(it))
        };

        if named.is_empty() {
            let warning = Finding::warning(format!(
                "the waiver for `{name}` matches no rule and no family of rules"
            ));
            let help = rule::suggest(name, coverage.rules.iter().copied());
            return self.knows_every_rule.then(|| ("rule", warning.help(help)));
        }
        if let Some(Rule { id, .. }) =
            named.iter().find(|rule| rule.is_mandatory() && is_meant(rule))
        {
            let warning = Finding::warning(format!(
                "`{id}` is mandatory, so this waiver does not apply to it"
            ));
            return Some(("rule", warning.help("fix its findings, and remove the waiver")));
        }
        if let Some(last_day) = expires.filter(|_| entry.expired) {
            let warning =
                Finding::warning(format!("the waiver for `{name}` expired on {last_day}"));
            return Some((
                "expires",
                warning.help("fix its findings and remove it, or give it a later date"),
            ));
        }
        let had_its_chance = |rule: &&Rule| {
            let mut own = results().filter(|result| result.rule == rule.id).peekable();
            match own.peek() {
                None => rule.level(coverage.profile) == Level::Off,
                Some(_) => {
                    (rule.is_static() || coverage.runs_every_case)
                        && own.all(RuleResult::ran_to_its_end)
                }
            }
        };
        let unused = results().any(|it| it.status != Status::Skipped)
            && named.iter().all(had_its_chance)
            && !results().any(is_used_on);
        let warning =
            Finding::warning(format!("the waiver for `{name}` is unused: it covers no finding"));
        unused.then(|| ("rule", warning.help("remove it, or correct its `path`")))
    }
}

impl Entry {
    fn covers(&self, finding: &Finding) -> bool {
        let Some(scope) = &self.scope else { return true };
        finding.place.path.as_deref().is_some_and(|path| scope.covers(path))
    }
}

fn scope(path: &str) -> Result<PathGlob> {
    const NEXT_STEP: &str =
        "give a file, a folder or a glob such as `webui/**/*.js`, or leave `path` out";
    let parts: Vec<_> =
        path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if path.trim().is_empty() || parts.contains(&"..") {
        return Err(Error::usage(format!(
            "a waiver's `path` matches no file in the repository: `{path}`"
        ))
        .help(NEXT_STEP));
    }
    let root = if path.starts_with('/') { "/" } else { "" };
    PathGlob::new(&format!("{root}{}", parts.join("/")), Wildcards::WithinName)
        .or_usage(|| "a waiver's `path` is wrong")
        .help(NEXT_STEP)
}

fn locate(repo: &Repo, index: usize, key: &str) -> Place {
    repo.settings.locate(&["waivers", &index.to_string(), key])
}
