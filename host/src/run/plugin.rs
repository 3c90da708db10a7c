//! One plugin on one image, from its repository to its report.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use futures_util::future::{self, try_join};

use super::backlog::Backlog;
use super::cases::Cases;
use super::conclusion::{conclude, has_only_own_faults, skip_check, skip_rest};
use super::plan::Plan;
use super::repeats::Seen;
use super::scenarios::ScenarioRuns;
use super::{
    Case, Dependency, Environment, Options, Pool, Progress, Requirements, case_file, images,
    undefined_steps,
};
use crate::artifacts::Artifacts;
use crate::check::{Checker, SELECT_OTHERS, Subject};
use crate::container::{Engine, Image, Network};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::package::{Package, build};
use crate::repo::MANIFEST;
use crate::report::{self, PluginReport, StageResult, Status};
use crate::stage::{self, CHECK};
use crate::util::interrupt::Interrupt;

pub(super) struct PluginRun<'a> {
    pub checker: &'a Checker,
    pub options: &'a Options,
    pub path: &'a Path,
    /// None leaves the choice to the repository.
    pub image: Option<&'a str>,
    pub dependencies: &'a [Dependency],
    pub artifacts: Artifacts,
    pub progress: Progress,
    /// Only under `--watch`.
    pub backlog: Option<&'a Backlog>,
}

pub(super) struct PluginOutcome {
    pub report: PluginReport,
    /// The bundles that judged it.
    pub bundles: Vec<report::Bundle>,
    /// Whether a case failed or broke in a way that an earlier plugin in the same A0 could cause.
    is_doubtful: bool,
}

/// Where A0 is to come from.
enum Source<'a> {
    Url(&'a str),
    Image(Engine, Image),
    /// A fault of the plugin is worth more than this error, so it waits until the check is done.
    Unavailable(Error),
}

/// All that the cases need.
struct Prepared<'a> {
    plan: Plan,
    scenarios: ScenarioRuns,
    environment: Environment,
    needs: Requirements<'a>,
    check_status: Status,
}

/// Why a run ends before its first case.
enum EarlyEnd {
    /// The plugin failed a stage, and the report says how.
    Failed(&'static str),
    /// No live rule has to run again.
    Unaffected,
    Error(Error),
}

impl From<Error> for EarlyEnd {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl PluginRun<'_> {
    #[tracing::instrument(name = "plugin", level = "debug", skip_all, fields(path = ?self.path))]
    pub(super) async fn run(&self, pool: &mut Pool, interrupt: &Interrupt) -> PluginOutcome {
        let outcome = self.attempt(pool, interrupt).await;
        if !outcome.is_doubtful || !pool.is_shared() || interrupt.has_fired() {
            return outcome;
        }
        // No difference from the baseline was found, but only a fresh A0 rules out an earlier plugin.
        self.progress.note("it did not pass in a shared A0; trying it in a fresh one");
        match pool.tear_down().await {
            Ok(()) => self.attempt(pool, interrupt).await,
            Err(error) => self.unjudged(error),
        }
    }

    fn unjudged(&self, error: Error) -> PluginOutcome {
        let report = PluginReport::unjudged(self.path.to_string_lossy().into(), error);
        PluginOutcome { report, bundles: Vec::new(), is_doubtful: false }
    }

    async fn attempt(&self, pool: &mut Pool, interrupt: &Interrupt) -> PluginOutcome {
        let mut subject = match interrupt.cancellable(self.open()).await {
            Ok(subject) => subject,
            Err(error) => return self.unjudged(error),
        };
        let mut report = subject.report();
        report.artifacts = Some(self.artifacts.location().to_string_lossy().into());

        let (mut failed_in_a0, mut all_passed) = (false, false);
        let work = Box::pin(async {
            let Prepared { plan, scenarios, environment, needs, check_status } =
                self.prepare(pool, &mut subject, &mut report).await?;
            let (keep_going, progress) = (self.options.keep_going, &self.progress);
            let (plan, seen) = (&plan, Seen::default());
            let cases =
                Cases { plan, scenarios, environment, pool, needs, seen, keep_going, progress };
            let status = cases.run(&mut report).await;
            failed_in_a0 = !status.as_ref().is_ok_and(|&status| status < Status::Error);
            all_passed = status?.max(check_status) < Status::Error;
            Ok(())
        });
        let reason = match interrupt.cancellable(work).await {
            Ok(()) if report.error.is_some() => "the plugin stopped A0",
            Ok(()) => "an earlier case failed",
            Err(EarlyEnd::Failed(reason)) => reason,
            Err(EarlyEnd::Unaffected) => "no save affects it",
            Err(EarlyEnd::Error(error)) => {
                report.error = Some(error);
                "the run ended before its turn"
            }
        };
        if let Err(error) = pool.attached.clean_up().await {
            report.error.get_or_insert(error);
        }

        subject.runs_every_case = all_passed && !self.options.is_narrowed;
        let (cases, _) =
            case_file::load(subject.repo(), &self.options.case.names).unwrap_or_default();
        skip_check(&subject, &mut report, reason);
        let each = cases.iter().map(|case| (case, stage::EACH_CASE));
        for (case, stages) in each.chain(Case::for_later_stages(&cases).zip(Some(stage::ONCE))) {
            skip_rest(&subject, &mut report, &case.name, stages, reason);
        }
        conclude(&subject, &mut report);
        self.backlog.inspect(|backlog| backlog.settle(&subject, &report));
        let is_doubtful = failed_in_a0 && !has_only_own_faults(&subject, &report);
        PluginOutcome { report, bundles: subject.bundles(), is_doubtful }
    }

    async fn open(&self) -> Result<Subject> {
        let mut subject = self.checker.open(self.path).await?;
        subject.rules.retain(|selected| !(self.options.no_check && selected.rule().is_static()));
        subject.rules.retain(|selected| !self.options.skip.contains(&selected.rule().stage));
        self.backlog.inspect(|backlog| backlog.narrow(&mut subject, &self.progress));
        if subject.rules.is_empty() {
            return Err(Error::usage("no rule is selected").help(SELECT_OTHERS));
        }
        Ok(subject)
    }

    /// Builds, packs and checks the plugin while A0 boots.
    async fn prepare(
        &self,
        pool: &mut Pool,
        subject: &mut Subject,
        report: &mut PluginReport,
    ) -> Result<Prepared<'_>, EarlyEnd> {
        let Options { case, boot, url, .. } = self.options;
        // What is wrong with the configuration should not have to wait for a boot.
        let (cases, _) = case_file::load(subject.repo(), &case.names)?;
        build::script(subject.repo())?;
        self.artifacts.remove_reports();
        let offline = boot.network == Network::Offline;
        let image = url.is_none().then(|| images::reference(self.image, subject));
        report.target = Some(report::Target { image, offline, ..Default::default() });

        // The boot needs the plugin's name, so a build that makes the manifest comes first.
        let manifest = subject.repo().plugin_path(MANIFEST);
        let builds_first = manifest.is_none_or(|path| subject.repo().entry(&path).is_none());
        if builds_first {
            self.build(subject, report).await?;
            subject.repo().require_plugin_dir()?;
        }
        let source = match url {
            Some(url) => Source::Url(url),
            None => self.find_image(pool, subject).await.unwrap_or_else(Source::Unavailable),
        };
        let mut needs = Requirements::new(subject, self.dependencies, boot)?;
        // A made-up chat does not belong in the pictures of a README.
        needs.user_data &= !case.scenarios.for_pictures;
        let at_first = needs.for_case(&cases.into_iter().next().unwrap_or_default());
        report.with = needs.reported_dependencies();
        let is_unaffected =
            self.backlog.is_some() && subject.rules.iter().all(|it| it.rule().is_static());
        let booting = async {
            if is_unaffected {
                return future::pending().await;
            }
            let started = Instant::now();
            let environment = match &source {
                Source::Url(url) => pool.attached.attach(url, &needs).await,
                Source::Image(_, image) => pool.acquire(image, &at_first, &self.progress).await,
                Source::Unavailable(error) => Err(error.clone()),
            };
            Ok((environment, started.elapsed().as_secs_f64()))
        };
        let planning = async {
            let mut check_status = Status::Pass;
            let rules_see_package = subject.repo().packing.rules_see_package;
            if !rules_see_package {
                check_status = self.check(subject, &source, report).await?;
            }
            if !builds_first {
                self.build(subject, report).await?;
            }
            // A rule may explain why there is nothing to pack, so that error waits for the check.
            let mut package = self.pack(subject, report).await;
            if rules_see_package {
                check_status = self.check(subject, &source, report).await?;
                package =
                    package.and_then(|it| it.require_same_as(&subject.view.reads()).map(|()| it));
            }
            let package = package?;
            if is_unaffected {
                return Err(EarlyEnd::Unaffected);
            }
            let plan = self.plan(subject, package, report).await?;
            let scenarios = self.scenarios(&plan, offline, report).await?;
            scenarios.warm_up(&needs.preload).await?;
            Ok::<_, EarlyEnd>((plan, scenarios, check_status))
        };
        let ((environment, seconds), (plan, scenarios, check_status)) =
            try_join(booting, planning).await?;

        let status = if environment.is_ok() { Status::Pass } else { Status::Error };
        report.stages.push(StageResult { case: None, stage: "up".into(), status, seconds });
        let environment = environment?;
        let target = report.target.insert(environment.describe().await?);
        // Facts that were read from the image do not name its release.
        report.a0.release = report.a0.release.take().or(target.release.clone());
        environment.require_ready_for(plan.subject.repo())?;
        Ok(Prepared { plan, scenarios, environment, needs, check_status })
    }

    async fn scenarios(
        &self,
        plan: &Plan,
        offline: bool,
        report: &mut PluginReport,
    ) -> Result<ScenarioRuns, EarlyEnd> {
        let mut options = self.options.case.scenarios.clone();
        if let Some(backlog) = self.backlog {
            options = backlog.scenarios(options);
        }
        let scenarios = ScenarioRuns::prepare(plan, &options, offline).await?;
        // `--watch` wants A0 anyway.
        let ends_early = !self.options.keep_going && self.backlog.is_none();
        if ends_early && undefined_steps::fail(plan, &scenarios, report).await? {
            let why =
                "a step has no definition, or two; pass `--keep-going` to run the rest anyway";
            return Err(EarlyEnd::Failed(why));
        }
        Ok(scenarios)
    }

    async fn find_image(&self, pool: &mut Pool, subject: &Subject) -> Result<Source<'static>> {
        let image = pool.image(self.image, subject, self.options.boot.pull, &self.progress).await?;
        let pin = subject.catalogue.image.as_ref().filter(|_| self.checker.options.bundles.locked);
        if pin.is_some_and(|pin| image.with_digest(&pin.digest.to_string()).is_none()) {
            let message = format!("`{}` is not the image that the lock pins", image.reference);
            return Err(Error::usage(message)
                .help("leave the choice of image to the lock, or drop `--locked`"));
        }
        Ok(Source::Image(pool.engine().await?, image))
    }

    async fn check(
        &self,
        subject: &mut Subject,
        source: &Source<'_>,
        report: &mut PluginReport,
    ) -> Result<Status, EarlyEnd> {
        if subject.rules_in(CHECK).is_empty() {
            return Ok(Status::Pass);
        }
        let task = self.progress.task(CHECK);
        // The stand-in has too little of A0 to judge a plugin's imports by.
        if let Source::Image(engine, image) = source
            && !image.stand_in
        {
            let note = |line: &str| self.progress.note(line);
            if let Err(error) = self.checker.use_image(subject, engine, image, note).await {
                let message = format!("the static rules could not read the image's A0: {error}");
                let warning = Finding::warning(message);
                report.warnings.push(warning.help("name its release with `--a0-version`"));
            }
            report.a0 = subject.report().a0;
        }
        let status = self.checker.run_static(subject, report).await?;
        task.finish(status);
        match status {
            Status::Fail if !self.options.keep_going => {
                Err(EarlyEnd::Failed("the check failed; pass `--keep-going` to start A0 anyway"))
            }
            status => Ok(status),
        }
    }

    async fn build(
        &self,
        subject: &mut Subject,
        report: &mut PluginReport,
    ) -> Result<(), EarlyEnd> {
        let task = self.progress.task("build");
        let (status, result) = match build::run(subject.repo()).await? {
            build::Outcome::NothingToBuild => return Ok(()),
            build::Outcome::Built(repo) => {
                subject.view = subject.view.with_repo(Arc::from(repo));
                report.name = subject.repo().plugin_name();
                (Status::Pass, Ok(()))
            }
            build::Outcome::Failed(error) => {
                report.error = Some(error);
                (Status::Fail, Err(EarlyEnd::Failed("the build failed")))
            }
        };
        report.stages.push(task.stage_result(None, "build", status));
        task.finish(status);
        result
    }

    async fn pack(&self, subject: &Subject, report: &mut PluginReport) -> Result<Package> {
        let task = self.progress.task("package");
        let package = Package::pack(subject.view.repo.clone()).await?;
        package.add_to(report);
        report.stages.push(task.stage_result(None, "package", Status::Pass));
        task.finish(Status::Pass);
        Ok(package)
    }

    async fn plan(
        &self,
        subject: &Subject,
        package: Package,
        report: &mut PluginReport,
    ) -> Result<Plan> {
        let (runtime, options) = (&self.checker.runtime, &self.options.case);
        let stages = subject.stages_of(&[stage::EACH_CASE, stage::ONCE].concat());
        Plan::new(runtime, subject, package, stages, &self.artifacts, options, report).await
    }
}
