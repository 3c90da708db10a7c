//! An A0 to install plugins in, with the baseline that it is compared with.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Order, Package};
use crate::container::{Changes, Client, Instance, Network, STATE_DIR};
use crate::error::{Context, Help, Result};
use crate::report;
use crate::util::digest::Digest;
use crate::wasm::live::{Baseline, Listed};

/// Clones share the A0.
#[derive(Clone)]
pub struct Site {
    pub client: Client,
    /// None when a0kit attached to somebody's A0.
    pub instance: Option<Arc<Instance>>,
    pub baseline: Arc<Baseline>,
    /// The packages that were installed before the baseline.
    companions: Vec<Digest>,
}

/// What a later process needs to know of a kept A0. The number in the name is the format's version.
#[derive(Serialize, Deserialize)]
struct Saved {
    baseline: Baseline,
    companions: Vec<Digest>,
}

fn saved_path() -> String {
    format!("{STATE_DIR}/site-1.json")
}

fn case_path() -> String {
    format!("{STATE_DIR}/case-1")
}

impl Site {
    /// Installs the companions in a fresh A0, and takes the baseline.
    pub(super) async fn furnish(instance: Instance, order: &Order<'_>) -> Result<Self> {
        let client = instance.client().clone();
        let present = Listed::all(&client).await?;
        for package in order.packages().filter(|it| !present.iter().any(|p| p.name == it.name)) {
            install_companion(&client, package).await?;
        }
        // A0 may write files when it is first asked.
        let saved = Saved { baseline: Baseline::of(&client).await?, companions: order.digests() };
        instance.take_baseline().await?;
        let json = serde_json::to_vec(&saved).or_no_verdict(|| "cannot save the baseline")?;
        instance.write_file(&saved_path(), &json).await?;
        Ok(Self::of(instance, saved))
    }

    /// An A0 that an earlier process furnished and kept.
    pub(super) async fn resume(instance: Instance) -> Result<Self> {
        let json = instance.read_file(&saved_path()).await?.unwrap_or_default();
        let saved = serde_json::from_slice(&json)
            .or_no_verdict(|| "the running A0 has no baseline that this a0kit can read")
            .help("run `a0kit down`, then try again")?;
        Ok(Self::of(instance, saved))
    }

    fn of(instance: Instance, Saved { baseline, companions }: Saved) -> Self {
        let client = instance.client().clone();
        Self {
            client,
            instance: Some(Arc::new(instance)),
            baseline: Arc::new(baseline),
            companions,
        }
    }

    /// Somebody's A0, as it is now.
    pub(super) async fn attached(client: Client) -> Result<Self> {
        let baseline = Arc::new(Baseline::of(&client).await?);
        Ok(Self { client, instance: None, baseline, companions: Vec::new() })
    }

    /// Whether booting and furnishing `order` would give the same A0.
    pub(super) fn fits(&self, order: &Order<'_>) -> bool {
        let booted = self.instance.as_ref().zip(order.image.as_ref());
        booted.is_some_and(|(instance, image)| instance.was_booted_with(image, &order.boot))
            && self.companions == order.digests()
    }

    /// Goes back to the baseline, and says whether nothing at all differs from it any more.
    pub async fn restore(&self) -> Result<bool> {
        let Some(instance) = &self.instance else { return Ok(false) };
        let mut was_told = true;
        for plugin in Listed::all(&self.client).await? {
            if !self.baseline.lists(&plugin.name) {
                // Only a delete through its API makes A0 forget a plugin's code.
                was_told &= self.client.uninstall(&plugin.name).await?.is_ok();
            }
        }
        let left = instance.restore().await?;
        tracing::debug!(files = ?left.files.iter().map(|it| &it.path).collect::<Vec<_>>(), ?left.processes, "restored");
        Ok(was_told
            && left == Changes::default()
            && !instance.was_restarted().await?
            && Baseline::of(&self.client).await? == *self.baseline)
    }

    /// Fails, with its log where there is one, unless A0 answers.
    pub async fn check_alive(&self) -> Result<()> {
        match &self.instance {
            Some(instance) => instance.check_alive().await,
            None => self.client.version().await.map(drop),
        }
    }

    /// A dead A0 explains more, by its log, than the call that ran into it.
    pub async fn explain<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Err(error) => Err(self.check_alive().await.err().unwrap_or(error)),
            done => done,
        }
    }

    pub async fn is_installed(&self, name: &str) -> Result<bool> {
        Ok(Listed::all(&self.client).await?.iter().any(|it| it.name == name && !it.built_in))
    }

    pub async fn describe(&self) -> Result<report::Target> {
        let release = self.explain(self.client.version().await).await?;
        let release = release.map(|tag| tag.trim_start_matches('v').to_owned());
        let Some(instance) = &self.instance else {
            return Ok(report::Target { release, ..report::Target::default() });
        };
        let image = instance.image();
        Ok(report::Target {
            image: Some(image.reference.clone()),
            image_digest: Some(image.digest.clone()),
            release,
            stand_in: image.stand_in,
            offline: instance.network() == Network::Offline,
        })
    }

    /// Notes the case that `a0kit install` set up, for the stage commands that follow it.
    pub async fn set_case(&self, name: &str) -> Result<()> {
        match &self.instance {
            Some(instance) => instance.write_file(&case_path(), name.as_bytes()).await,
            None => Ok(()),
        }
    }

    pub async fn case(&self) -> Result<Option<String>> {
        let Some(instance) = &self.instance else { return Ok(None) };
        Ok(instance.read_file(&case_path()).await?.and_then(|name| String::from_utf8(name).ok()))
    }
}

pub(super) async fn install_companion(client: &Client, package: &Package) -> Result<()> {
    let name = &package.name;
    (client.install(name, &package.zip).await?.map(drop))
        .or_no_verdict(|| format!("A0 refused `{name}`, which `--with` names"))
        .help("run a0kit on that plugin alone; if it needs another, name that one before it")
}
