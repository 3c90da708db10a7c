//! `a0kit lsp`.

use super::flags;
use crate::check::Checker;
use crate::error::{Exit, Result};
use crate::lsp;
use crate::process::HostCode;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Some editors add this. The server always talks on standard input and output
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    rules: flags::Rules,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        lsp::serve(Checker::new(self.rules.options(HostCode::Refused))?).await
    }
}
