//! A0 running in a container, for one run or kept for later ones.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use url::Url;

use super::agent::Agent;
use super::boot::{self, BootRecord, RECORD_LABEL};
use super::layout::{PYTHONS, SOURCE_FOLDERS, UI_PORT, WRITTEN_FOLDERS};
use super::{Boot, Client, Monitor, Tracer};
use crate::container::{Changes, Container, Engine, Image, Network, OnEvent, STATE_DIR, Tunnel};
use crate::error::{Context, Error, Help, Result};
use crate::util::mutex::lock;

/// The longest that A0 may leave a ping unanswered.
const MAX_SILENCE: Duration = Duration::from_secs(60);

/// A booted A0. Dropping it removes the container, unless it is kept.
pub struct Instance {
    container: Arc<Container>,
    pub(super) record: BootRecord,
    client: Client,
    tunnel: Mutex<Option<Tunnel>>,
}

/// What became of the A0 that an earlier process kept.
pub enum Kept {
    None,
    Running(Box<Instance>),
    /// Its container runs, but A0 cannot be used.
    Broken(Error),
}

impl Instance {
    /// Boots A0, logs in, and waits until it has settled.
    pub async fn boot(
        engine: &Engine,
        image: &Image,
        boot: &Boot,
        on_event: OnEvent<'_>,
    ) -> Result<Self> {
        let record = BootRecord::new(image, boot);
        let instance =
            Self::open(boot::start(engine, &record, boot, on_event).await?, record).await?;
        instance.monitor().start(on_event).await?;
        if let Some(tracer) = instance.tracer() {
            tracer.start().await?;
        }
        Ok(instance)
    }

    /// The instance that was kept under `key`. Only one process at a time can have it; a second gets
    /// an error.
    pub async fn find_kept(engine: &Engine, key: &str) -> Result<Kept> {
        let Some((container, labels)) = Container::find_kept(engine, key, PYTHONS).await? else {
            return Ok(Kept::None);
        };
        container.env().await?;
        let record = (labels.get(RECORD_LABEL))
            .and_then(|label| serde_json::from_str::<BootRecord>(label).ok())
            .filter(|record| record.format == BootRecord::FORMAT);
        let opened = match record {
            Some(record) => Self::open(container, record).await,
            None => Err(Error::no_verdict("another version of a0kit started the running A0")),
        };
        Ok(opened.map_or_else(Kept::Broken, |instance| Kept::Running(instance.into())))
    }

    pub(super) async fn open(container: Container, record: BootRecord) -> Result<Self> {
        let container = Arc::new(container);
        let credentials = boot::credentials(&container).await?;
        let (url, tunnel) = route(&container).await?;
        let client = Client::open(url, credentials, record.time_limit.min(MAX_SILENCE)).await?;
        Ok(Self { container, record, client, tunnel: Mutex::new(tunnel) })
    }

    /// The logged-in client. It stays valid across restarts.
    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn container(&self) -> &Container {
        &self.container
    }

    pub fn monitor(&self) -> Monitor<'_> {
        Monitor { container: &self.container, client: &self.client }
    }

    /// Its agent, which plays turns once it is set up.
    pub fn agent(&self) -> Agent<'_> {
        Agent { monitor: self.monitor() }
    }

    /// None unless it was booted to be traced.
    pub fn tracer(&self) -> Option<Tracer<'_>> {
        self.record.traced.then(|| Tracer { monitor: self.monitor() })
    }

    pub fn image(&self) -> &Image {
        &self.record.image
    }

    pub fn network(&self) -> Network {
        self.record.network
    }

    /// Whether a0kit made its password up.
    pub fn has_random_password(&self) -> bool {
        self.record.has_random_password
    }

    /// Whether the client's URL leads through this process, and so ends with it.
    pub fn is_relayed(&self) -> bool {
        lock(&self.tunnel).is_some()
    }

    /// Whether booting `image` like this would give the same instance, or one that offers less.
    pub fn was_booted_with(&self, image: &Image, boot: &Boot) -> bool {
        self.record.can_serve_as(&BootRecord::new(image, boot))
    }

    /// What differs from the container's snapshot.
    pub async fn changes(&self) -> Result<Changes> {
        self.container.changes(self.image()).await
    }

    /// Goes back to the container's snapshot, and returns what still differs.
    pub async fn restore(&self) -> Result<Changes> {
        self.container.restore(self.image()).await
    }

    /// Fails unless A0 answers and has room to write. Ask before blaming a plugin for something
    /// that went wrong.
    pub async fn check_alive(&self) -> Result<()> {
        match self.outage().await? {
            Some(error) => Err(error),
            None => self.check_room().await,
        }
    }

    /// How A0 is out of service, if it is. An `Err` means that the engine is.
    pub async fn outage(&self) -> Result<Option<Error>> {
        let Err(silence) = self.client.ping().await else { return Ok(None) };
        let error = if self.container.has_stopped().await? {
            Error::no_verdict("A0's container stopped")
                .help("read its log; the machine may be short of memory")
        } else {
            silence
        };
        Ok(Some(self.container.with_log(error).await))
    }

    pub async fn check_room(&self) -> Result<()> {
        match self.container.full_disk(WRITTEN_FOLDERS).await? {
            None => Ok(()),
            Some(mount) => Err(Error::no_verdict(format!(
                "the disk under `{mount}` in A0's container is full"
            ))
            .help("free some space where the engine keeps its containers, and run again")),
        }
    }

    /// Restarts the container and logs in again. Files stay; the URL may change.
    pub async fn restart(&self, on_event: OnEvent<'_>) -> Result<()> {
        self.container.write_file(&restart_mark(), b"").await?;
        self.container.restart().await?;
        boot::await_ready(&self.container, self.record.time_limit, on_event).await?;
        let mut url = self.client.url();
        if !self.is_relayed() {
            let tunnel;
            (url, tunnel) = route(&self.container).await?;
            *lock(&self.tunnel) = tunnel;
        }
        self.client.log_in_at(url).await?;
        self.monitor().start(on_event).await
    }

    /// Whether any process has called [`Self::restart`], so that A0 has written its boot-time files
    /// again.
    pub async fn was_restarted(&self) -> Result<bool> {
        Ok(self.container.read_file(&restart_mark()).await?.is_some())
    }

    /// Leaves A0 running when this process ends, for [`Self::find_kept`] to find by the same key.
    pub async fn keep(&self, key: &str) -> Result<()> {
        self.container.keep(key).await.help("run `a0kit down`, then try again")
    }
}

/// Copies the source of an image's A0 into `folder`, without booting it.
pub async fn export_source(engine: &Engine, image: &Image, folder: &Path) -> Result<()> {
    let container = Container::pristine(engine, image, PYTHONS).await?;
    container.export(SOURCE_FOLDERS, folder).await?;
    // The source is here either way, and the next run removes what this one could not.
    if let Err(error) = container.remove().await {
        tracing::warn!("{error}");
    }
    Ok(())
}

fn restart_mark() -> String {
    format!("{STATE_DIR}/restarted")
}

/// The published port if it can be reached from here, or else a tunnel.
///
/// The engine's loopback is not ours when it is remote, or when its socket is mounted into our
/// container.
async fn route(container: &Arc<Container>) -> Result<(Url, Option<Tunnel>)> {
    let url = |port| {
        Url::parse(&format!("http://127.0.0.1:{port}")).or_no_verdict(|| "A0 has no address")
    };
    let is_local = container.engine().address().starts_with("unix://");
    if is_local && let Some(port) = container.published_port().await? {
        let connecting = tokio::net::TcpStream::connect(("127.0.0.1", port));
        if let Ok(Ok(_)) = tokio::time::timeout(Duration::from_secs(2), connecting).await {
            return Ok((url(port)?, None));
        }
    }
    let tunnel = Tunnel::open(container, UI_PORT).await?;
    Ok((url(tunnel.port)?, Some(tunnel)))
}
