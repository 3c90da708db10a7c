//! One stage as a command: a case that is cut down to one row of the table, in the A0 that `up`
//! left running.

use std::path::Path;
use std::sync::Arc;

use super::case::CaseRun;
use super::conclusion::conclude;
use super::installation::{self, Installation};
use super::plan::Plan;
use super::scenarios::ScenarioRuns;
use super::{Case, CaseOptions, Environment, EvidenceFolder, Pool, Progress, reinstall};
use crate::artifacts::Artifacts;
use crate::check::{Checker, SELECT_OTHERS, Subject};
use crate::error::{Error, Result};
use crate::package::{Package, build};
use crate::report::{PluginReport, Report, Request};
use crate::rule::Rule;
use crate::stage::{Action, EXECUTE, ONCE, Stage, VERIFY_UNINSTALLED};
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
        let mut environment = pool.require_running().await?;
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
        } else {
            self.require_possible(&environment, is_installed).await?;
            last = Installation::last(&environment).await?;
        }
        if let Some(last) = &last {
            if is_installed && self.stage.needs_build && !self.stage.action.installs() {
                last.require_current(package.digest, sources)?;
            }
            if self.options.names.is_empty() {
                self.options.names.extend(last.case_for(self.stage, subject.repo())?);
            }
        }
        let folder =
            EvidenceFolder::claim(self.options.artifacts.as_deref(), Some(self.path)).await?;
        let mut plugin =
            self.run_case(&subject, package, &mut environment, pool, &folder.artifacts).await?;
        // The report names the bytes that were tested, whatever is on disk by now.
        plugin.package = last
            .filter(|_| !self.stage.action.installs())
            .map(|last| last.package)
            .or(plugin.package);
        let mut report = Report::new(request);
        report.add(plugin, subject.bundles());
        Ok(SingleStageOutcome::Ran(Box::new(report), folder))
    }

    async fn open(&self) -> Result<Subject> {
        let (mut subject, stage) = (self.checker.open(self.path).await?, self.stage.name);
        // A stage that runs once presses Execute and uses the plugin, as the rules for that say.
        let helps = |rule: &Rule| rule.is_automatic_use() || rule.stage == EXECUTE.name;
        let runs_once = ONCE.contains(self.stage);
        subject.rules.retain(|it| it.rule().runs_in(stage) || (runs_once && helps(it.rule())));
        if subject.rules_in(stage).is_empty() {
            let message = format!("no rule of `{stage}` is selected");
            return Err(Error::usage(message).help(SELECT_OTHERS));
        }
        Ok(subject)
    }

    async fn require_possible(&self, environment: &Environment, is_installed: bool) -> Result<()> {
        if self.stage.action.is_on_demand() && !is_installed {
            return Err(
                Error::usage("the plugin is not installed").help("run `a0kit install` first")
            );
        }
        if let Some(instance) = &environment.instance
            && *self.stage == VERIFY_UNINSTALLED
            && instance.was_recreated().await?
        {
            let message =
                "since `a0kit recreate`, A0 has no state without the plugin to compare with";
            return Err(Error::usage(message).help("run `a0kit up` for a fresh A0"));
        }
        Ok(())
    }

    async fn run_case(
        &self,
        subject: &Subject,
        package: Package,
        environment: &mut Environment,
        pool: &mut Pool,
        artifacts: &Artifacts,
    ) -> Result<PluginReport> {
        let (mut report, target) = (subject.report(), environment.describe().await?);
        report.artifacts = Some(artifacts.location().to_string_lossy().into());
        package.add_to(&mut report);
        let (runtime, options) = (&self.checker.runtime, &self.options);
        let stages = vec![*self.stage];
        let plan = Plan::new(runtime, subject, package, stages, artifacts, options, &mut report);
        let plan = plan.await?;
        artifacts.remove_reports();
        let mut scenarios =
            ScenarioRuns::prepare(&plan, &options.scenarios, target.offline).await?;
        report.target = Some(target);

        let (case, progress) =
            (plan.cases.first().cloned().unwrap_or_default(), Progress::default());
        if self.stage.action.installs() {
            require_variables(environment, &case).await?;
            if self.stage.action == Action::Install {
                reinstall::clear(environment, &plan.package.name, plan.hook_time()).await?;
            }
            let (package, sources) =
                (plan.package.summary(), installation::sources(subject.repo())?);
            Installation { case: case.name.clone(), package, sources }.save(environment).await?;
            scenarios
                .visit_without_plugin(&Access::new(plan.context(environment, &case)), None)
                .await?;
        }
        let mut run =
            CaseRun::new(&plan, environment, &case, &mut scenarios, pool, &mut report, &progress);
        report.error = run.run(&plan.stages).await.err().map(|halted| halted.halt.into_error());
        if report.error.is_none() {
            environment.require_network(&progress).await?;
        }
        conclude(subject, &mut report);
        Ok(report)
    }
}

/// A container's variables are fixed when it is made.
async fn require_variables(environment: &Environment, case: &Case) -> Result<()> {
    let Some(instance) = &environment.instance else { return Ok(()) };
    let env = instance.container().env().await?;
    let Some((name, _)) = case.variables().find(|&(name, value)| env.get(name) != Some(value))
    else {
        return Ok(());
    };
    Err(Error::usage(format!(
        "the case `{}` sets `{name}`, which this A0 was not started with",
        case.name
    ))
    .help(format!("run `a0kit up --case {}` first", case.name)))
}
