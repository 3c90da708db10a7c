//! One stage by itself, in the A0 that `up` left running.

use std::path::Path;
use std::sync::Arc;

use super::conclusion::conclude;
use super::{
    Behaviour, Dock, EvidenceFolder, Package, Plan, Progress, Site, Stage, Trial, TrialOptions,
    build,
};
use crate::check::{Checker, SELECT_OTHERS, Subject};
use crate::error::{Error, Result};
use crate::report::{PluginReport, Report, Request};
use crate::wasm::live::Live;

pub struct Solo<'a> {
    pub checker: &'a Checker,
    pub path: &'a Path,
    pub options: TrialOptions,
    pub stage: Stage,
}

impl Solo<'_> {
    /// The inner error is a build that failed, which is the plugin's fault.
    pub async fn run(mut self, dock: &mut Dock) -> Result<Result<(Report, EvidenceFolder)>> {
        if self.options.cases.len() > 1 {
            return Err(Error::usage("a stage plays one case").help("give `--case` once"));
        }
        let request = self.checker.options.request(self.stage.name());
        let mut report =
            Report::new(Request { narrowed_by: self.options.narrowed_by(), ..request });
        let mut subject = self.open().await?;
        let site = dock.demand_kept().await?;
        // These two need the package's files, which the build may make.
        if matches!(self.stage, Stage::Install | Stage::VerifyInstalled) {
            match build(subject.repo(), self.options.no_host_code).await? {
                Ok(Some(repo)) => subject.view = subject.view.with_repo(Arc::new(repo)),
                Ok(None) => {}
                Err(failure) => return Ok(Err(failure)),
            }
        }
        let package = Package::of(subject.repo())?;
        if self.stage == Stage::Install {
            site.demand_ready_for(subject.repo())?;
            if site.is_installed(&package.name).await? {
                return Err(Error::usage(format!("`{}` is already installed", package.name))
                    .help("run `a0kit uninstall` first"));
            }
        } else if self.options.cases.is_empty() {
            self.options.cases.extend(site.case().await?);
        }
        let folder =
            EvidenceFolder::claim(self.options.artifacts.as_deref(), Some(self.path)).await?;
        report.add(self.play(&subject, package, &site, &folder).await?, subject.bundles());
        Ok(Ok((report, folder)))
    }

    async fn open(&self) -> Result<Subject> {
        let (mut subject, stage) = (self.checker.open(self.path).await?, self.stage.name());
        subject.rules.retain(|selected| selected.rule().stage == stage);
        match subject.rules.is_empty() {
            true => {
                Err(Error::usage(format!("no rule of `{stage}` is selected")).help(SELECT_OTHERS))
            }
            false => Ok(subject),
        }
    }

    async fn play(
        &self,
        subject: &Subject,
        package: Package,
        site: &Site,
        EvidenceFolder { artifacts, .. }: &EvidenceFolder,
    ) -> Result<PluginReport> {
        let (mut report, target) = (subject.report(), site.describe().await?);
        report.artifacts = Some(artifacts.location().to_string_lossy().into());
        let (engine, options) = (&self.checker.engine, &self.options);
        let plan = Plan::new(engine, subject, package, artifacts, options, &mut report).await?;
        let mut behaviour = Behaviour::prepare(&plan, options, target.offline).await?;
        report.target = Some(target);
        let case = plan.cases.first().cloned().unwrap_or_default();
        site.set_case(&case.name).await?;
        if self.stage == Stage::Install {
            behaviour.baseline(&Live::new(plan.scene(site, &case))).await?;
        }
        let progress = Progress::default();
        let mut trial = Trial::new(&plan, site, &case, &mut behaviour, &mut report, &progress);
        report.error = trial.play(self.stage).await.err();
        conclude(subject, &mut report);
        Ok(report)
    }
}
