//! `a0kit new plugin`.

use std::path::PathBuf;

use super::init::Init;
use crate::error::{Exit, Result};
use crate::init::scaffold;
use crate::output;
use crate::rule::Profile;
use crate::util::escape::plain;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// The plugin's name in A0 [default: from the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Which rules to follow
    #[arg(long, ignore_case = true, default_value_t = Profile::Plugin)]
    profile: Profile,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let name = scaffold::write(&self.dir, self.name, self.profile)?;
        Init::of(self.dir.clone()).adopt().await?;
        let next = match self.profile {
            Profile::Plugin | Profile::Hub => "`a0kit check` and `a0kit run`",
            Profile::Devkit | Profile::Strict => "`a0kit media` for the README, then `a0kit run`",
        };
        let dir = self.dir.display();
        let lines = format!("created the plugin `{name}` in {dir}\nnext, in that folder: {next}\n");
        output::print(&plain(&lines)).and(Ok(Exit::Pass))
    }
}
