//! Moving many files in and out of a container, as a tar archive.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::time::Duration;

use serde_json::json;

use super::Container;
use super::probe::Probe;
use crate::error::{Context, Result};

/// A plugin may keep gigabytes of packages and models in its folder.
const LIMIT: Duration = Duration::from_secs(15 * 60);
const PIECE_BYTES: u64 = 4 << 20;

impl Container {
    /// All that the globs match, with their paths from `/`. The file has no name, so nothing stays.
    pub async fn pack(&self, patterns: &[String]) -> Result<File> {
        let failed = || "could not keep files of A0's container in a temporary file";
        let request = json!({ "op": "pack", "patterns": patterns });
        let mut channel = self.probe().await?.open(&request, &[]);
        let mut archive = tempfile::tempfile().or_no_verdict(failed)?;
        loop {
            let message = channel.next_within(LIMIT).await?;
            match message.reply {
                Some(reply) => return Probe::parse::<bool>(&reply).map(|_| archive),
                None => archive.write_all(&message.body).or_no_verdict(failed)?,
            }
        }
    }

    pub async fn unpack(&self, mut archive: impl Read + Seek, folder: &str) -> Result<()> {
        let failed = || "could not read the files for A0's container";
        let size = archive.seek(SeekFrom::End(0)).or_no_verdict(failed)?;
        archive.rewind().or_no_verdict(failed)?;
        let request = json!({ "op": "unpack", "folder": folder, "size": size });
        let mut channel = self.probe().await?.open(&request, &[]);
        loop {
            if let Some(reply) = channel.next_within(LIMIT).await?.reply {
                return Probe::parse::<bool>(&reply).map(drop);
            }
            let mut piece = Vec::new();
            archive.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).or_no_verdict(failed)?;
            channel.send(&piece);
        }
    }
}
