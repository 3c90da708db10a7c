//! `a0kit check-machine`.

use std::path::PathBuf;

use super::flags;
use crate::bundle::Lock;
use crate::container::Pull;
use crate::error::{Exit, Result};
use crate::machine::{self, Options, State};
use crate::repo::Repo;
use crate::{browser, output, run};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The repository, whose lock or configuration may name an image
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Get the image and chromedriver now, and not in the first run
    #[arg(long, conflicts_with = "offline")]
    fetch: bool,
    /// Check for a run with `--offline`, which cannot fetch chromedriver
    #[arg(long)]
    offline: bool,
    /// A0's image [default: the lock's, `a0_image`, or upstream's]
    #[arg(long, env = "A0_IMAGE")]
    image: Option<String>,
    /// When a run may fetch the image
    #[arg(long, env = "A0KIT_PULL", value_enum, default_value_t, ignore_case = true)]
    pull: Pull,
    /// The browser [default: Chrome or Chromium, wherever it is installed]
    #[arg(long, env = "A0KIT_CHROMIUM", value_name = "PROGRAM")]
    chromium: Option<PathBuf>,
    /// Its driver [default: the one that matches it]
    #[arg(long, env = "A0KIT_CHROMEDRIVER", value_name = "PROGRAM")]
    chromedriver: Option<PathBuf>,
    #[command(flatten)]
    engine: flags::Engine,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let repo = Repo::open_unlisted(&self.path)?;
        let pin = Lock::read(&repo)?.and_then(|lock| lock.image);
        let chosen = self.image.as_deref().filter(|name| !name.is_empty());
        let options = Options {
            engine: self.engine.engine,
            image: run::image_reference(chosen, pin.as_ref(), &repo),
            pull: self.pull,
            browser: browser::Options {
                chromium: self.chromium,
                chromedriver: self.chromedriver,
                offline: self.offline,
                ..Default::default()
            },
            fetch: self.fetch,
        };
        let needs = machine::check(&options).await;
        output::print(&output::machine::render(&needs))?;
        let lacks = needs.iter().any(|need| matches!(need.state, State::Missing(_)));
        Ok(if lacks { Exit::NoVerdict } else { Exit::Pass })
    }
}
