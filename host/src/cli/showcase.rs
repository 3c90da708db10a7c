//! `a0kit media` and `a0kit docs`.

use std::path::{Path, PathBuf};

use super::run::Pipeline;
use crate::artifacts::JSON_REPORT;
use crate::error::{Error, Exit, Result};
use crate::output::{self, Format};
use crate::repo::Repo;
use crate::report::Report;
use crate::scenario::Showcase;
use crate::util::console;
use crate::util::files;
use crate::util::interrupt::Interrupt;

const REPORT_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Run the plugin anew, even if its last run passed and nothing has changed since
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    pipeline: Pipeline,
}

impl Args {
    pub async fn media(self, interrupt: &Interrupt) -> Result<Exit> {
        self.publish(|showcase| showcase.write_media(), interrupt).await
    }

    pub async fn docs(self, interrupt: &Interrupt) -> Result<Exit> {
        self.publish(|showcase| showcase.write_docs(), interrupt).await
    }

    async fn publish(
        mut self,
        write: fn(&Showcase) -> Result<Vec<String>>,
        interrupt: &Interrupt,
    ) -> Result<Exit> {
        let path = self.only_plugin()?;
        let options = &mut self.pipeline.lifecycle;
        let evidence = options.trial.artifacts.clone().unwrap_or_else(|| path.join("artifacts"));
        let show = |report: &Report| {
            let repo = Repo::open(&path)?;
            let showcase =
                report.plugins.first().and_then(|plugin| Showcase::of(&repo, plugin, &evidence));
            let done = showcase.as_ref().map(write).transpose()?;
            done.iter().flatten().for_each(|line| console::note(line));
            Ok::<_, Error>(done.is_some())
        };
        if let Some(last) = last_report(&evidence) {
            let target =
                last.plugins.first().and_then(|plugin| plugin.target.clone()).unwrap_or_default();
            let same_a0 =
                options.boot.images.iter().all(|image| Some(image) == target.image.as_ref());
            let is_whole = last.request.only.is_empty()
                && !last.request.narrowed_by.iter().any(|it| it.starts_with("--scenario"));
            if !self.fresh && same_a0 && is_whole && show(&last)? {
                return Ok(Exit::Pass);
            }
        }
        // A README may already embed what is about to be written, and so fail a static rule.
        options.no_check = true;
        options.trial.browser.for_pictures = true;
        let report = self.pipeline.run(interrupt).await?;
        if report.exit() == Exit::Pass && show(&report)? {
            return Ok(Exit::Pass);
        }
        output::print_report(&report, Format::Human)?;
        if report.exit() == Exit::Pass {
            return Err(Error::no_verdict(
                "nothing was written: a scenario did not pass, or files changed meanwhile",
            )
            .help(
                "pictures come only from a run in which the rules `behaviour/*` are on and pass",
            ));
        }
        console::note("nothing was written, because the run did not pass");
        Ok(report.exit())
    }

    fn only_plugin(&self) -> Result<PathBuf> {
        let Pipeline { plugins, lifecycle, .. } = &self.pipeline;
        if let Some(flag) = lifecycle.trial.browser.narrowing().next() {
            return Err(Error::usage(format!(
                "`{flag}` would leave scenarios out of the pictures"
            ))
            .help("drop the flag"));
        }
        match plugins
            .paths
            .first()
            .filter(|_| plugins.is_single() && lifecycle.boot.images.len() <= 1)
        {
            Some(path) => Repo::open_unlisted(path)?.dir().map(|_| path.clone()),
            None => {
                Err(Error::usage("pictures come from one plugin on one image")
                    .help("give one of each"))
            }
        }
    }
}

/// One that is missing or damaged is just made anew.
fn last_report(evidence: &Path) -> Option<Report> {
    serde_json::from_slice(&files::read(&evidence.join(JSON_REPORT), REPORT_BYTES).ok()?).ok()
}
