//! `A0_REPORT_DIR`, the folder to which a plugin's own programs may write evidence.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use jiff::Timestamp;

use crate::artifacts::Artifacts;
use crate::error::{Context, Result};
use crate::util::{files, secrets};

/// File times come from a clock that lags by up to a tick.
const CLOCK_TICK_NANOS: i128 = 20_000_000;

/// When it is dropped, it masks the secrets in the files that were written while it lived.
pub(super) struct ReportDir {
    folder: Artifacts,
    /// In nanoseconds since 1970.
    since: i128,
}

impl ReportDir {
    pub(super) fn watch(folder: &Artifacts) -> Self {
        Self { folder: folder.clone(), since: Timestamp::now().as_nanosecond() - CLOCK_TICK_NANOS }
    }

    /// Links are not followed.
    fn mask_under(&self, folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            // Unlike the time of the last write, this one is new for a file that was moved here.
            let changed =
                i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec());
            if metadata.is_dir() {
                self.mask_under(&entry.path());
            } else if metadata.is_file()
                && changed >= self.since
                && let Err(error) = self.mask_in_place(&entry.path())
            {
                tracing::warn!("{error}; it may hold a secret");
            }
        }
    }

    fn mask_in_place(&self, path: &Path) -> Result<()> {
        let cannot = || format!("cannot read `{}`", path.display());
        let content = files::read(path, u64::MAX).or_no_verdict(cannot)?;
        let masked = secrets::mask_file(&content);
        let name = path.strip_prefix(self.folder.location()).ok().and_then(Path::to_str);
        match name {
            _ if masked == content => Ok(()),
            // A file of a0kit's must still be known as one afterwards.
            Some(name) if self.folder.may_save(name) => self.folder.save(name, masked).map(drop),
            _ => files::write(path, masked),
        }
    }
}

impl Drop for ReportDir {
    fn drop(&mut self) {
        self.mask_under(&self.folder.location());
    }
}
