//! `a0kit run`.

use futures_util::FutureExt;

use super::plugins::Plugins;
use crate::check::{Checker, Options};
use crate::error::{Exit, Result};
use crate::output::{self, Format};
use crate::report::{Report, Request};
use crate::run::watch::Stamp;
use crate::run::{RunOptions, Runner};
use crate::util::console;
use crate::util::interrupt::Interrupt;

#[derive(clap::Args)]
pub struct Args {
    /// The report's format on standard output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Run again at each save, in the same A0, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pipeline: Pipeline,
}

/// The flags of a whole run, for every command that makes one.
#[derive(clap::Args)]
pub struct Pipeline {
    #[command(flatten)]
    pub plugins: Plugins,
    #[command(flatten)]
    pub lifecycle: RunOptions,
    #[command(flatten)]
    pub rules: Options,
}

impl Pipeline {
    /// Runs it once, and cleans up.
    pub async fn run(&self, interrupt: &Interrupt) -> Result<Report> {
        let mut runner = self.runner()?;
        let report = self.round(&mut runner, interrupt).await;
        close(runner).await;
        report
    }

    fn runner(&self) -> Result<Runner> {
        Runner::new(Checker::new(self.rules.clone())?, self.lifecycle.clone(), &self.plugins.paths)
    }

    async fn round(&self, runner: &mut Runner, interrupt: &Interrupt) -> Result<Report> {
        let ((paths, shard), narrowed_by) = (self.plugins.share(), self.lifecycle.narrowed_by());
        let request = Request { shard, narrowed_by, ..self.rules.request("run") };
        let (report, folder) = runner.run(&paths, request, interrupt).await?;
        output::save_report(&report, &folder.artifacts).and(Ok(report))
    }
}

/// The verdict stands either way, and the next run removes what this one could not.
async fn close(runner: Runner) {
    if let Err(error) = runner.close().await {
        tracing::warn!("{error}");
    }
}

impl Args {
    pub async fn run(self, interrupt: &Interrupt) -> Result<Exit> {
        if self.watch {
            return self.watch(interrupt).await;
        }
        let report = self.pipeline.run(interrupt).await?;
        output::print_report(&report, self.format)?;
        Ok(report.exit())
    }

    async fn watch(&self, interrupt: &Interrupt) -> Result<Exit> {
        let Pipeline { plugins, lifecycle, .. } = &self.pipeline;
        let watched = [&plugins.paths[..], &lifecycle.boot.with].concat();
        let mut runner = self.pipeline.runner()?;
        while !interrupt.has_fired() {
            let stamp = Stamp::of(&watched);
            let report = self.pipeline.round(&mut runner, interrupt).await;
            if interrupt.has_fired() {
                break;
            }
            // The next save may mend even a wrong configuration.
            if let Err(error) = report.and_then(|report| output::print_report(&report, self.format))
            {
                output::print_error(&error);
            }
            console::note("waiting for a save; Ctrl-C ends it");
            let _ = interrupt.cuts(stamp.outdated(&watched).map(Ok)).await;
        }
        close(runner).await;
        Ok(Exit::Interrupted)
    }
}
