//! `a0kit audit`.

use std::path::{Path, PathBuf};

use super::flags;
use crate::audit;
use crate::error::{Context, Exit, Help, Result};
use crate::output::{self, audit as show};
use crate::report::Report;
use crate::util::digest::Digest;
use crate::util::files;
use crate::wasm::Compiler;

const ZIP_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A JSON report, such as `artifacts/report.json`
    report: PathBuf,
    /// Check the files again, and exit with 1 if the results differ from the report's
    #[arg(long)]
    replay: bool,
    /// Exit with 0 only if the report shows that this zip passed a full run on a real A0
    #[arg(long, value_name = "ZIP")]
    package: Option<PathBuf>,
    /// How to compile rules that are not in the cache yet
    #[arg(long, env = "A0KIT_COMPILER", value_enum, default_value_t, hide_short_help = true)]
    compiler: Compiler,
    #[command(flatten)]
    bundles: flags::Bundles,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let report = Report::read(&self.report)?;
        if !self.replay && self.package.is_none() {
            output::print(&show::overview(&report))?;
            return Ok(report.exit());
        }
        let mut holds = true;
        if self.replay {
            let replays = audit::replay(&report, self.bundles.into(), self.compiler).await?;
            output::print(&show::replays(&replays))?;
            holds &= replays.iter().all(|replay| replay.rules.is_empty());
        }
        if let Some(zip) = &self.package {
            let attestation = audit::attest(&report, digest(zip)?);
            output::print(&show::attestation(&zip.to_string_lossy(), &attestation))?;
            holds &= attestation.objections.is_empty();
        }
        Ok(if holds { Exit::Pass } else { Exit::Fail })
    }
}

fn digest(zip: &Path) -> Result<Digest> {
    let bytes = files::read(zip, ZIP_BYTES).or_usage(|| format!("cannot read `{}`", zip.display()));
    bytes.help("give the zip that `a0kit package` wrote").map(Digest::of)
}
