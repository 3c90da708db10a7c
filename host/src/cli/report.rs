//! `a0kit report`.

use std::path::{Path, PathBuf};

use crate::error::{Exit, Result};
use crate::output::{self, Format};
use crate::report::{self, Report};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Join the reports of all shards into one
    Merge {
        /// A JSON report, such as `artifacts/report.json`
        #[arg(required = true, value_name = "REPORT")]
        reports: Vec<PathBuf>,
        /// The format of the joined report
        #[arg(long, value_enum, default_value_t = Format::Json, ignore_case = true)]
        format: Format,
        #[command(flatten)]
        delivery: Delivery,
    },
    /// Render a JSON report in another format
    Convert {
        /// A JSON report, such as `artifacts/report.json`
        report: PathBuf,
        /// The format to render
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        format: Format,
        #[command(flatten)]
        delivery: Delivery,
    },
}

#[derive(clap::Args)]
pub(super) struct Delivery {
    /// Write to this file, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit 0 whatever the report's verdict is
    #[arg(long)]
    exit_zero: bool,
}

impl Command {
    pub(super) async fn run(self) -> Result<Exit> {
        match self {
            Self::Convert { report, format, delivery } => {
                delivery.of(&read(&report, format)?, format)
            }
            Self::Merge { reports, format, delivery } => {
                let parts = reports
                    .iter()
                    .map(|path| Ok((path.to_string_lossy().into(), read(path, format)?)));
                delivery.of(&report::merge(parts.collect::<Result<_>>()?)?, format)
            }
        }
    }
}

impl Delivery {
    fn of(&self, report: &Report, format: Format) -> Result<Exit> {
        match &self.output {
            Some(path) => output::write_report(report, format, path)?,
            None => output::print_report(report, format)?,
        }
        Ok(if self.exit_zero { Exit::Pass } else { report.exit() })
    }
}

fn read(path: &Path, format: Format) -> Result<Report> {
    let mut report = Report::read(path)?;
    if format == Format::Html {
        report.find_artifacts_under(&Path::new(".").join(path).with_file_name(""));
    }
    Ok(report)
}
