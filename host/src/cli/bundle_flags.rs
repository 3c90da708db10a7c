//! Flags that the subcommands of `a0kit bundle` share.

use std::path::Path;

use crate::bundle::{Choice, Keys, Loaded};
use crate::check::{Checker, Options};
use crate::error::Result;
use crate::repo::Repo;

/// The formats of what is not a report.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Data {
    #[default]
    Human,
    Json,
}

#[derive(Default, clap::Args)]
pub(super) struct Trust {
    /// Require a signature by this minisign public key or key file [default: `keys` in a0kit.yml]
    #[arg(long = "key", value_name = "KEY", env = "A0KIT_KEY", value_delimiter = ',')]
    keys: Vec<String>,
}

impl Trust {
    pub(super) fn options(&self) -> Options {
        Options {
            bundles: Choice { keys: self.keys.clone(), ..Choice::default() },
            ..Options::default()
        }
    }

    /// The bundle, if it is signed as the flags or the working folder's configuration demand.
    pub(super) async fn fetch(&self, checker: &Checker, reference: &str) -> Result<Loaded> {
        let mut loaded = checker.loader.fetch_reference(reference).await?;
        Keys::new(&self.keys, &Repo::open_unlisted(Path::new("."))?)?.enforce(&mut loaded)?;
        Ok(loaded)
    }

    pub(super) async fn load(&self, reference: &str) -> Result<Loaded> {
        self.fetch(&*Checker::new(self.options())?, reference).await
    }
}
