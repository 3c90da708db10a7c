//! `case.yml`: what a component must say of one fixture.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::error::{Context, Error, Help, Result};
use crate::place::Place;
use crate::repo::Repo;
use crate::rule::Rule;
use crate::stage::{self, CHECK};
use crate::util::yaml::{self, Document};
use crate::util::{files, suggest};
use crate::wasm::live::{HookContext, Mock, Target};

const FORMAT: u32 = 1;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Case {
    format: Option<u32>,
    /// The rules or families to run; all if it is empty.
    only: Vec<String>,
    /// By rule.
    options: BTreeMap<String, Map<String, Value>>,
    /// The stage in which live rules run.
    stage: Option<String>,
    /// The `config` of the run's case.
    config: Map<String, Value>,
    a0: Mock,
    /// All of them, in any order.
    findings: Vec<Expected>,
    skipped: Vec<String>,
}

/// What is left out may be anything.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Expected {
    rule: Option<String>,
    /// A part of it.
    message: Option<String>,
    /// A part of it.
    help: Option<String>,
    path: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
}

/// What rules said of one repository.
#[derive(Default)]
pub(super) struct Observed {
    pub findings: Vec<Found>,
    /// Each rule with its reason.
    pub skipped: Vec<(String, String)>,
    /// Why rules gave no verdict.
    pub broken: Vec<String>,
}

pub(super) struct Found {
    pub rule: String,
    pub message: String,
    pub help: String,
    pub place: Place,
}

impl Case {
    pub(super) fn read(project: &Path, folder: &str) -> Result<Self> {
        let name = format!("{folder}/case.yml");
        let bytes = files::read(&project.join(&name), yaml::DEFAULT_BYTES)
            .or_usage(|| format!("cannot read `{name}`"))
            .help("list the expected `findings` there; `findings: []` demands none")?;
        let document = Document::new(&name, bytes, yaml::DEFAULT_DEPTH)?;
        let (case, _) = document.parse::<Self>()?;
        let wrong = |key: &str, message: String| Error::usage(message).at(document.locate(&[key]));
        if let Some(newer) = case.format.filter(|&format| format > FORMAT) {
            return Err(wrong("format", format!("the format {newer} is new")).help("upgrade a0kit"));
        }
        // A mistyped key would let the case pass with less proved.
        document.parse_strictly::<Self>()?;
        match &case.stage {
            Some(stage) if !stage::names().iter().any(|it| it.eq_ignore_ascii_case(stage)) => {
                let help = suggest::did_you_mean(stage, stage::names(), &stage::names().join(", "));
                Err(wrong("stage", format!("`{stage}` is not a stage")).help(help))
            }
            _ => Ok(case),
        }
    }

    fn stage(&self) -> &'static str {
        let named = self.stage.as_deref().unwrap_or_default();
        let stage = stage::names().into_iter().find(|it| it.eq_ignore_ascii_case(named));
        stage.unwrap_or(stage::VERIFY_INSTALLED.name)
    }

    pub(super) fn runs(&self, rule: &Rule) -> bool {
        let is_chosen = self.only.is_empty() || self.only.iter().any(|it| rule.is_named_by(it));
        is_chosen && ["", CHECK, self.stage()].iter().any(|stage| rule.runs_in(stage))
    }

    pub(super) fn options_of(&self, rule: &str) -> String {
        json!(self.options.get(rule).cloned().unwrap_or_default()).to_string()
    }

    /// The fixture's plugin, as if it were installed in an A0 that gives the mock answers.
    pub(super) fn context(&self, repo: &Repo) -> HookContext {
        HookContext {
            plugin: repo.plugin_name().unwrap_or_default(),
            packaged: repo.shipped().map(|(path, _)| path.to_owned()).collect(),
            stage: self.stage(),
            case: "default".into(),
            config: self.config.clone(),
            target: Target::Mock(Arc::new(self.a0.clone().into())),
            ..HookContext::default()
        }
    }

    pub(super) fn differences(
        &self,
        Observed { mut findings, skipped, broken }: Observed,
    ) -> Vec<String> {
        let mut faults = broken;
        // A vague expectation must not take the finding that an exact one needs.
        let mut expected: Vec<_> = self.findings.iter().collect();
        expected.sort_by_key(|it| Reverse(it.to_string().len()));
        for expected in expected {
            match findings.iter().position(|found| expected.matches(found)) {
                Some(index) => drop(findings.remove(index)),
                None => faults.push(format!("missing: {expected}")),
            }
        }
        faults.extend(findings.iter().map(|Found { rule, message, help, place }| {
            let place = place.to_string();
            let parts = [rule, &place, message].map(String::as_str);
            let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            format!("unexpected: {}\n{help}", parts.join(": ")).trim_end().to_owned()
        }));
        let surprises = skipped.iter().filter(|(rule, _)| !self.skipped.contains(rule));
        faults.extend(surprises.map(|(rule, why)| format!("{rule} was skipped: {why}")));
        let ran = self.skipped.iter().filter(|&rule| skipped.iter().all(|it| it.0 != *rule));
        faults.extend(ran.map(|rule| format!("{rule} was not skipped")));
        faults
    }
}

impl Expected {
    fn matches(&self, Found { rule, message, help, place }: &Found) -> bool {
        self.rule.as_ref().is_none_or(|it| it == rule)
            && self.message.as_ref().is_none_or(|part| message.contains(part))
            && self.help.as_ref().is_none_or(|part| help.contains(part))
            && (self.path.is_none() || self.path == place.path)
            && (self.line.is_none() || self.line == place.line)
            && (self.column.is_none() || self.column == place.column)
    }
}

impl std::fmt::Display for Expected {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { rule, message, help, path, line, column } = self;
        let place = Place { path: path.clone(), line: *line, column: *column, ..Place::default() };
        let place = Some(place.to_string()).filter(|it| !it.is_empty());
        let parts: Vec<_> = [rule, &place, message, help].into_iter().flatten().cloned().collect();
        f.write_str(&if parts.is_empty() { "a finding".into() } else { parts.join(": ") })
    }
}
