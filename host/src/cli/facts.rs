//! `a0kit facts`.

use std::path::{Path, PathBuf};

use super::flags;
use crate::check::{Checker, Options};
use crate::error::{Context, Error, Exit, Help, Result};
use crate::facts::{Table, release_number};
use crate::output;
use crate::place::Place;
use crate::repo::{Limits, Repo};
use crate::util::destination::Destination;
use crate::util::{console, files};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Each release with its checkout, such as `2.6=agent-zero`
    #[arg(value_name = "RELEASE=DIR", required = true, value_parser = parse_release)]
    releases: Vec<(String, PathBuf)>,
    /// Write the table here, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the releases that this file has, so that they need no checkout
    #[arg(long, requires = "output")]
    add: bool,
    #[command(flatten)]
    bundles: flags::Bundles,
}

impl Args {
    pub(super) async fn run(self) -> Result<Exit> {
        let destination = |path| Destination::new(path, "a table of facts", is_table);
        let destination = self.output.as_deref().map(destination).transpose()?;
        let old = self.output.as_deref().filter(|_| self.add).map(read_table).transpose()?;
        let checker = Checker::new(Options { bundles: self.bundles.into(), ..Options::default() })?;
        let catalogue = checker.loader.catalogue(&Repo::default()).await?;
        let mut releases = Vec::new();
        for (release, source) in self.releases {
            let facts = checker.extract(&catalogue, &source).await?;
            console::note(&format!("A0 {release}: {} facts", facts.len()));
            releases.push((release, facts));
        }
        let table = old.unwrap_or_default().render_with(&releases);
        match destination {
            Some(file) => file.write(table)?,
            None => output::print(&table)?,
        }
        Ok(Exit::Pass)
    }
}

fn read_table(path: &Path) -> Result<Table> {
    let name = path.to_string_lossy();
    let bytes = files::read(path, Limits::default().bundle_bytes)
        .or_usage(|| format!("cannot read `{name}`"))
        .help("leave out `--add` to start a new table")?;
    let table =
        Table::new(a0kit_text::decode(bytes).map_err(|bad| Error::not_utf8(&name, bad))?.into());
    match table.first_bad_line() {
        None => Ok(table),
        Some(line) => Err(Error::usage(format!("`{name}` has a line that is not a fact"))
            .at(Place::position(name, line, 1))
            .help("restore the file from Git")),
    }
}

fn is_table(tsv: Vec<u8>) -> bool {
    let tsv = a0kit_text::decode(tsv).unwrap_or_default();
    let is_release = |name: &String| release_number(name).is_some();
    tsv.starts_with("release\t") && Table::new(tsv.into()).releases().iter().all(is_release)
}

fn parse_release(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(release, _)| release_number(release).is_some());
    let (release, dir) = parts.ok_or("write it as `2.6=DIR`")?;
    Ok((release.trim_start_matches(['v', 'V']).into(), dir.into()))
}
