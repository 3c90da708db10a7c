//! Findings, broken rules and errors in one shape, so that every format tells of all three.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use super::summary::count;
use crate::error::Error;
use crate::finding::Finding;
use crate::place::Place;
use crate::report::{PluginReport, RuleResult, Status};
use crate::rule::Level;
use crate::util::escape::inline;

/// Its text is as the report has it: each format escapes it.
pub(super) struct Problem {
    /// `Error` when something broke that is not the plugin.
    pub status: Status,
    pub rule: Option<String>,
    /// One line.
    pub title: String,
    /// The rest of a long message, a log or a panic.
    pub detail: Option<String>,
    /// As seen from the working folder, unless it is in the container.
    pub place: Place,
    pub in_container: bool,
    pub cases: Vec<String>,
    pub help: Option<String>,
    pub waived: Option<String>,
    lowered: Option<String>,
    fixable: bool,
    /// Other rules that broke in the same way.
    broke_too: Vec<String>,
}

impl Problem {
    fn new(status: Status, message: &str) -> Self {
        let (title, detail) = match message.trim().split_once('\n') {
            Some((title, detail)) => (title.trim_end(), Some(detail.to_owned())),
            None => (message.trim(), None),
        };
        Self {
            status,
            rule: None,
            title: title.into(),
            detail,
            place: Place::default(),
            in_container: false,
            cases: Vec::new(),
            help: None,
            waived: None,
            lowered: None,
            fixable: false,
            broke_too: Vec::new(),
        }
    }

    pub(super) fn of_error(error: &Error) -> Self {
        let message = [&error.message, error.detail.as_deref().unwrap_or_default()].join("\n");
        let problem = Self::new(Status::Error, &message);
        Self { place: error.place.clone(), help: error.help.clone(), ..problem }
    }

    fn of_finding(finding: &Finding) -> Self {
        let level = if finding.waived.is_some() { Level::Off } else { finding.level };
        Self {
            place: finding.place.clone(),
            help: finding.help.clone(),
            waived: finding.waived.clone(),
            lowered: finding.lowered.clone(),
            fixable: !finding.edits.is_empty(),
            ..Self::new(level.into(), &finding.message)
        }
    }

    pub(super) fn of_result(plugin: &PluginReport, result: &RuleResult) -> Vec<Self> {
        let findings = result.findings.iter().map(Self::of_finding);
        let omitted = result.omitted.map(|omitted| Self {
            help: Some("raise `limits.findings` to see them".into()),
            ..Self::new(
                omitted.level.into(),
                &format!("and {}", count(omitted.count, "more finding")),
            )
        });
        let broke = result.broke || result.status == Status::Error;
        let reason = result.reason.as_deref().unwrap_or("no cause is recorded");
        let broke = broke.then(|| Self::new(Status::Error, &format!("the rule broke: {reason}")));
        let problems = findings.chain(omitted).chain(broke).map(|problem| Self {
            rule: Some(result.rule.clone()),
            cases: result.case.iter().cloned().collect(),
            ..problem.within(plugin)
        });
        problems.collect()
    }

    /// The warnings about the configuration, and the error that ended the run.
    pub(super) fn beside_rules(plugin: &PluginReport) -> impl Iterator<Item = Self> {
        let warnings = plugin.warnings.iter().map(Self::of_finding);
        warnings.chain(plugin.error.iter().map(Self::of_error)).map(|it| it.within(plugin))
    }

    /// All of a plugin's, the gravest first.
    pub(super) fn of_plugin(plugin: &PluginReport) -> Vec<Self> {
        let mut problems: Vec<_> = Self::beside_rules(plugin).collect();
        problems.extend(Self::of_results(plugin, &plugin.results));
        problems.sort_by_key(|problem| std::cmp::Reverse(problem.status));
        problems
    }

    /// What repeats from case to case is told once.
    pub(super) fn of_results<'a>(
        plugin: &PluginReport,
        results: impl IntoIterator<Item = &'a RuleResult>,
    ) -> Vec<Self> {
        let (mut problems, mut seen) = (Vec::<Self>::new(), BTreeMap::new());
        for problem in results.into_iter().flat_map(|result| Self::of_result(plugin, result)) {
            let broke = problem.status == Status::Error;
            let first = (broke || !problem.cases.is_empty()).then(|| {
                let rule = problem.rule.clone().filter(|_| !broke);
                let key = (rule, problem.status, problem.message(), problem.place.to_string());
                *seen.entry(key).or_insert(problems.len())
            });
            match first.and_then(|index| problems.get_mut(index)) {
                Some(first) => first.absorb(problem),
                None => problems.push(problem),
            }
        }
        problems
    }

    fn absorb(&mut self, repeat: Self) {
        let rule =
            repeat.rule.filter(|it| Some(it) != self.rule.as_ref() && !self.broke_too.contains(it));
        self.broke_too.extend(rule);
        let cases: Vec<_> =
            repeat.cases.into_iter().filter(|it| !self.cases.contains(it)).collect();
        self.cases.extend(cases);
    }

    fn within(mut self, plugin: &PluginReport) -> Self {
        if let Some(path) = &mut self.place.path {
            self.in_container = path.starts_with('/');
            let joined = Path::new(&plugin.path).join(&path);
            *path = joined.strip_prefix(".").unwrap_or(&joined).to_string_lossy().into();
        }
        self
    }

    /// As compilers call it.
    pub(super) fn level(&self) -> &'static str {
        match self.status {
            Status::Fail | Status::Error => "error",
            Status::Warn => "warning",
            _ => "note",
        }
    }

    /// The file, if an editor or a review could open it.
    pub(super) fn file(&self) -> Option<&str> {
        self.place.path.as_deref().filter(|_| !self.in_container)
    }

    /// What follows the message, each with its label.
    pub(super) fn remarks(&self) -> Vec<(&'static str, String)> {
        let listed = |what: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{what} `{}`", names.join("`, `")))
        };
        let lowered = self.lowered.as_ref().map(|why| match self.status {
            Status::Warn => format!("only a warning: {why}"),
            _ => format!("the rule is unsure: {why}"),
        });
        let broke = self.status == Status::Error && self.rule.is_some();
        let notes = [
            listed(if self.cases.len() == 1 { "in case" } else { "in cases" }, &self.cases),
            listed("so did", &self.broke_too),
            broke.then(|| "a rule that breaks gives no verdict on the plugin".into()),
            lowered,
            self.waived.as_ref().map(|why| format!("waived: {why}")),
        ];
        let fixable = self.fixable
            && self.waived.is_none()
            && !self.help.as_ref().is_some_and(|it| it.contains("--fix"));
        let helps =
            [self.help.clone(), fixable.then(|| "`a0kit check --fix` does this for you".into())];
        let labelled = |label| move |text| (label, text);
        let notes = notes.into_iter().flatten().map(labelled("note"));
        notes.chain(helps.into_iter().flatten().map(labelled("help"))).collect()
    }

    fn message(&self) -> String {
        self.detail.iter().fold(self.title.clone(), |title, detail| format!("{title}\n{detail}"))
    }

    /// All but the rule and the file, for formats that have a single text.
    pub(super) fn text(&self) -> String {
        let place =
            Some(self.place.to_string()).filter(|it| self.in_container && !self.title.contains(it));
        let container = place.map(|place| ("in the container", place));
        let remarks = container.into_iter().chain(self.remarks());
        remarks.fold(self.message(), |text, (label, remark)| format!("{text}\n{label}: {remark}"))
    }

    /// The source line made safe, and the bytes of it that are meant.
    pub(super) fn excerpt(&self) -> Option<(String, Range<usize>)> {
        let Place { excerpt, column, end_column, .. } = &self.place;
        let (excerpt, column) = (excerpt.as_ref()?, (*column)?);
        let cut = if excerpt.column > 1 { "..." } else { "" };
        let line = format!("{cut}{}", inline(&excerpt.text));
        let offset = |column: u32| {
            let before = excerpt.text.chars().take(column.saturating_sub(excerpt.column) as usize);
            line.floor_char_boundary(cut.len() + inline(&before.collect::<String>()).len())
        };
        let meant = offset(column)..offset(end_column.unwrap_or(0).max(column.saturating_add(1)));
        Some((line, meant))
    }
}
