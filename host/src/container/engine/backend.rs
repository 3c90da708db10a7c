//! The seam between a0kit and a container engine: the few calls that podman and Docker each
//! implement.

use std::collections::{BTreeMap, HashMap};

use async_trait::async_trait;
use docker_credential::DockerCredential;
use futures_util::stream::BoxStream;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::util::choice::choice;

/// The result of one engine call, before it is put into words for the user.
pub(crate) type BackendResult<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The label that every container of a0kit carries, and that says which process made it.
pub(crate) const OWNER_LABEL: &str = "a0kit.owner";

/// Seconds that A0 gets to stop before a restart. It has nothing to flush, and would take six.
pub(crate) const STOP_SECONDS: u8 = 1;

#[async_trait]
pub(crate) trait Backend: Send + Sync {
    async fn ping(&self) -> BackendResult<()>;

    /// `None` if the engine does not have the image.
    async fn image(&self, reference: &str) -> BackendResult<Option<ImageInfo>>;

    /// Whether `repository@digest` names a list of images for several processors. This asks the
    /// registry.
    async fn is_index(&self, reference: &str) -> BackendResult<bool>;

    async fn storage_folder(&self) -> BackendResult<String>;

    /// Yields lines of progress until the image is there.
    fn pull(
        &self,
        reference: &str,
        login: Option<DockerCredential>,
    ) -> BoxStream<'_, BackendResult<String>>;

    /// Returns the new container's id.
    async fn create(&self, spec: &Spec) -> BackendResult<String>;

    async fn start(&self, container: &str) -> BackendResult<()>;

    async fn restart(&self, container: &str) -> BackendResult<()>;

    async fn rename(&self, container: &str, name: &str) -> BackendResult<()>;

    /// Kills and removes the container. One that is already gone is no error.
    async fn remove(&self, container: &str) -> BackendResult<()>;

    /// Every container that carries [`OWNER_LABEL`], running or not.
    async fn list(&self) -> BackendResult<Vec<Summary>>;

    /// The last so many `lines` of both streams, or `all`.
    async fn log(&self, container: &str, lines: &str) -> BackendResult<Vec<u8>>;

    /// Runs a program as root, feeds it `input` and yields what it prints until it ends.
    async fn attach(
        &self,
        container: &str,
        argv: &[&str],
        input: UnboundedReceiver<Vec<u8>>,
    ) -> BackendResult<Printed>;
}

pub(crate) type Printed = BoxStream<'static, BackendResult<Chunk>>;

pub(crate) enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

pub(crate) struct ImageInfo {
    pub id: String,
    /// Each is `repository@digest`. podman lists that of the index beside that of one processor.
    pub repo_digests: Vec<String>,
    /// The one of those that the engine shows. Which of the two that is depends on its version.
    pub digest: Option<String>,
    pub user: Option<String>,
    pub labels: HashMap<String, String>,
    pub command: Vec<String>,
}

/// What an image runs. One empty word is how a cleared entry point is recorded.
pub(crate) fn command_of(
    entrypoint: Option<Vec<String>>,
    arguments: Option<Vec<String>>,
) -> Vec<String> {
    [entrypoint.filter(|words| words != &[""]), arguments].into_iter().flatten().flatten().collect()
}

choice! {
    /// What the container can reach, and how it is reached.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(rename_all = "kebab-case")]
    Network {
        /// A network of its own with internet access; A0 is published on a free port of 127.0.0.1.
        #[default]
        Private,
        /// No network at all; a0kit relays a port of 127.0.0.1 to A0 for as long as it runs.
        Offline,
        /// The engine's own network, for an engine nested in a container; A0 listens on its port 80, on
        /// every address.
        Host,
    }
}

/// A container to create.
pub struct Spec {
    pub name: String,
    pub image_id: String,
    /// Replaces both the image's entry point and its arguments.
    pub command: Vec<String>,
    /// The image's `USER`, unless that is root. The container starts as root all the same, and its
    /// command then becomes this user.
    pub user: Option<String>,
    pub env: BTreeMap<String, String>,
    pub labels: BTreeMap<String, String>,
    pub network: Network,
    /// The port that a private network publishes.
    pub port: Option<u16>,
    /// Whether the probe may change the container's routing. No other process may.
    pub can_be_cut: bool,
}

impl Spec {
    /// Those beyond the engine's usual ones.
    pub(crate) fn capabilities(&self) -> Vec<String> {
        Vec::from_iter(self.can_be_cut.then(|| "NET_ADMIN".into()))
    }

    /// Lets a user who is not root listen on port 80, as Docker does by itself.
    pub(crate) fn sysctls(&self) -> HashMap<String, String> {
        let is_needed = self.user.is_some() && self.network != Network::Host;
        let setting = || ("net.ipv4.ip_unprivileged_port_start".into(), "0".into());
        HashMap::from_iter(is_needed.then(setting))
    }
}

pub(crate) struct Summary {
    pub id: String,
    pub name: String,
    pub labels: HashMap<String, String>,
    pub running: bool,
    /// Seconds since 1970, by the engine's clock.
    pub created: i64,
    /// The port on the engine's loopback that leads to the published one.
    pub port: Option<u16>,
}
