//! The plugins that a command works on, and its share of them.

use std::path::PathBuf;

use crate::report::Shard;
use crate::util::digest::Digest;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Plugins {
    /// One or more plugins, each a repository, a folder or a zip
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Split the plugins into N parts and take part I; `a0kit report merge` joins the reports
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
}

impl Plugins {
    /// This process's paths, and what its report must say so that a missing shard is noticed.
    pub(super) fn share(&self) -> (Vec<PathBuf>, Option<Shard>) {
        let Some((index, count)) = self.shard else { return (self.paths.clone(), None) };
        // Machines may expand the same glob in different orders.
        let mut paths = self.paths.clone();
        paths.sort();
        let work = Digest::of_parts(paths.iter().map(|path| path.as_os_str().as_encoded_bytes()));
        (
            paths.into_iter().skip(index - 1).step_by(count).collect(),
            Some(Shard { index, count, work }),
        )
    }

    /// With one plugin, an error ends the command. With several it is that plugin's verdict.
    pub(super) fn is_single(&self) -> bool {
        self.paths.len() == 1 && self.shard.is_none()
    }
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
    let valid = numbers.filter(|&(index, count)| (1..=count).contains(&index));
    valid.ok_or("write it as `2/4`, with I from 1 to N")
}
