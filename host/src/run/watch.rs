//! Notices a save. It asks the same listing that the rules see, so ignored files do not count.

use std::path::PathBuf;
use std::time::Duration;

use crate::repo::{Entry, Repo};
use crate::util::digest::Digest;

const INTERVAL: Duration = Duration::from_millis(300);

/// The state of some repositories at one moment.
#[derive(PartialEq, Eq)]
pub struct Stamp(Vec<Digest>);

impl Stamp {
    pub fn of(paths: &[PathBuf]) -> Self {
        let stamp = |path: &PathBuf| match Repo::open(path) {
            Ok(repo) => Digest::of_parts(repo.entries().iter().map(|it| state(&repo, it))),
            Err(error) => Digest::of(format!("{error:?}")),
        };
        Self(paths.iter().map(stamp).collect())
    }

    /// Waits until they differ from this, and then hold still: an editor saves in several steps.
    pub async fn outdated(&self, paths: &[PathBuf]) {
        let mut last = None;
        loop {
            let now = Some(Self::of(paths)).filter(|now| now != self);
            if now.is_some() && now == last {
                return;
            }
            last = now;
            tokio::time::sleep(INTERVAL).await;
        }
    }
}

fn state(repo: &Repo, Entry { path, size, executable, .. }: &Entry) -> String {
    let version = match repo.dir() {
        // A build writes its output anew in each run, which by time would start the next.
        Ok(dir) if repo.config().build.is_none() => {
            format!("{:?}", dir.symlink_metadata(path).and_then(|it| it.modified()).ok())
        }
        _ => Digest::of(repo.read(path).unwrap_or_default()).hex(),
    };
    format!("{path} {size} {executable} {version}")
}
