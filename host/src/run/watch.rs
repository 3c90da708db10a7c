//! Notices a save. Only files that the rules see count, so ignored ones do not.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use notify::{Config, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;

use crate::error::{Context, Help, Result};
use crate::repo::{Entry, Repo};
use crate::util::digest::Digest;

/// An editor saves in several steps.
const DEBOUNCE: Duration = Duration::from_millis(150);

pub(crate) struct Watcher {
    paths: Vec<PathBuf>,
    /// Of the repositories, when the last change was noticed.
    digests: Vec<Digest>,
    written: Arc<Notify>,
    _watcher: RecommendedWatcher,
}

impl Watcher {
    pub(crate) fn new(paths: Vec<PathBuf>) -> Result<Self> {
        const NEXT_STEP: &str = "check the path; on Linux, raise `fs.inotify.max_user_watches`";
        let written = Arc::new(Notify::new());
        let signal = written.clone();
        // An error may stand for lost events.
        let on_event = move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                signal.notify_one();
            }
        };
        let mut watcher =
            RecommendedWatcher::new(on_event, Config::default().with_follow_symlinks(false))
                .or_no_verdict(|| "cannot watch files")?;
        for path in &paths {
            let cannot = || format!("cannot watch `{}`", path.display());
            let exact = path.canonicalize().or_usage(cannot).help(NEXT_STEP)?;
            // A zip is replaced as a whole, which only its folder sees.
            let watched = match exact.parent().filter(|_| exact.is_file()) {
                Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive),
                None => watcher.watch(&exact, RecursiveMode::Recursive),
            };
            watched.or_no_verdict(cannot).help(NEXT_STEP)?;
        }
        Ok(Self { digests: digests(&paths), paths, written, _watcher: watcher })
    }

    /// Waits until a repository differs from what it was at the last call.
    pub(crate) async fn changed(&mut self) {
        loop {
            self.written.notified().await;
            tokio::time::sleep(DEBOUNCE).await;
            let now = digests(&self.paths);
            if now != self.digests {
                self.digests = now;
                return;
            }
        }
    }
}

fn digests(paths: &[PathBuf]) -> Vec<Digest> {
    let digest = |path: &PathBuf| match Repo::open(path) {
        Ok(repo) => Digest::of_parts(repo.entries().iter().map(|it| state(&repo, it))),
        Err(error) => Digest::of(format!("{error:?}")),
    };
    paths.iter().map(digest).collect()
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
