//! All that is known of a plugin before A0 is touched.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::hooks::{self, Hook};
use super::{Case, CaseOptions, Environment, case_file};
use crate::artifacts::Artifacts;
use crate::check::{Selected, Subject};
use crate::error::{Context, Result};
use crate::package::{Package, Releases};
use crate::report::PluginReport;
use crate::stage::{GIT_INSTALL, Stage, UPDATE};
use crate::wasm::Runtime;
use crate::wasm::live::HookContext;

#[derive(Clone)]
pub(super) struct Plan {
    pub runtime: Arc<Runtime>,
    pub subject: Subject,
    pub package: Package,
    pub cases: Vec<Case>,
    /// The rows that the rules ask for, or the one row of a stage command.
    pub stages: Vec<Stage>,
    /// None unless a stage installs from Git, and A0 can clone the plugin.
    pub releases: Option<Arc<Releases>>,
    pub artifacts: Artifacts,
    /// Whether to wait for the user at each failure.
    pub pauses: bool,
    /// By stage, and only where a selected rule judges them.
    hooks: Arc<BTreeMap<&'static str, Vec<Hook>>>,
}

impl Plan {
    /// Reads the cases and the hooks of a packed plugin, and compiles all that will run.
    pub(super) async fn new(
        runtime: &Arc<Runtime>,
        subject: &Subject,
        package: Package,
        stages: Vec<Stage>,
        artifacts: &Artifacts,
        options: &CaseOptions,
        report: &mut PluginReport,
    ) -> Result<Self> {
        let (cases, warnings) = case_file::load(subject.repo(), &options.names)?;
        report.warnings.extend(warnings);
        let hooks = hooks::find(runtime, subject, &stages, &mut report.warnings).await?;
        let releases = releases(subject, &stages, options.from.clone()).await?.map(Arc::new);
        for stage in &stages {
            let rules = subject.rules_in(stage.name);
            for selected in rules.iter().filter(|it| !it.rule().after().needs_browser()) {
                // One that does not compile says so when it is to run.
                drop(runtime.guest(&selected.member.program(), subject.view.clone()).await);
            }
        }
        let (runtime, subject, artifacts) = (runtime.clone(), subject.clone(), artifacts.clone());
        Ok(Self {
            runtime,
            subject,
            package,
            cases,
            stages,
            releases,
            artifacts,
            pauses: options.pause,
            hooks: hooks.into(),
        })
    }

    /// The same plan, with its evidence in a folder of its own.
    pub(super) fn second_attempt(&self) -> Self {
        Self { artifacts: self.artifacts.folder("second-attempt"), pauses: false, ..self.clone() }
    }

    /// Whether it is that of a stage command, whose user has asked for that very stage.
    pub(super) fn is_single_stage(&self) -> bool {
        self.stages.len() == 1
    }

    /// The selected rules of all its stages.
    pub(super) fn rules(&self) -> impl Iterator<Item = &Selected> {
        self.stages.iter().flat_map(|stage| self.subject.rules_in(stage.name))
    }

    pub(super) fn hooks(&self, stage: &str) -> &[Hook] {
        self.hooks.get(stage).map_or(&[], Vec::as_slice)
    }

    /// The time limit of whatever runs the plugin's code.
    pub(super) fn hook_time(&self) -> Duration {
        self.subject.repo().limits().hook_time()
    }

    /// What hooks know of a case before anything has happened in it.
    pub(super) fn context(&self, environment: &Environment, case: &Case) -> HookContext {
        HookContext {
            target: environment.target(self.hook_time()),
            baseline: environment.baseline(),
            has_model: environment.has_model,
            has_user_data: environment.has_user_data,
            plugin: self.package.name.clone(),
            case: case.name.clone(),
            config: case.config.clone().unwrap_or_default(),
            packaged: self.package.files.clone(),
            artifacts: Some(self.artifacts.folder(&case.name)),
            ..HookContext::default()
        }
    }
}

async fn releases(
    subject: &Subject,
    stages: &[Stage],
    from: Option<String>,
) -> Result<Option<Releases>> {
    if !stages.contains(&GIT_INSTALL) && !stages.contains(&UPDATE) {
        return Ok(None);
    }
    let repo = subject.view.repo.clone();
    let read = tokio::task::spawn_blocking(move || Releases::of(&repo, from.as_deref())).await;
    read.or_no_verdict(|| "a0kit failed while it read the plugin's history")?
}
