//! `a0kit run`.

use std::num::NonZeroU8;

use clap::builder::PossibleValuesParser;
use futures_util::future::join;

use super::flags;
use super::plugins::Plugins;
use crate::check::Checker;
use crate::error::{Exit, Result};
use crate::output::{self, Format};
use crate::report::{Report, Request};
use crate::run::{self, Fleet, Save, Watcher};
use crate::stage;
use crate::util::console;
use crate::util::interrupt::Interrupt;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// At each save, run again what it can affect, in the same A0, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    run: WholeRun,
}

/// The flags of a whole run, for every command that makes one.
#[derive(clap::Args)]
pub(super) struct WholeRun {
    #[command(flatten)]
    pub plugins: Plugins,
    /// Go on after a failed check or case
    #[arg(long, help_heading = "Lifecycle")]
    keep_going: bool,
    /// Skip the rules of `a0kit check`
    #[arg(long, help_heading = "Lifecycle")]
    pub no_check: bool,
    /// Leave out this stage
    #[arg(long, help_heading = "Lifecycle", value_name = "STAGE", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(optional_stages()))]
    skip: Vec<String>,
    /// Leave A0 running, and use it again next time; `a0kit down` removes it
    #[arg(long, help_heading = "Lifecycle")]
    keep: bool,
    /// Run this many plugins at a time, each in an A0 of its own
    #[arg(long, help_heading = "Lifecycle", value_name = "N", default_value = "1")]
    #[arg(conflicts_with_all = ["keep", "pause", "url"])]
    jobs: NonZeroU8,
    /// Use this running A0, logging in as $A0_USERNAME with $A0_PASSWORD
    #[arg(long, help_heading = "Lifecycle", conflicts_with_all = ["images", "keep"])]
    url: Option<String>,
    #[command(flatten)]
    release: flags::Release,
    #[command(flatten)]
    pub cases: flags::Cases,
    #[command(flatten)]
    pub boot: flags::Booting,
    #[command(flatten)]
    pub rules: flags::Rules,
}

impl WholeRun {
    /// Runs once, and cleans up.
    pub(super) async fn once(&self, interrupt: &Interrupt) -> Result<Report> {
        let (mut fleet, request) = self.fleet(false)?;
        let report = self.round(&mut fleet, request, interrupt).await;
        close(fleet).await;
        report
    }

    fn fleet(&self, watch: bool) -> Result<(Fleet, Request)> {
        let rules = self.rules.clone().options(flags::host_code(self.cases.no_host_code));
        let request = Request { narrowed_by: self.narrowing(watch), ..rules.request("run") };
        let options = run::Options {
            keep_going: self.keep_going,
            no_check: self.no_check,
            skip: self.skip.clone(),
            jobs: self.jobs,
            keep: self.keep,
            watch,
            url: self.url.clone(),
            is_narrowed: !request.narrowed_by.is_empty(),
            case: run::CaseOptions { from: self.release.from.clone(), ..self.cases.clone().into() },
            boot: self.boot.clone().into(),
        };
        Ok((Fleet::new(Checker::new(rules)?, options, &self.plugins.paths)?, request))
    }

    /// The flags that leave part of a full run out.
    fn narrowing(&self, watch: bool) -> Vec<String> {
        let flags = [
            ("--watch", watch),
            ("--no-check", self.no_check),
            ("--no-host-code", self.cases.no_host_code),
            ("--url", self.url.is_some()),
        ];
        let given = flags.into_iter().filter(|&(_, is_given)| is_given);
        let skipped = self.skip.iter().map(|stage| format!("--skip {stage}"));
        given.map(|(flag, _)| flag.into()).chain(skipped).chain(self.cases.narrowing()).collect()
    }

    async fn round(
        &self,
        fleet: &mut Fleet,
        request: Request,
        interrupt: &Interrupt,
    ) -> Result<Report> {
        let (paths, shard) = self.plugins.share();
        let (report, folder) = fleet.run(&paths, Request { shard, ..request }, interrupt).await?;
        output::save_report(&report, &folder.artifacts).and(Ok(report))
    }
}

fn optional_stages() -> impl Iterator<Item = &'static str> {
    stage::all().filter(|stage| !stage.is_required).map(|stage| stage.name)
}

/// The verdict stands either way, and the next run removes what this one could not.
async fn close(fleet: Fleet) {
    if let Err(error) = fleet.close().await {
        tracing::warn!("{error}");
    }
}

fn describe(Save { files, .. }: &Save) -> String {
    match &Vec::from_iter(files)[..] {
        [only] => format!("`{only}` has changed"),
        several => format!("{} files have changed", several.len()),
    }
}

impl Args {
    pub(super) async fn run(self, interrupt: &Interrupt) -> Result<Exit> {
        if self.watch {
            return self.watch(interrupt).await;
        }
        let report = self.run.once(interrupt).await?;
        output::print_report(&report, self.format)?;
        Ok(report.exit())
    }

    async fn watch(&self, interrupt: &Interrupt) -> Result<Exit> {
        let mut watcher =
            Watcher::new([&self.run.plugins.paths[..], &self.run.boot.with].concat())?;
        let (mut fleet, request) = self.run.fleet(true)?;
        while !interrupt.has_fired() {
            let report = self.run.round(&mut fleet, request.clone(), interrupt).await;
            if interrupt.has_fired() {
                break;
            }
            // The next save may fix even a wrong configuration.
            if let Err(error) = report.and_then(|it| output::print_report(&it, self.format)) {
                output::print_error(&error);
            }
            console::note("the red-proof and the later stages are left to a run without `--watch`");
            console::note("waiting for a save; Ctrl-C ends it");
            let saves = tokio::select! {
                (saves, ()) = join(watcher.changed(), fleet.get_ready()) => saves,
                () = interrupt.fired() => break,
            };
            console::clear();
            for save in &saves {
                console::note(&describe(save));
                fleet.note(save);
            }
        }
        close(fleet).await;
        Ok(Exit::Interrupted)
    }
}
