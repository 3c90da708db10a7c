//! The files that `build:` makes, which ship even when Git ignores them.

use std::io;
use std::time::SystemTime;

use cap_std::fs::{Dir, MetadataExt};

use super::{Entry, Kind, Repo, layout};
use crate::error::{Context, Error, Result};
use crate::util::glob::{PathGlob, Wildcards};

impl Repo {
    /// Opens it again after a build that began at `started`. The output is what `build_outputs`
    /// names or, without that key, what was written since.
    pub fn after_build(&self, started: SystemTime) -> Result<Self> {
        let mut repo = Self::open(&self.path)?;
        let Some(plugin_dir) = repo.plugin_dir.clone() else { return Ok(repo) };
        let named = repo.build_outputs()?;
        let started = started.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let is_output = |path: &str, changed: (i64, i64)| match named.is_empty() {
            true => changed >= (started.as_secs().cast_signed(), started.subsec_nanos().into()),
            false => named.iter().any(|glob| glob.covers(path)),
        };
        let outputs = files_of(repo.dir()?, &plugin_dir, is_output)
            .or_usage(|| "cannot list what the build made")?;
        repo.entries.extend(outputs);
        repo.entries.sort_by(|a, b| a.path.cmp(&b.path));
        repo.entries.dedup_by(|a, b| a.path == b.path);
        match repo.limits().files {
            limit if repo.entries.len() <= limit => Ok(repo),
            limit => {
                Err(Error::usage(format!("the build made more than the limit of {limit} files"))
                    .help("name what ships under `build_outputs`, or raise `limits.files`"))
            }
        }
    }

    fn build_outputs(&self) -> Result<Vec<PathGlob>> {
        let named = self.config().build_outputs.iter();
        let named = named.map(|path| path.trim_start_matches("./").trim_end_matches('/'));
        named
            .map(|path| PathGlob::new(path, Wildcards::AcrossFolders))
            .collect::<Result<_, _>>()
            .or_usage(|| "`build_outputs` is wrong")
            .map_err(|error| error.at(self.settings.locate(&["build_outputs"])))
    }
}

/// The plugin's regular files that `wanted` picks by path and change time, ignored or not.
fn files_of(
    root: &Dir,
    plugin_dir: &str,
    wanted: impl Fn(&str, (i64, i64)) -> bool,
) -> io::Result<Vec<Entry>> {
    let top = if plugin_dir.is_empty() { String::new() } else { format!("{plugin_dir}/") };
    let (mut pending, mut found) = (vec![top], Vec::new());
    while let Some(folder) = pending.pop() {
        let items = match root.read_dir(format!("./{folder}")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            items => items?,
        };
        for item in items {
            let item = item?;
            let Some(name) = item.file_name().into_string().ok().filter(|it| it != ".git") else {
                continue;
            };
            let now = item.metadata()?;
            let executable = now.mode() & 0o100 != 0;
            let mut entry =
                Entry::new(format!("{folder}{name}"), Kind::File, now.len(), executable);
            entry.ships = layout::ships(plugin_dir, &entry);
            if entry.ships && now.is_dir() {
                pending.push(entry.path + "/");
            } else if entry.ships
                && now.is_file()
                && wanted(&entry.path, (now.ctime(), now.ctime_nsec()))
            {
                found.push(entry);
            }
        }
    }
    Ok(found)
}
