//! Reading an image without booting it.

use std::io::{Seek, Write};
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::container::Container;
use super::probe::Probe;
use super::{Engine, Image};
use crate::error::{Context, Result};

impl Container {
    /// A running container of the image in which nothing runs and nothing is written.
    pub(super) async fn pristine(engine: &Engine, image: &Image) -> Result<Self> {
        let idle = ["sleep", "infinity"].map(String::from);
        let container = Self::create(engine, Self::spec(image, idle.into())?).await?;
        container.start().await?;
        Ok(container)
    }
}

impl Engine {
    /// Copies A0's source into `folder`, and under `.site-packages/` the metadata of its Python
    /// distributions.
    ///
    /// Links are left out, and files that are not text are
    /// left empty.
    pub async fn export_source(&self, image: &Image, folder: &Path) -> Result<()> {
        let failed = || format!("could not write A0's source to {}", folder.display());
        let container = Container::pristine(self, image).await?;
        let mut channel = container.probe().await?.open(&json!({ "op": "export" }), &[]);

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
            .or_no_verdict(failed)?;
        // The source is here either way, and the next run removes what this one could not.
        if let Err(error) = container.remove().await {
            tracing::warn!("{error}");
        }
        Ok(())
    }
}
