//! One container and the probe inside it. Unless it is kept, it is removed when this value is
//! dropped.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::engine::backend::{OWNER_LABEL, Spec, Summary};
use super::owner::Owner;
use super::probe::Probe;
use super::{Engine, Image, Network, random_token};
use crate::error::{Context, Error, Result};
use crate::util::mutex::lock;

/// Shorter than for other calls: this may be all that stands between Ctrl-C and the prompt.
const REMOVE_LIMIT: Duration = Duration::from_secs(60);

pub struct Container {
    pub engine: Engine,
    pub id: String,
    removal: Removal,
    probe: tokio::sync::Mutex<Option<Arc<Probe>>>,
}

impl Container {
    /// A container with no network and a fresh name. The caller adds what else it needs.
    pub fn spec(image: &Image, command: Vec<String>) -> Result<Spec> {
        let owner = serde_json::to_string(&Owner::this_process())
            .or_no_verdict(|| "could not label the container")?;
        Ok(Spec {
            name: format!("a0kit-{}", random_token()?),
            image_id: image.id.clone(),
            command,
            env: BTreeMap::new(),
            labels: BTreeMap::from([(OWNER_LABEL.into(), owner)]),
            network: Network::Offline,
        })
    }

    pub async fn create(engine: &Engine, spec: Spec) -> Result<Self> {
        // The engine finishes a creation that we stop waiting for, so it runs where it cannot be
        // cancelled, and a removal waits for it.
        let (name, creator, (sender, created)) =
            (spec.name.clone(), engine.clone(), oneshot::channel());
        let creation = detach(async move {
            let _ = sender
                .send(creator.call("create the container", creator.backend().create(&spec)).await);
        });
        let removal = Removal {
            engine: engine.clone(),
            name,
            creation: Mutex::new(creation),
            due: true.into(),
        };
        let id = created.await.or_no_verdict(|| "could not create the container")??;
        Ok(Self { engine: engine.clone(), id, removal, probe: None.into() })
    }

    /// A container that an earlier process kept.
    pub fn kept(engine: &Engine, summary: &Summary) -> Self {
        let name = summary.name.clone();
        let removal =
            Removal { engine: engine.clone(), name, creation: Mutex::new(None), due: false.into() };
        Self { engine: engine.clone(), id: summary.id.clone(), removal, probe: None.into() }
    }

    pub async fn start(&self) -> Result<()> {
        self.engine.call("start the container", self.engine.backend().start(&self.id)).await
    }

    pub async fn restart(&self) -> Result<()> {
        *self.probe.lock().await = None;
        self.engine.call("restart the container", self.engine.backend().restart(&self.id)).await
    }

    pub async fn keep_as(&self, name: &str) -> Result<()> {
        self.engine
            .call("keep the container", self.engine.backend().rename(&self.id, name))
            .await?;
        self.removal.due.store(false, Ordering::Relaxed);
        Ok(())
    }

    pub async fn remove(&self) -> Result<()> {
        let removed = remove(&self.engine, &self.id).await;
        self.removal.due.store(false, Ordering::Relaxed);
        removed
    }

    /// `None` if somebody removed the container.
    pub async fn summary(&self) -> Result<Option<Summary>> {
        Ok(self.engine.containers().await?.into_iter().find(|summary| summary.id == self.id))
    }

    /// Ask once something in the container has gone silent. The engine learns of a stop some time
    /// after the connections have closed, so a `false` takes five seconds.
    pub async fn has_stopped(&self) -> Result<bool> {
        let deadline = Instant::now() + Duration::from_secs(5);
        loop {
            let is_last_look = Instant::now() >= deadline;
            let runs = self.summary().await?.is_some_and(|summary| summary.running);
            if !runs || is_last_look {
                return Ok(!runs);
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }

    pub async fn log(&self) -> Result<String> {
        let log = self
            .engine
            .call("read the container's log", self.engine.backend().log(&self.id))
            .await?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }

    /// Adds the end of the log to an error, if it can still be had.
    pub async fn with_log(&self, error: Error) -> Error {
        match self.log().await {
            Ok(log) if !log.trim().is_empty() => error.detail(log),
            _ => error,
        }
    }

    /// The probe, started anew if a restart or a plugin has ended the last one.
    pub async fn probe(&self) -> Result<Arc<Probe>> {
        let mut slot = self.probe.lock().await;
        match &*slot {
            Some(probe) if probe.is_connected() => Ok(probe.clone()),
            _ => Ok(slot.insert(Arc::new(Probe::start(&self.engine, &self.id).await?)).clone()),
        }
    }
}

/// Removes a container on drop, which covers errors, panics and cancelled futures alike.
struct Removal {
    engine: Engine,
    name: String,
    creation: Mutex<Option<JoinHandle<()>>>,
    due: AtomicBool,
}

impl Drop for Removal {
    fn drop(&mut self) {
        let _ = lock(&self.creation).take().map(JoinHandle::join);
        if !*self.due.get_mut() {
            return;
        }
        let (engine, name) = (self.engine.clone(), self.name.clone());
        let removing = detach(async move {
            if let Err(error) = remove(&engine, &name).await {
                tracing::warn!("{error}; the next run removes it");
            }
        });
        let _ = removing.map(JoinHandle::join);
    }
}

pub async fn remove(engine: &Engine, container: &str) -> Result<()> {
    engine
        .call_within(REMOVE_LIMIT, "remove the container", engine.backend().remove(container))
        .await
}

/// Runs a future on a thread and a runtime of its own, so that it goes on while the caller's are
/// blocked or gone.
fn detach(future: impl Future<Output = ()> + Send + 'static) -> Option<JoinHandle<()>> {
    let run = move || {
        if let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() {
            runtime.block_on(future);
        }
    };
    std::thread::Builder::new().spawn(run).ok()
}
