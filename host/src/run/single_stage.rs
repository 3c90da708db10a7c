//! One stage as a command: a case that is cut down to one row of the table, in the A0 that `up`
//! left running.

use std::path::Path;
use std::slice;
use std::sync::Arc;

use super::case::CaseRun;
use super::conclusion::conclude;
use super::installation::{self, Installation};
use super::plan::Plan;
use super::scenarios::ScenarioRuns;
use super::{CaseOptions, Environment, EvidenceFolder, Pool, Progress};
use crate::artifacts::Artifacts;
use crate::check::{Checker, SELECT_OTHERS, Subject};
use crate::error::{Error, Result};
use crate::package::{Package, build};
use crate::report::{PluginReport, Report, Request};
use crate::stage::{Action, Stage};
use crate::wasm::live::Access;

pub(crate) struct SingleStage<'a> {
    pub checker: &'a Checker,
    pub path: &'a Path,
    pub options: CaseOptions,
    pub stage: &'static Stage,
}

pub(crate) enum SingleStageOutcome {
    Ran(Box<Report>, EvidenceFolder),
    /// This error is the plugin's fault.
    BuildFailed(Error),
}

impl SingleStage<'_> {
    #[tracing::instrument(name = "plugin", level = "debug", skip_all, fields(path = ?self.path))]
    pub(crate) async fn run(
        mut self,
        pool: &mut Pool,
        request: Request,
    ) -> Result<SingleStageOutcome> {
        if self.options.names.len() > 1 {
            return Err(Error::usage("a stage runs one case").help("give `--case` once"));
        }
        let mut subject = self.open().await?;
        let environment = pool.require_running().await?;
        let mut sources = None;
        if self.stage.needs_build {
            sources = installation::sources(subject.repo())?;
            match build::run(subject.repo()).await? {
                build::Outcome::NothingToBuild => {}
                build::Outcome::Built(repo) => {
                    subject.view = subject.view.with_repo(Arc::from(repo))
                }
                build::Outcome::Failed(error) => return Ok(SingleStageOutcome::BuildFailed(error)),
            }
        }
        let package = Package::of(subject.repo())?;
        let is_installed = environment.is_installed(&package.name).await?;
        let mut last = None;
        if self.stage.action == Action::Install {
            environment.require_ready_for(subject.repo())?;
            if is_installed {
                return Err(Error::usage(format!("`{}` is already installed", package.name))
                    .help("run `a0kit uninstall` first"));
            }
            restart_unless_clean(&environment).await?;
        } else {
            last = Installation::last(&environment).await?;
        }
        if let Some(last) = &last {
            if is_installed && self.stage.needs_build {
                last.require_current(package.digest, sources)?;
            }
            if self.options.names.is_empty() {
                self.options.names.extend(last.case_for(self.stage, subject.repo())?);
            }
        }
        let folder =
            EvidenceFolder::claim(self.options.artifacts.as_deref(), Some(self.path)).await?;
        let mut plugin = self.run_case(&subject, package, &environment, &folder.artifacts).await?;
        // The report names the bytes that were tested, whatever is on disk by now.
        plugin.package = last.map(|last| last.package).or(plugin.package);
        let mut report = Report::new(request);
        report.add(plugin, subject.bundles());
        Ok(SingleStageOutcome::Ran(Box::new(report), folder))
    }

    async fn open(&self) -> Result<Subject> {
        let (mut subject, stage) = (self.checker.open(self.path).await?, self.stage.name);
        subject.rules.retain(|selected| selected.rule().runs_in(stage));
        if subject.rules.is_empty() {
            let message = format!("no rule of `{stage}` is selected");
            return Err(Error::usage(message).help(SELECT_OTHERS));
        }
        Ok(subject)
    }

    async fn run_case(
        &self,
        subject: &Subject,
        package: Package,
        environment: &Environment,
        artifacts: &Artifacts,
    ) -> Result<PluginReport> {
        let (mut report, target) = (subject.report(), environment.describe().await?);
        report.artifacts = Some(artifacts.location().to_string_lossy().into());
        package.add_to(&mut report);
        let (runtime, options) = (&self.checker.runtime, &self.options);
        let stages = slice::from_ref(self.stage);
        let plan = Plan::new(runtime, subject, package, stages, artifacts, options, &mut report);
        let plan = plan.await?;
        artifacts.remove_reports();
        let mut scenarios =
            ScenarioRuns::prepare(&plan, &options.scenarios, target.offline).await?;
        report.target = Some(target);

        let (case, progress) =
            (plan.cases.first().cloned().unwrap_or_default(), Progress::default());
        if self.stage.action == Action::Install {
            let (package, sources) =
                (plan.package.summary(), installation::sources(subject.repo())?);
            Installation { case: case.name.clone(), package, sources }.save(environment).await?;
            scenarios.visit_without_plugin(&Access::new(plan.context(environment, &case))).await?;
        }
        let run = CaseRun::new(&plan, environment, &case, &mut scenarios, &mut report, &progress);
        report.error = run.run().await.err().map(|halted| halted.halt.into_error());
        if report.error.is_none() {
            environment.require_network(&progress).await?;
        }
        conclude(subject, &mut report);
        Ok(report)
    }
}

/// What an earlier install left in A0's memory could make this one pass.
async fn restart_unless_clean(environment: &Environment) -> Result<()> {
    let Some((instance, why)) = environment.instance.as_ref().zip(environment.leftover().await?)
    else {
        return Ok(());
    };
    let progress = Progress::default();
    progress.note(&format!("restarting A0, as its process is not clean: {why}"));
    let task = progress.task("restart A0");
    instance.restart(&|event| task.show(event)).await?;
    if environment.has_model {
        instance.agent().warm_up().await?;
    }
    instance.monitor().take_baseline().await
}
