//! Finding A0's image, and pulling it when that is allowed.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::TryStreamExt;
use serde::{Deserialize, Serialize};

use super::Engine;
use super::engine::backend::ImageInfo;
use super::image_name::ImageName;
use crate::error::{Error, Help, Result};
use crate::util::choice::choice;
use crate::util::logins;

/// The official image is several gigabytes, and podman is silent while a layer downloads.
const PULL_LIMIT: Duration = Duration::from_secs(2 * 60 * 60);

const STAND_IN_LABEL: &str = "a0kit.stand-in";

/// News from a slow step, for whoever shows progress.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// A line from the engine about the image that it is pulling.
    Pulling(String),
    /// The first boot failed in this way, and the second has begun.
    Retrying(String),
    /// A0 answers, but is still busy with this.
    Settling(String),
}

pub type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

choice! {
    /// When to fetch the image from its registry.
    #[derive(Default)]
    Pull {
        #[default]
        Missing,
        Always,
        Never,
    }
}

/// An image that the engine has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// The name that was asked for.
    pub reference: String,
    /// The engine's id of it, which changes with any change of content.
    pub id: String,
    /// `sha256:…` of its manifest, or of its configuration if the engine knows no manifest.
    pub digest: String,
    /// Whether it is a0kit's own stand-in, and not a real Agent Zero.
    pub stand_in: bool,
    pub(crate) command: Vec<String>,
}

impl Engine {
    pub async fn image(&self, reference: &str, pull: Pull, on_event: OnEvent<'_>) -> Result<Image> {
        let name = ImageName::parse(reference)?;
        // `localhost/` marks an image that was built here. An engine would look for a registry on
        // port 443.
        let local = name.registry == "localhost";
        let may_pull = pull != Pull::Never && !local;

        let mut found = self.inspect(reference).await?;
        if may_pull && (found.is_none() || pull == Pull::Always) {
            self.pull(&name, on_event).await?;
            found = self.inspect(&name.to_string()).await?;
        }
        let info = found.ok_or_else(|| {
            let kind = self.kind();
            Error::no_verdict(format!("{kind} does not have the image `{reference}`")).help(
                if local {
                    "build it, or name another with --image".into()
                } else {
                    format!("run `{kind} pull {name}`, or pass --pull missing")
                },
            )
        })?;
        Ok(Image {
            reference: reference.into(),
            digest: digest(&name, &info),
            stand_in: info.labels.contains_key(STAND_IN_LABEL),
            id: info.id,
            command: info.command,
        })
    }

    async fn inspect(&self, reference: &str) -> Result<Option<ImageInfo>> {
        self.call("inspect the image", self.backend().image(reference)).await
    }

    async fn pull(&self, name: &ImageName, on_event: OnEvent<'_>) -> Result<()> {
        let (reference, registry) = (name.to_string(), name.registry.clone());
        let help = format!(
            "check the image's name and your network; for a private image, run `{} login {registry}` first",
            self.kind()
        );
        let pulling = async {
            // A credential helper is a program, and may wait for a keychain.
            let login = tokio::task::spawn_blocking(move || logins::saved(&registry)).await?;
            let mut lines = self.backend().pull(&reference, login);
            let mut told = HashSet::new();
            while let Some(text) = lines.try_next().await? {
                let news = text.lines().filter(|&line| told.insert(line.to_owned()));
                news.for_each(|line| on_event(Event::Pulling(line.into())));
            }
            Ok(())
        };
        self.call_within(PULL_LIMIT, &format!("pull `{reference}`"), pulling).await.help(help)
    }
}

fn digest(name: &ImageName, info: &ImageInfo) -> String {
    let in_repository = (info.repo_digests.iter())
        .filter_map(|pinned| ImageName::parse(pinned).ok())
        .filter(|pinned| pinned.registry == name.registry && pinned.repository == name.repository)
        .filter_map(|pinned| pinned.digest);
    (name.digest.clone())
        .or_else(|| in_repository.min())
        .unwrap_or_else(|| format!("sha256:{}", info.id.trim_start_matches("sha256:")))
}
