//! The stages of a case as commands, against the A0 that `up` left running.

use std::sync::Arc;

use super::instance::Kept;
use crate::check::{Checker, Options};
use crate::engine::live::Live;
use crate::error::{Error, Exit, Result};
use crate::lifecycle::{
    Behaviour, Package, Plan, Progress, Stage, Trial, TrialOptions, build, conclude,
    evidence_folder, publish,
};
use crate::output::{self, Format};
use crate::report::{Report, Request};

#[derive(clap::Args)]
pub struct Args {
    /// The report's format on standard output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    kept: Kept,
    #[command(flatten)]
    trial: TrialOptions,
    #[command(flatten)]
    rules: Options,
}

impl Args {
    pub async fn doctor(mut self) -> Result<Exit> {
        self.rules.only = vec!["install/doctor".into()];
        self.run(Stage::VerifyInstalled).await
    }

    pub async fn run(mut self, stage: Stage) -> Result<Exit> {
        if self.trial.cases.len() > 1 {
            return Err(Error::usage("a stage plays one case").help("give `--case` once"));
        }
        let request =
            Request { narrowed_by: self.trial.narrowed_by(), ..self.rules.request(stage.name()) };
        let checker = Checker::new(self.rules)?;
        let mut subject = checker.open(&self.kept.path).await?;
        subject.rules.retain(|selected| selected.rule().stage == stage.name());
        if subject.rules.is_empty() {
            return Err(Error::usage(format!("no rule of `{}` is selected", stage.name()))
                .help("`a0kit rules` shows which are on; choose another `--profile` or `--only`"));
        }
        let site = self.kept.site().await?;
        // These two need the package's files, which the build may make.
        if matches!(stage, Stage::Install | Stage::VerifyInstalled) {
            let built = build(subject.repo(), self.trial.no_host_code).await?;
            let Ok(built) = built.inspect_err(output::print_error) else { return Ok(Exit::Fail) };
            if let Some(repo) = built {
                subject.view = subject.view.with_repo(Arc::new(repo));
            }
        }
        let package = Package::of(subject.repo())?;
        if stage == Stage::Install {
            site.demand_ready_for(subject.repo())?;
            if site.is_installed(&package.name).await? {
                return Err(Error::usage(format!("`{}` is already installed", package.name))
                    .help("run `a0kit uninstall` first"));
            }
        } else if self.trial.cases.is_empty() {
            self.trial.cases.extend(site.case().await?);
        }

        let folder = evidence_folder(self.trial.artifacts.as_deref(), Some(&self.kept.path))?;
        let mut plugin = subject.report();
        plugin.artifacts = Some(folder.location().to_string_lossy().into());
        let target = site.describe().await?;
        let plan = Plan::new(&checker.engine, &subject, package, &folder, &self.trial, &mut plugin)
            .await?;
        let mut behaviour = Behaviour::prepare(&plan, &self.trial, target.offline).await?;
        plugin.target = Some(target);
        let (case, progress) =
            (plan.cases.first().cloned().unwrap_or_default(), Progress::default());
        site.set_case(&case.name).await?;
        if stage == Stage::Install {
            behaviour.baseline(&Live::new(plan.scene(&site, &case))).await?;
        }
        let played = Trial::new(&plan, &site, &case, &mut behaviour, &mut plugin, &progress)
            .play(stage)
            .await;
        plugin.error = played.err();
        conclude(&subject, &mut plugin);

        let mut report = Report::new(request);
        report.add(plugin, subject.bundles());
        publish(&report, &folder)?;
        output::print_report(&report, self.format)?;
        Ok(report.exit())
    }
}
