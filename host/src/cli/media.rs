//! `a0kit media` and `a0kit docs`.

use super::run::WholeRun;
use crate::check::Checker;
use crate::error::{Error, Exit, Result};
use crate::media::{Kind, Writer};
use crate::output::{self, Format};
use crate::process::HostCode;
use crate::repo::Repo;
use crate::util::console;
use crate::util::interrupt::Interrupt;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Run the plugin again, even if its last run passed and nothing has changed since
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    run: WholeRun,
}

impl Args {
    pub(super) async fn run(mut self, kind: Kind, interrupt: &Interrupt) -> Result<Exit> {
        let repo = self.only_plugin()?;
        let evidence = self.run.cases.artifacts.clone().unwrap_or(repo.path.join("artifacts"));
        let mut writer = Writer::new(kind, &repo, evidence)?;
        let checker = Checker::new(self.run.rules.clone().options(HostCode::Refused))?;
        if !self.fresh
            && let Some(last) = writer.last_report(&self.run.boot.images)
            && writer.write_from(&last, &checker).await?
        {
            return Ok(Exit::Pass);
        }

        // A README may already embed what is about to be written, and so fail a static rule.
        self.run.no_check = true;
        self.run.cases.browser.for_pictures = true;
        let report = self.run.once(interrupt).await?;
        if report.exit() == Exit::Pass && writer.write_from(&report, &checker).await? {
            return Ok(Exit::Pass);
        }
        output::print_report(&report, Format::Human)?;
        if report.exit() == Exit::Pass {
            let message =
                "nothing was written: a scenario did not pass, or files changed meanwhile";
            return Err(Error::no_verdict(message).help(
                "run it again; a0kit takes pictures only from a run in which the scenarios pass",
            ));
        }
        console::note("nothing was written, because the run did not pass");
        Ok(report.exit())
    }

    fn only_plugin(&self) -> Result<Repo> {
        let WholeRun { plugins, cases, boot, .. } = &self.run;
        if let Some(flag) = cases.browser.narrowing().next() {
            let message = format!("`{flag}` would leave scenarios out of the pictures");
            return Err(Error::usage(message).help("drop the flag"));
        }
        match &plugins.paths[..] {
            [path] if plugins.is_single() && boot.images.len() <= 1 => Repo::open_unlisted(path),
            _ => Err(Error::usage("pictures come from one plugin on one image")
                .help("give one path and at most one `--image`")),
        }
    }
}
