//! One container and the probe inside it. Unless it is kept, it is removed when this value is
//! dropped.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::sync::{OnceCell, oneshot};

use super::engine::backend::{OWNER_LABEL, Spec, Summary};
use super::owner::{Owner, kept_name};
use super::probe::{Probe, STATE_DIR};
use super::python::{self, Pythons};
use super::{Engine, Image, Network};
use crate::error::{Context, Error, Result};
use crate::util::mutex::lock;
use crate::util::random;

/// How many lines of the log are fetched. One traceback of A0's has over a hundred.
const LOG_LINES: &str = "300";

/// How much of the log an error shows.
const LOG_LINES_SHOWN: usize = 60;

/// Shorter than for other calls: this may be all that stands between Ctrl-C and the prompt.
const REMOVE_LIMIT: Duration = Duration::from_secs(60);

const LAUNCH: &str = include_str!("probe/launch.py");

pub struct Container {
    engine: Engine,
    id: String,
    /// One of these runs the probe.
    pub(super) pythons: Pythons,
    /// A second container of the image, started when a comparison needs an original.
    pub(super) pristine: OnceCell<Box<Container>>,
    removal: Removal,
    probe: tokio::sync::Mutex<Option<Arc<Probe>>>,
}

impl Container {
    /// A container with no network and a fresh name. The caller adds what else it needs.
    pub fn spec(image: &Image, command: Vec<String>) -> Result<Spec> {
        let owner = serde_json::to_string(&Owner::this_process())
            .or_no_verdict(|| "could not label the container")?;
        Ok(Spec {
            name: format!("a0kit-{}", random::token()?),
            image_id: image.id.clone(),
            command,
            user: image.user.clone(),
            env: BTreeMap::new(),
            labels: BTreeMap::from([(OWNER_LABEL.into(), owner)]),
            network: Network::Offline,
            port: None,
            can_be_cut: false,
        })
    }

    pub async fn create(engine: &Engine, mut spec: Spec, pythons: Pythons) -> Result<Self> {
        if spec.can_be_cut || spec.user.is_some() {
            let arguments = vec![STATE_DIR.into(), spec.user.clone().unwrap_or_default()];
            spec.command.splice(..0, [python::command(pythons, LAUNCH), arguments].concat());
        }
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
        Ok(Self::new(id, pythons, removal))
    }

    /// A running container of the image in which nothing runs and nothing is written.
    pub async fn pristine(engine: &Engine, image: &Image, pythons: Pythons) -> Result<Self> {
        let idle = ["sleep", "infinity"].map(String::from);
        let container = Self::create(engine, Self::spec(image, idle.into())?, pythons).await?;
        container.start().await?;
        Ok(container)
    }

    /// The container that an earlier process kept under `key`, with its labels. One that has since
    /// stopped is removed, and counts as none.
    pub async fn find_kept(
        engine: &Engine,
        key: &str,
        pythons: Pythons,
    ) -> Result<Option<(Self, HashMap<String, String>)>> {
        let name = kept_name(key);
        let Some(summary) = engine.containers().await?.into_iter().find(|it| it.name == name)
        else {
            return Ok(None);
        };
        if !summary.running {
            return remove(engine, &summary.id).await.map(|()| None);
        }
        let removal =
            Removal { engine: engine.clone(), name, creation: Mutex::new(None), due: false.into() };
        Ok(Some((Self::new(summary.id, pythons, removal), summary.labels)))
    }

    /// Removes the container that was kept under `key`, and says whether there was one.
    pub async fn remove_kept(engine: &Engine, key: &str) -> Result<bool> {
        let name = kept_name(key);
        let exists = engine.containers().await?.iter().any(|summary| summary.name == name);
        if exists {
            remove(engine, &name).await?;
        }
        Ok(exists)
    }

    fn new(id: String, pythons: Pythons, removal: Removal) -> Self {
        let (engine, pristine) = (removal.engine.clone(), OnceCell::new());
        Self { engine, id, pythons, pristine, removal, probe: None.into() }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// As `podman exec` and `docker exec` take it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The path of the interpreter that the image turned out to have.
    pub async fn python(&self) -> Result<String> {
        Ok(self.probe().await?.python.clone())
    }

    /// The port on the engine's loopback that leads into the container, if it has one.
    pub async fn published_port(&self) -> Result<Option<u16>> {
        Ok(self.summary().await?.and_then(|summary| summary.port))
    }

    pub async fn labels(&self) -> Result<HashMap<String, String>> {
        Ok(self.summary().await?.map(|summary| summary.labels).unwrap_or_default())
    }

    /// The variables that it was started with. This is an error while another process uses it.
    pub async fn env(&self) -> Result<HashMap<String, String>> {
        Ok(self.probe().await?.env.clone())
    }

    /// Whether the server on `port` reports its health within `limit`.
    pub async fn await_health(&self, port: u16, limit: Duration) -> Result<bool> {
        let request = json!({ "op": "await-health", "port": port, "seconds": limit.as_secs_f64() });
        Ok(self.probe().await?.call(&request, &[], limit).await?.0)
    }

    /// The first of these folders whose disk is full.
    pub async fn full_disk(&self, folders: &[&str]) -> Result<Option<String>> {
        let request = json!({ "op": "full-disk", "folders": folders });
        Ok(self.probe().await?.call(&request, &[], Duration::ZERO).await?.0)
    }

    pub async fn start(&self) -> Result<()> {
        self.engine.call("start the container", self.engine.backend().start(&self.id)).await
    }

    pub async fn restart(&self) -> Result<()> {
        *self.probe.lock().await = None;
        self.engine.call("restart the container", self.engine.backend().restart(&self.id)).await
    }

    /// Leaves it running when this process ends, for [`Self::find_kept`] to find by the same key.
    pub async fn keep(&self, key: &str) -> Result<()> {
        let name = &kept_name(key);
        self.engine
            .call("keep the container", self.engine.backend().rename(&self.id, name))
            .await?;
        self.removal.due.store(false, Ordering::Relaxed);
        Ok(())
    }

    /// Removes it, kept or not. Unlike a drop, this does not block and reports a failure.
    pub async fn remove(&self) -> Result<()> {
        let all = [self].into_iter().chain(self.pristine.get().map(AsRef::as_ref));
        let removals = all.map(async |container| {
            let removed = remove(&container.engine, &container.id).await;
            container.removal.due.store(false, Ordering::Relaxed);
            removed
        });
        futures_util::future::join_all(removals).await.into_iter().collect()
    }

    /// `None` if somebody removed the container.
    pub(super) async fn summary(&self) -> Result<Option<Summary>> {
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
            .call("read the container's log", self.engine.backend().log(&self.id, LOG_LINES))
            .await?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }

    /// Adds the end of the log to an error, if it can still be had.
    pub async fn with_log(&self, error: Error) -> Error {
        match self.log().await {
            Ok(log) if !log.trim().is_empty() => {
                let start = log.rmatch_indices('\n').nth(LOG_LINES_SHOWN).map_or(0, |it| it.0 + 1);
                error.detail(&log[start..])
            }
            _ => error,
        }
    }

    /// The probe, started anew if a restart or a plugin has ended the last one.
    pub(super) async fn probe(&self) -> Result<Arc<Probe>> {
        let mut slot = self.probe.lock().await;
        match &*slot {
            Some(probe) if probe.is_connected() => Ok(probe.clone()),
            _ => Ok(slot
                .insert(Arc::new(Probe::start(&self.engine, &self.id, self.pythons).await?))
                .clone()),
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

async fn remove(engine: &Engine, container: &str) -> Result<()> {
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
