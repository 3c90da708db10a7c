//! The stages of a case as commands, against the A0 that `up` left running.

use super::instance::Kept;
use crate::check::{Checker, Options};
use crate::error::{Exit, Result};
use crate::output::{self, Format};
use crate::run::{Solo, Stage, TrialOptions};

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

    pub async fn run(self, stage: Stage) -> Result<Exit> {
        let checker = Checker::new(self.rules)?;
        let solo = Solo { checker: &checker, path: &self.kept.path, options: self.trial, stage };
        let played = solo.run(&mut self.kept.dock()?).await?.inspect_err(output::print_error);
        let Ok((report, folder)) = played else { return Ok(Exit::Fail) };
        output::save_report(&report, &folder.artifacts)?;
        output::print_report(&report, self.format)?;
        Ok(report.exit())
    }
}
