//! `a0kit new`.

use crate::error::{Exit, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a small working plugin
    Plugin(super::new_plugin::Args),
}

impl Command {
    pub async fn run(self) -> Result<Exit> {
        match self {
            Self::Plugin(args) => args.run().await,
        }
    }
}
