//! `a0kit facts`.

use std::path::PathBuf;

use super::flags;
use crate::check::{Checker, Options};
use crate::error::{Error, Exit, Result};
use crate::facts::{Table, release_number};
use crate::output;
use crate::repo::Repo;
use crate::util::console;
use crate::util::destination::Destination;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Each release with its checkout, such as `2.6=agent-zero`
    #[arg(value_name = "RELEASE=DIR", required = true, value_parser = parse_release)]
    releases: Vec<(String, PathBuf)>,
    /// Write the table here, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    bundles: flags::Bundles,
}

impl Args {
    pub(super) async fn run(mut self) -> Result<Exit> {
        if self.releases.len() > u64::BITS as usize {
            return Err(
                Error::usage("a table holds at most 64 releases").help("leave out the oldest")
            );
        }
        let destination = |path: PathBuf| Destination::new(&path, "a table of facts", is_table);
        let destination = self.output.map(destination).transpose()?;
        self.releases.sort_by_key(|(release, _)| release_number(release));
        let checker = Checker::new(Options { bundles: self.bundles.into(), ..Options::default() })?;
        let catalogue = checker.loader.catalogue(&Repo::default()).await?;
        let mut releases = Vec::new();
        for (release, source) in self.releases {
            let facts = checker.extract(&catalogue, &source).await?;
            console::note(&format!("A0 {release}: {} facts", facts.len()));
            releases.push((release, facts));
        }
        let table = Table::render(&releases);
        match destination {
            Some(file) => file.write(table)?,
            None => output::print(&table)?,
        }
        Ok(Exit::Pass)
    }
}

fn is_table(tsv: Vec<u8>) -> bool {
    let is_release = |name: &String| release_number(name.trim()).is_some();
    tsv.starts_with(b"release\t") && Table::new(tsv.into()).releases().iter().all(is_release)
}

fn parse_release(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(release, _)| release_number(release).is_some());
    let (release, dir) = parts.ok_or("write it as `2.6=DIR`")?;
    Ok((release.trim_start_matches(['v', 'V']).into(), dir.into()))
}
