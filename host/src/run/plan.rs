//! All that is known of a plugin before A0 is touched.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::hooks::{self, Hook};
use super::{Case, Package, TrialOptions, build, cases};
use crate::artifacts::Artifacts;
use crate::check::{Selected, Subject};
use crate::error::Result;
use crate::repo::Repo;
use crate::report::PluginReport;
use crate::rule::{LIVE_STAGES, Rule};
use crate::wasm::Engine;

pub struct Plan {
    pub engine: Arc<Engine>,
    pub subject: Subject,
    pub package: Package,
    pub cases: Vec<Case>,
    pub artifacts: Artifacts,
    /// By stage, and only where a selected rule judges them.
    hooks: BTreeMap<&'static str, Vec<Hook>>,
}

/// Where in its stage a rule runs, by its attribute `after`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    First,
    AfterHooks,
    AfterScenarios,
    Last,
}

impl Turn {
    pub fn of(rule: &Rule) -> Self {
        match rule.attributes.get("after").map(String::as_str) {
            None => Self::First,
            Some("hooks") => Self::AfterHooks,
            Some("scenarios") => Self::AfterScenarios,
            Some(_) => Self::Last,
        }
    }
}

impl Plan {
    /// Reads the cases and the hooks of a packed plugin, and compiles all that will run.
    pub async fn new(
        engine: &Arc<Engine>,
        subject: &Subject,
        package: Package,
        artifacts: &Artifacts,
        options: &TrialOptions,
        report: &mut PluginReport,
    ) -> Result<Self> {
        let (cases, warnings) = cases::load(subject.repo(), &options.cases)?;
        report.warnings.extend(warnings.into_iter().chain(package.warnings.clone()));
        report.package = Some(package.summary());
        let (engine, subject, artifacts) = (engine.clone(), subject.clone(), artifacts.clone());
        let mut plan = Self { engine, subject, package, cases, artifacts, hooks: BTreeMap::new() };
        for stage in LIVE_STAGES {
            if plan.rules(stage).iter().any(|it| Turn::of(it.rule()) == Turn::AfterHooks) {
                let found = hooks::find(&plan.engine, &plan.subject, stage, options.no_host_code);
                let found = found.await?;
                plan.hooks.insert(stage, found);
            }
            for selected in plan.rules(stage) {
                if Turn::of(selected.rule()) != Turn::AfterScenarios {
                    // One that does not compile says so when its turn comes.
                    let view = plan.subject.view.clone();
                    drop(plan.engine.guest(&selected.member.program(), view).await);
                }
            }
        }
        Ok(plan)
    }

    /// The selected rules of a stage, in the order that they run.
    pub fn rules(&self, stage: &str) -> Vec<&Selected> {
        let mut rules: Vec<_> =
            self.subject.rules.iter().filter(|it| it.rule().stage == stage).collect();
        rules.sort_by_key(|selected| Turn::of(selected.rule()));
        rules
    }

    pub(super) fn hooks(&self, stage: &str) -> &[Hook] {
        self.hooks.get(stage).map_or(&[], Vec::as_slice)
    }
}

/// Another plugin that is installed first, and is part of the baseline.
pub struct Companion {
    pub package: Package,
    pub repo: Arc<Repo>,
}

impl Companion {
    /// Builds and packs each plugin that `--with` names.
    pub async fn all(paths: &[PathBuf], no_host_code: bool) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for path in paths {
            let prepared = Self::prepare(path, no_host_code).await;
            all.push(prepared.map_err(|it| it.context(format!("`--with {}`", path.display())))?);
        }
        Ok(all)
    }

    async fn prepare(path: &Path, no_host_code: bool) -> Result<Self> {
        let repo = Repo::open(path)?;
        let repo = Arc::new(build(&repo, no_host_code).await??.unwrap_or(repo));
        Ok(Self { package: Package::pack(repo.clone()).await?, repo })
    }
}
