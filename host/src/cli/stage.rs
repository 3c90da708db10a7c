//! The stages of a case as commands, against the A0 that `up` left running.

use super::flags;
use super::instance::Kept;
use crate::check::Checker;
use crate::error::{Error, Exit, Result};
use crate::output::{self, Format};
use crate::process::HostCode;
use crate::report::Request;
use crate::run::{CaseOptions, SingleStage, SingleStageOutcome};
use crate::stage::{Stage, UPDATE, VERIFY_INSTALLED};

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    kept: Kept,
    #[command(flatten)]
    cases: flags::Cases,
    #[command(flatten)]
    rules: flags::Rules,
    #[arg(skip)]
    release: flags::Release,
}

#[derive(clap::Args)]
pub(super) struct Update {
    #[command(flatten)]
    stage: Args,
    #[command(flatten)]
    release: flags::Release,
}

impl Update {
    pub(super) async fn run(self) -> Result<Exit> {
        Args { release: self.release, ..self.stage }.run(&UPDATE).await
    }
}

impl Args {
    /// Runs the rules that are called `doctor`, of any family.
    pub(super) async fn doctor(mut self) -> Result<Exit> {
        let checker = Checker::new(self.rules.clone().options(HostCode::Refused))?;
        let catalogue = checker.open(&self.kept.path).await?.catalogue;
        let ids = catalogue.rules().map(|rule| rule.id.clone());
        self.rules.only = ids.filter(|id| id.ends_with("/doctor")).collect();
        if self.rules.only.is_empty() {
            return Err(Error::usage("no bundle in use has a rule called `doctor`")
                .help("add `--bundle builtin`"));
        }
        self.run(&VERIFY_INSTALLED).await
    }

    pub(super) async fn run(self, stage: &'static Stage) -> Result<Exit> {
        let rules = self.rules.options(flags::host_code(self.cases.no_host_code));
        let narrowed_by = self.cases.narrowing().collect();
        let request = Request { narrowed_by, ..rules.request(stage.name) };
        let (checker, path) = (&*Checker::new(rules)?, &self.kept.path);
        let options = CaseOptions { from: self.release.from, ..self.cases.into() };
        let single = SingleStage { checker, path, options, stage };
        match single.run(&mut self.kept.pool()?, request).await? {
            SingleStageOutcome::Ran(report, folder) => {
                output::save_report(&report, &folder.artifacts)?;
                output::print_report(&report, self.format)?;
                Ok(report.exit())
            }
            SingleStageOutcome::BuildFailed(error) => {
                output::print_error(&error);
                Ok(Exit::Fail)
            }
        }
    }
}
