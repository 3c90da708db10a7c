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

const ROOT: [&str; 5] = ["", "root", "root:root", "0", "0:0"];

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
    /// Its `USER`, unless that is root.
    #[serde(default)]
    pub(super) user: Option<String>,
    #[serde(default)]
    other_digests: Vec<String>,
}

impl Image {
    /// This image under `digest`, if that is one of its own.
    pub fn with_digest(&self, digest: &str) -> Option<Self> {
        let others = self.digests().filter(|other| *other != digest).cloned().collect();
        let is_own = self.digests().any(|own| own == digest);
        is_own.then(|| Self { digest: digest.into(), other_digests: others, ..self.clone() })
    }

    fn digests(&self) -> impl Iterator<Item = &String> {
        [&self.digest].into_iter().chain(&self.other_digests)
    }
}

impl Engine {
    pub async fn image(&self, reference: &str, pull: Pull, on_event: OnEvent<'_>) -> Result<Image> {
        let name = ImageName::parse(reference)?;
        let local = name.is_local();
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
        let (digest, other_digests) = digests(&name, &info);
        Ok(Image {
            reference: reference.into(),
            digest,
            other_digests,
            user: info.user.filter(|user| !ROOT.contains(&user.as_str())),
            stand_in: info.labels.contains_key(STAND_IN_LABEL),
            id: info.id,
            command: info.command,
        })
    }

    /// The digest that gives the same release on every processor: that of the index, if the image
    /// came from one. Only the registry can tell which of several that is.
    pub async fn portable_digest(&self, image: &Image) -> Result<String> {
        let name = ImageName::parse(&image.reference)?;
        if name.digest.is_some() || name.is_local() || image.other_digests.is_empty() {
            return Ok(image.digest.clone());
        }
        for digest in image.digests() {
            let pinned = ImageName { digest: Some(digest.clone()), ..name.clone() }.to_string();
            match self.call("ask the registry", self.backend().is_index(&pinned)).await {
                Ok(true) => return Ok(digest.clone()),
                // podman answers with an error for the digest of one processor, too.
                other => tracing::debug!(pinned, ?other, "no index"),
            }
        }
        tracing::warn!(
            "{} names no index for `{}`, so this pin may hold for this processor only; if it \
            cannot be reached now, pin the image again later",
            name.registry,
            image.reference
        );
        Ok(image.digest.clone())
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

/// The image's main digest, and the others that it has in this repository.
fn digests(name: &ImageName, info: &ImageInfo) -> (String, Vec<String>) {
    let mut all: Vec<_> = (info.repo_digests.iter())
        .filter_map(|pinned| ImageName::parse(pinned).ok())
        .filter(|pinned| pinned.registry == name.registry && pinned.repository == name.repository)
        .filter_map(|pinned| pinned.digest)
        .collect();
    all.sort();
    let main = (name.digest.clone())
        .or_else(|| info.digest.clone().filter(|shown| all.contains(shown)))
        .or_else(|| all.first().cloned())
        .unwrap_or_else(|| format!("sha256:{}", info.id.trim_start_matches("sha256:")));
    all.retain(|digest| *digest != main);
    (main, all)
}
