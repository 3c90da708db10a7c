//! `a0kit schema`.

use schemars::schema_for;

use crate::error::{Exit, Result};
use crate::output;
use crate::repo::Config;
use crate::report::Report;
use crate::report::baseline::Baseline;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file whose schema to print
    #[arg(ignore_case = true)]
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// What `--format json` writes
    Report,
    /// `a0kit.yml` and `.devkit.yml`
    Config,
    /// `a0kit.baseline.json`
    Baseline,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let schema = match self.file {
            File::Report => schema_for!(Report),
            File::Config => schema_for!(Config),
            File::Baseline => schema_for!(Baseline),
        };
        output::print(&format!("{:#}\n", schema.to_value()))?;
        Ok(Exit::Pass)
    }
}
