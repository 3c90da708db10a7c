//! `a0kit completions`.

use clap_complete::Shell;

use crate::error::{Exit, Result};
use crate::output;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The shell that you use
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub(super) async fn run(self, mut command: clap::Command) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "a0kit", &mut script);
        output::print(&String::from_utf8_lossy(&script)).and(Ok(Exit::Pass))
    }
}
