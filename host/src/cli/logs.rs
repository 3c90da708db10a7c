//! `a0kit logs`.

use std::time::Duration;

use super::instance::Kept;
use crate::container::Log;
use crate::error::{Error, Exit, Result};
use crate::repo::Repo;
use crate::util::{console, files, secrets};
use crate::{a0, output};

const LAST_RUN: &str = "artifacts/a0.log";
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(super) struct Args {
    /// Go on showing new lines, until Ctrl-C
    #[arg(long, short)]
    follow: bool,
    #[command(flatten)]
    kept: Kept,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        // Opening it also tells a0kit the secrets in its settings.
        let repo = Repo::open(&self.kept.path)?;
        match a0::log::find(self.kept.engine.engine, &self.kept.path).await? {
            Some(log) => self.show(&log).await?,
            None => show_last_run(&repo)?,
        }
        Ok(Exit::Pass)
    }

    async fn show(&self, log: &Log) -> Result<()> {
        let mut shown = String::new();
        loop {
            let Some(is_running) = log.is_running().await? else {
                console::note("A0 is removed");
                return Ok(());
            };
            let mut text = log.read().await?;
            let goes_on = self.follow && is_running;
            if goes_on {
                text.truncate(secrets::maskable_end(&text));
            }
            if is_running && text != shown {
                a0::log::learn_secrets(log).await?;
            }
            output::print_log(text.strip_prefix(&shown).unwrap_or(&text))?;
            if !goes_on {
                return Ok(());
            }
            shown = text;
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}

fn show_last_run(repo: &Repo) -> Result<()> {
    let log = repo.dir().ok().and_then(|dir| files::read_in(dir, LAST_RUN, u64::MAX).ok());
    let Some(log) = log else {
        return Err(Error::usage(
            "no A0 is running for this repository, and no run has left a log",
        )
        .help("run `a0kit up` or `a0kit run` first"));
    };
    console::note(&format!("no A0 is running, so this is `{LAST_RUN}` of the last run"));
    output::print_log(&String::from_utf8_lossy(&log))
}
