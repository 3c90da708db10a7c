//! Comparing the whole container with a baseline, and going back to it.
//!
//! The probe does the work next to the files. The baseline lives in the container, so it serves
//! later processes too.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::probe::Probe;
use super::{Container, Image};
use crate::error::Result;

/// Storage without layers needs a walk over every file.
const WALK_LIMIT: Duration = Duration::from_secs(15 * 60);

/// All that differs from the baseline, A0's own writes included.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Changes {
    /// By path, those of no package first. An added folder is listed with all in it, one that is
    /// gone alone.
    pub files: Vec<FileChange>,
    /// How many more files, of no package, differ. The list stops at 50,000.
    pub unlisted_files: u64,
    pub packages: Vec<PackageChange>,
    /// Those that the baseline has no match for by command line, and that did not end within a
    /// second.
    pub processes: Vec<Process>,
    pub listeners: Vec<Listener>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Added,
    /// In content, kind, permissions or owner. A rewrite with the same content is no change.
    Changed,
    Gone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A socket, a pipe or a device.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct FileChange {
    /// Absolute. Bytes that are not UTF-8 are written as `\xNN`.
    pub path: String,
    pub change: Change,
    pub kind: FileKind,
    /// The entry of [`Changes::packages`] whose own list of files has this one.
    pub package: Option<String>,
    /// The old and new content of a text file of at most 256 KiB and of no package. It may hold
    /// secrets.
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ecosystem {
    Python,
    /// dpkg.
    System,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct PackageChange {
    pub ecosystem: Ecosystem,
    /// For Python, in the normal form of PEP 503.
    pub name: String,
    /// The version at the baseline, and now. `None` where it is not installed.
    pub before: Option<String>,
    pub after: Option<String>,
    /// The names of all that it may pull in, optional parts included.
    pub requires: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Process {
    pub pid: u32,
    pub command: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Listener {
    /// `tcp` or `udp`.
    pub protocol: String,
    pub address: String,
    pub port: u16,
}

impl Container {
    /// Records the container as it is now, in place of any earlier baseline.
    pub async fn take_snapshot(&self) -> Result<()> {
        // 0 would be safe as well: it only means that nothing is known to be untouched.
        let created = self.summary().await?.map_or(0, |summary| summary.created);
        let request = json!({ "op": "take-baseline", "created": created });
        self.probe().await?.call::<bool>(&request, &[], WALK_LIMIT).await.map(drop)
    }

    /// What differs from the baseline. Without one, this is an error.
    pub async fn changes(&self, image: &Image) -> Result<Changes> {
        self.compare("compare", image).await
    }

    /// The command line of each process that the baseline does not have.
    pub async fn new_commands(&self) -> Result<Vec<String>> {
        let request = json!({ "op": "new-commands" });
        Ok(self.probe().await?.call(&request, &[], WALK_LIMIT).await?.0)
    }

    /// Ends new processes and puts files back, then compares again and returns what still differs.
    pub async fn restore(&self, image: &Image) -> Result<Changes> {
        self.compare("restore", image).await
    }

    /// The baseline leaves out what is still as in the image, so the probe may ask for originals on
    /// the way.
    async fn compare(&self, op: &str, image: &Image) -> Result<Changes> {
        let probe = self.probe().await?;
        let mut channel = probe.open(&json!({ "op": op }), &[]);
        loop {
            let message = channel.next_within(WALK_LIMIT).await?;
            if let Some(reply) = message.reply {
                return Probe::parse(&reply);
            }
            let pristine = self
                .pristine
                .get_or_try_init(async || {
                    Container::pristine(self.engine(), image, self.pythons).await.map(Box::new)
                })
                .await?;
            let request = json!({ "op": "original" });
            channel.send(
                &pristine.probe().await?.call::<bool>(&request, &message.body, WALK_LIMIT).await?.1,
            );
        }
    }
}
