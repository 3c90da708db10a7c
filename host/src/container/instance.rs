//! A0 running in a container, for one run or kept for later ones.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use tokio::sync::OnceCell;
use url::Url;

use super::boot::{self, RECORD_LABEL, Record};
use super::container::{self, Container};
use super::owner::KEPT_PREFIX;
use super::tunnel::Tunnel;
use super::{Boot, Client, Engine, Image, Network, OnProgress, STATE_DIR};
use crate::error::{Context, Error, Help, Result};
use crate::util::digest::Digest;
use crate::util::mutex::lock;

/// The longest that A0 may leave a ping unanswered.
const MAX_SILENCE: Duration = Duration::from_secs(60);

const DOWN_HELP: &str = "run `a0kit down`, then try again";

/// A booted A0. Dropping it removes the container, unless it is kept.
pub struct Instance {
    pub(super) container: Arc<Container>,
    /// A second container of the image that runs nothing, started when a comparison needs an
    /// original.
    pub(super) pristine: OnceCell<Container>,
    record: Record,
    client: Client,
    tunnel: Mutex<Option<Tunnel>>,
}

impl Instance {
    pub(super) async fn open(container: Container, record: Record) -> Result<Self> {
        let container = Arc::new(container);
        let credentials = container.probe().await?.credentials.clone();
        let (url, tunnel) = route(&container).await?;
        let client = Client::open(url, credentials, record.time_limit.min(MAX_SILENCE)).await?;
        Ok(Self {
            container,
            pristine: OnceCell::new(),
            record,
            client,
            tunnel: Mutex::new(tunnel),
        })
    }

    /// The logged-in client. It stays valid across restarts.
    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn engine(&self) -> &Engine {
        &self.container.engine
    }

    pub fn image(&self) -> &Image {
        &self.record.image
    }

    pub fn network(&self) -> Network {
        self.record.network
    }

    /// The container's id, as `podman exec` and `docker exec` take it.
    pub fn container_id(&self) -> &str {
        &self.container.id
    }

    /// Whether the client's URL leads through this process, and so ends with it.
    pub fn is_relayed(&self) -> bool {
        lock(&self.tunnel).is_some()
    }

    /// Whether booting `image` like this would give the same instance.
    pub fn was_booted_with(&self, image: &Image, boot: &Boot) -> bool {
        self.record.boots_the_same_as(&Record::new(image, boot))
    }

    /// The end of the container's log.
    pub async fn log(&self) -> Result<String> {
        self.container.log().await
    }

    /// Fails unless A0 answers and has room to write. Ask before blaming a plugin for something
    /// that went wrong.
    pub async fn check_alive(&self) -> Result<()> {
        let Err(silence) = self.client.ping().await else { return self.check_room().await };
        let error = if self.container.has_stopped().await? {
            Error::no_verdict("A0's container stopped")
                .help("read its log; the machine may be short of memory")
        } else {
            silence
        };
        Err(self.container.with_log(error).await)
    }

    async fn check_room(&self) -> Result<()> {
        let (probe, request) = (self.container.probe().await?, json!({ "op": "full-disk" }));
        match probe.call::<Option<String>>(&request, &[], Duration::ZERO).await? {
            (None, _) => Ok(()),
            (Some(mount), _) => Err(Error::no_verdict(format!(
                "the disk under `{mount}` in A0's container is full"
            ))
            .help("free some space where the engine keeps its containers, and run again")),
        }
    }

    /// Restarts the container and logs in again. Files stay; the URL may change.
    pub async fn restart(&self, on_progress: OnProgress<'_>) -> Result<()> {
        self.write_file(&restart_mark(), b"").await?;
        self.container.restart().await?;
        boot::await_ready(&self.container, self.record.time_limit, on_progress).await?;
        if self.is_relayed() {
            return self.client.log_in_at(self.client.url()).await;
        }
        let (url, tunnel) = route(&self.container).await?;
        *lock(&self.tunnel) = tunnel;
        self.client.log_in_at(url).await
    }

    /// Whether any process has called [`Self::restart`], so that A0 has written its boot-time files
    /// again.
    pub async fn was_restarted(&self) -> Result<bool> {
        Ok(self.read_file(&restart_mark()).await?.is_some())
    }

    /// Leaves the container running when this process ends, for [`Engine::find`] to find by the
    /// same key.
    pub async fn keep(&self, key: &str) -> Result<()> {
        self.container.keep_as(&kept_name(key)).await.help(DOWN_HELP)
    }

    /// Removes the container, kept or not. Unlike a drop, this does not block and reports a
    /// failure.
    pub async fn remove(&self) -> Result<()> {
        let pristine = async {
            match self.pristine.get() {
                Some(pristine) => pristine.remove().await,
                None => Ok(()),
            }
        };
        let (removed, pristine) = tokio::join!(self.container.remove(), pristine);
        removed.and(pristine)
    }
}

impl Engine {
    /// The instance that was kept under `key`. One that has since stopped is removed, and counts as
    /// none.
    ///
    /// Only one process at a time can have an instance; a second gets an error.
    pub async fn find(&self, key: &str) -> Result<Option<Instance>> {
        let name = kept_name(key);
        let Some(summary) =
            self.containers().await?.into_iter().find(|summary| summary.name == name)
        else {
            return Ok(None);
        };
        let container = Container::kept(self, &summary);
        if !summary.running {
            return container.remove().await.map(|()| None);
        }
        let record = (summary.labels.get(RECORD_LABEL))
            .and_then(|label| serde_json::from_str::<Record>(label).ok())
            .filter(|record| record.format == Record::FORMAT)
            .ok_or_else(|| {
                Error::no_verdict("another version of a0kit started the running A0").help(DOWN_HELP)
            })?;
        container.probe().await?;
        Instance::open(container, record).await.map(Some).help(DOWN_HELP)
    }

    /// Removes the instance that was kept under `key`, whatever its state, and says whether there
    /// was one.
    pub async fn discard(&self, key: &str) -> Result<bool> {
        let name = kept_name(key);
        let exists = self.containers().await?.iter().any(|summary| summary.name == name);
        if exists {
            container::remove(self, &name).await?;
        }
        Ok(exists)
    }
}

fn restart_mark() -> String {
    format!("{STATE_DIR}/restarted")
}

fn kept_name(key: &str) -> String {
    format!("{KEPT_PREFIX}{}", &Digest::of(key).hex()[..16])
}

/// The published port if it can be reached from here, or else a tunnel.
///
/// The engine's loopback is not ours when it is remote, or when its socket is mounted into our
/// container.
async fn route(container: &Arc<Container>) -> Result<(Url, Option<Tunnel>)> {
    let url = |port| {
        Url::parse(&format!("http://127.0.0.1:{port}")).or_no_verdict(|| "A0 has no address")
    };
    let is_local = container.engine.address().starts_with("unix://");
    if is_local && let Some(port) = container.summary().await?.and_then(|summary| summary.port) {
        let connecting = tokio::net::TcpStream::connect(("127.0.0.1", port));
        if let Ok(Ok(_)) = tokio::time::timeout(Duration::from_secs(2), connecting).await {
            return Ok((url(port)?, None));
        }
    }
    let tunnel = Tunnel::open(container).await?;
    Ok((url(tunnel.port)?, Some(tunnel)))
}
