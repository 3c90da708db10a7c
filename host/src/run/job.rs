//! One plugin on one image, from its repository to its report.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use futures_util::future::try_join;

use super::conclusion::{conclude, skip_rest};
use super::matrix::Matrix;
use super::{Behaviour, Companion, Dock, Order, Package, Plan, Progress, RunOptions, build, cases};
use crate::artifacts::Artifacts;
use crate::check::{Checker, SELECT_OTHERS, Subject};
use crate::container::{Engine, Image, Network};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::process::Scratch;
use crate::repo::MANIFEST;
use crate::report::{self, PluginReport, Status, Verdict};
use crate::rule::CHECK;
use crate::util::interrupt::Interrupt;

pub struct Job<'a> {
    pub checker: &'a Checker,
    pub options: &'a RunOptions,
    pub path: &'a Path,
    /// None leaves the choice to the repository.
    pub image: Option<&'a str>,
    pub companions: &'a [Companion],
    pub artifacts: Artifacts,
    pub progress: Progress,
}

/// Why a run ends before its first case.
enum Halt {
    /// The plugin failed a stage, and the report says how.
    Failed(&'static str),
    Trouble(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Trouble(error)
    }
}

impl Job<'_> {
    pub async fn run(
        &self,
        dock: &mut Dock,
        interrupt: &Interrupt,
    ) -> (PluginReport, Vec<report::Bundle>) {
        let judged = self.attempt(dock, interrupt).await;
        let mut cases = judged.0.stages.iter().filter(|stage| stage.case.is_some());
        if !dock.is_shared() || interrupt.has_fired() || cases.all(|it| it.status < Status::Error) {
            return judged;
        }
        // Files, processes and settings were restored, but not what an earlier plugin did inside
        // A0's own process.
        self.progress.note("it did not pass in a shared A0; trying it in a fresh one");
        match dock.scrap().await {
            Ok(()) => self.attempt(dock, interrupt).await,
            Err(error) => (self.unjudged(error), Vec::new()),
        }
    }

    fn unjudged(&self, error: Error) -> PluginReport {
        PluginReport::unjudged(self.path.to_string_lossy().into(), error)
    }

    async fn attempt(
        &self,
        dock: &mut Dock,
        interrupt: &Interrupt,
    ) -> (PluginReport, Vec<report::Bundle>) {
        let mut subject = match interrupt.cuts(self.open()).await {
            Ok(subject) => subject,
            Err(error) => return (self.unjudged(error), Vec::new()),
        };
        let mut report = subject.report();
        report.artifacts = Some(self.artifacts.location().to_string_lossy().into());
        let work = async { Ok(Box::pin(self.stages(dock, &mut subject, &mut report)).await) };
        let reason = match interrupt.cuts(work).await {
            Ok(Ok(())) => "an earlier case failed",
            Ok(Err(Halt::Failed(reason))) => reason,
            Ok(Err(Halt::Trouble(error))) | Err(error) => {
                report.error = Some(error);
                "the run ended before its turn"
            }
        };
        if let Err(error) = dock.release().await {
            report.error.get_or_insert(error);
        }
        let mut stages = report.stages.iter();
        subject.runs_every_case = self.options.narrowed_by().is_empty()
            && report.error.is_none()
            && stages.all(|stage| stage.status < Status::Error);
        let (cases, _) = cases::load(subject.repo(), &self.options.trial.cases).unwrap_or_default();
        skip_rest(&subject, &mut report, None, reason);
        cases.iter().for_each(|case| skip_rest(&subject, &mut report, Some(&case.name), reason));
        conclude(&subject, &mut report);
        (report, subject.bundles())
    }

    async fn open(&self) -> Result<Subject> {
        let mut subject = self.checker.open(self.path).await?;
        subject.rules.retain(|selected| !(self.options.no_check && selected.rule().is_static()));
        if subject.rules.is_empty() {
            return Err(Error::usage("no rule is selected").help(SELECT_OTHERS));
        }
        Ok(subject)
    }

    async fn stages(
        &self,
        dock: &mut Dock,
        subject: &mut Subject,
        report: &mut PluginReport,
    ) -> Result<(), Halt> {
        let RunOptions { trial, boot, url, .. } = self.options;
        cases::load(subject.repo(), &trial.cases)?;
        build::command(subject.repo(), trial.no_host_code)?;
        let offline = boot.network() == Network::Offline;
        let reference = url.is_none().then(|| Dock::reference(self.image, subject));
        report.target = Some(report::Target { image: reference, offline, ..Default::default() });

        // A plugin that the build generates cannot be checked before that.
        let manifest = subject.repo().plugin_path(MANIFEST);
        let builds_first = manifest.is_none_or(|path| subject.repo().entry(&path).is_none());
        if builds_first {
            self.build(subject, report).await?;
        }
        let found = match url {
            Some(_) => Ok(None),
            None => self.find_image(dock, subject).await.map(Some),
        };
        let source = found.clone().ok().flatten();
        let order =
            Order::new(subject, source.clone().map(|(_, image)| image), self.companions, boot)?;
        let booting = async {
            let started = Instant::now();
            let site = match (url, found) {
                (Some(url), _) => dock.attach(url, &order).await,
                (None, Ok(_)) => dock.site(&order, &self.progress).await,
                (None, Err(error)) => Err(error),
            };
            // A fault of the plugin is worth more than this error, so the check goes on.
            Ok((site, started.elapsed().as_secs_f64()))
        };
        let preparing = async {
            self.check(subject, source, report).await?;
            if !builds_first {
                self.build(subject, report).await?;
            }
            let plan = self.plan(subject, report).await?;
            let behaviour = Behaviour::prepare(&plan, trial, offline).await?;
            behaviour.warm_up().await?;
            Ok::<_, Halt>((plan, behaviour))
        };
        let ((site, seconds), (plan, mut behaviour)) = try_join(booting, preparing).await?;
        let status = if site.is_ok() { Status::Pass } else { Status::Error };
        report.stages.push(report::Stage { case: None, stage: "up".into(), status, seconds });

        let played = async {
            let site = site?;
            let target = report.target.insert(site.describe().await?);
            // Facts that were read from the image do not name its release.
            report.a0.release = report.a0.release.take().or(target.release.clone());
            site.demand_ready_for(plan.subject.repo())?;
            let (keep_going, progress) = (self.options.keep_going, &self.progress);
            Matrix { plan: &plan, site: &site, keep_going, progress }
                .play(&mut behaviour, report)
                .await
        };
        Ok(played.await?)
    }

    async fn find_image(&self, dock: &mut Dock, subject: &Subject) -> Result<(Engine, Image)> {
        let image = dock.image(self.image, subject, self.options.boot.pull, &self.progress).await?;
        let pin = subject.catalogue.image.as_ref().filter(|_| self.checker.options.bundles.locked);
        if pin.is_some_and(|pin| pin.digest.to_string() != image.digest) {
            return Err(Error::usage(format!(
                "`{}` is not the image that the lock pins",
                image.reference
            ))
            .help("leave the choice of image to the lock, or drop `--locked`"));
        }
        Ok((dock.engine().await?, image))
    }

    async fn check(
        &self,
        subject: &mut Subject,
        source: Option<(Engine, Image)>,
        report: &mut PluginReport,
    ) -> Result<(), Halt> {
        if !subject.rules.iter().any(|selected| selected.rule().is_static()) {
            return Ok(());
        }
        let step = self.progress.step(CHECK);
        // The stand-in has too little of A0 to judge a plugin's imports by.
        if let Some((engine, image)) = source.filter(|(_, image)| !image.stand_in) {
            let unpack = async || {
                self.progress.note("learning what this image's A0 offers, once");
                let folder = Scratch::new()?;
                engine.export_source(&image, folder.path()).await.map(|_| folder)
            };
            if let Err(error) = self.checker.aim_at_image(subject, &image.digest, unpack).await {
                let message = format!("the static rules could not read the image's A0: {error}");
                report
                    .warnings
                    .push(Finding::warning(message).help("name its release with `--a0-version`"));
            }
            report.a0 = subject.report().a0;
        }
        self.checker.run_static(subject, report).await?;
        report.settle();
        step.finish(report.stages.last().map_or(Status::Pass, |stage| stage.status));
        match report.verdict == Verdict::Fail && !self.options.keep_going {
            true => Err(Halt::Failed("the check failed; `--keep-going` goes on all the same")),
            false => Ok(()),
        }
    }

    async fn build(&self, subject: &mut Subject, report: &mut PluginReport) -> Result<(), Halt> {
        let step = self.progress.step("build");
        let built = build(subject.repo(), self.options.trial.no_host_code).await?;
        let Some(built) = built.transpose() else { return Ok(()) };
        let status = if built.is_ok() { Status::Pass } else { Status::Fail };
        report.stages.push(step.stage(None, "build", status));
        step.finish(status);
        match built {
            Ok(repo) => {
                subject.view = subject.view.with_repo(Arc::new(repo));
                report.name = subject.repo().plugin_name();
                Ok(())
            }
            Err(error) => {
                report.error = Some(error);
                Err(Halt::Failed("the build failed"))
            }
        }
    }

    async fn plan(&self, subject: &Subject, report: &mut PluginReport) -> Result<Plan> {
        let step = self.progress.step("package");
        let package = Package::pack(subject.view.repo.clone()).await?;
        report.stages.push(step.stage(None, "package", Status::Pass));
        step.finish(Status::Pass);
        let (engine, options) = (&self.checker.engine, &self.options.trial);
        Plan::new(engine, subject, package, &self.artifacts, options, report).await
    }
}
