//! Copying source code out of a container.

use std::io::{Seek, Write};
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::Container;
use super::probe::Probe;
use crate::error::{Context, Result};

impl Container {
    /// Copies the first of `roots` that exists into `folder`, under `.site-packages/` the metadata
    /// of the Python distributions, and as `.programs` the names of the programs. Links are left
    /// out, and files that are not text are left empty.
    pub async fn export(&self, roots: &[&str], folder: &Path) -> Result<()> {
        let failed = || format!("could not write A0's source to {}", folder.display());
        let mut channel = self.probe().await?.open(&json!({ "op": "export", "roots": roots }), &[]);

        let mut archive = tempfile::tempfile().or_no_verdict(failed)?;
        loop {
            let message = channel.next_within(Duration::from_secs(120)).await?;
            match message.reply {
                Some(reply) => break Probe::parse::<bool>(&reply).map(drop)?,
                None => archive.write_all(&message.body).or_no_verdict(failed)?,
            }
        }
        archive
            .rewind()
            .and_then(|()| tar::Archive::new(archive).unpack(folder))
            .or_no_verdict(failed)
    }
}
