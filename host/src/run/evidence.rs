//! The folder in which a command leaves its report and its evidence.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::artifacts::Artifacts;
use crate::error::{Help, Result};
use crate::repo::Repo;
use crate::util::console;

const USUAL: &str = "artifacts";

/// One command has it at a time, so that a report never shows another run's pictures.
pub(crate) struct EvidenceFolder {
    pub artifacts: Artifacts,
    /// None where the file system has no locks.
    _lock: Option<File>,
}

impl EvidenceFolder {
    /// The folder that the user chose, else the usual one in the only repository, else that in the
    /// working folder.
    pub(crate) async fn claim(chosen: Option<&Path>, only: Option<&Path>) -> Result<Self> {
        let repo = only.map(Repo::open_unlisted).transpose()?.filter(|repo| repo.dir().is_ok());
        let artifacts = match (chosen, repo) {
            (Some(path), _) => Artifacts::at(path),
            (None, Some(repo)) => Artifacts::in_repo(&repo, USUAL),
            (None, None) => Artifacts::in_repo(&Repo::open_unlisted(".".as_ref())?, USUAL),
        };
        let artifacts = artifacts.help("name a folder that you can write to with `--artifacts`")?;
        let lock = lock(&artifacts.location()).await;
        artifacts.claim()?;
        Ok(Self { artifacts, _lock: lock })
    }
}

async fn lock(path: &Path) -> Option<File> {
    let folder = File::open(path).ok()?;
    let Err(TryLockError::WouldBlock) = folder.try_lock() else { return Some(folder) };
    console::note(&format!(
        "waiting for the other a0kit that writes to `{}`; `--artifacts` names another folder",
        path.display()
    ));
    tokio::task::spawn_blocking(move || folder.lock().ok().map(|()| folder)).await.ok()?
}
