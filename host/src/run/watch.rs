//! Notices a save. Only files that the rules see count, so ignored ones do not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{Config, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;

use crate::error::{Context, Help, Result};
use crate::repo::{Entry, Repo};
use crate::util::digest::Digest;

/// An editor saves in several steps.
const DEBOUNCE: Duration = Duration::from_millis(150);

/// The path of each file, with a text that changes when the file does.
type Listing = BTreeSet<(String, String)>;

/// The files of one repository that were written, added or removed.
pub(crate) struct Save {
    pub repo: PathBuf,
    pub files: BTreeSet<String>,
}

pub(crate) struct Watcher {
    /// As they were when the last change was noticed.
    repos: Vec<(PathBuf, Listing)>,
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
        let repos = paths.iter().map(|path| (path.clone(), listing(path))).collect();
        Ok(Self { repos, written, _watcher: watcher })
    }

    /// Waits until a repository differs from what it was at the last call.
    pub(crate) async fn changed(&mut self) -> Vec<Save> {
        loop {
            self.written.notified().await;
            tokio::time::sleep(DEBOUNCE).await;
            let mut saves = Vec::new();
            for (repo, before) in &mut self.repos {
                let now = listing(repo);
                let changed = now.symmetric_difference(before).map(|(path, _)| path.clone());
                let files = BTreeSet::from_iter(changed);
                saves.extend((!files.is_empty()).then(|| Save { repo: repo.clone(), files }));
                *before = now;
            }
            if !saves.is_empty() {
                return saves;
            }
        }
    }
}

/// A repository that cannot be opened has one file, which stands for all.
fn listing(repo: &Path) -> Listing {
    match Repo::open(repo) {
        Ok(repo) => repo.entries().iter().map(|it| (it.path.clone(), state(&repo, it))).collect(),
        Err(error) => Listing::from([(".".into(), format!("{error:?}"))]),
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
    format!("{size} {executable} {version}")
}
