//! `a0kit steps`.

use std::path::PathBuf;

use super::flags;
use crate::check::Checker;
use crate::error::{Error, Exit, Result};
use crate::output;
use crate::scenario::{Library, step_components};
use crate::util::escape::inline;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The repository whose own steps are listed too
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Refuse to compile steps in Rust, Go or C
    #[arg(long)]
    no_host_code: bool,
    #[command(flatten)]
    rules: flags::Rules,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let checker = Checker::new(self.rules.options(flags::host_code(self.no_host_code)))?;
        let subject = checker.open(&self.path).await?;
        let components = step_components(subject.repo(), &subject.catalogue).await?;
        let Library { definitions, faults, .. } =
            Library::of(&checker.runtime, &subject.view, &components).await?;
        if let Some(fault) = faults.first() {
            return Err(Error::usage(format!(
                "`{}` does not load: {}",
                fault.at.path, fault.message
            )));
        }
        let width =
            definitions.iter().map(|it| it.written.chars().count()).max().unwrap_or(0).min(60);
        let mut listing = String::new();
        for source in definitions.chunk_by(|a, b| a.source == b.source) {
            listing += &format!("{}\n", inline(&source[0].source));
            for definition in source {
                let [pattern, summary] =
                    [&definition.written, &definition.summary].map(|it| inline(it).to_string());
                listing.extend([format!("  {pattern:width$}  {summary}").trim_end(), "\n"]);
            }
        }
        output::print(&listing)?;
        Ok(Exit::Pass)
    }
}
