//! An engine that answered, and the calls to it.

use std::sync::Arc;
use std::time::Duration;

use super::backend::{Backend, BackendResult, ImageInfo, Summary};
use super::discover::Candidate;
use super::service::Service;
use super::{EngineKind, discover, docker, podman};
use crate::container::{ImageName, owner};
use crate::error::{Error, Result, with_causes};

/// For one call. podman answers none, and does not even start, while it unpacks or deletes a large
/// image.
const CALL_LIMIT: Duration = Duration::from_secs(180);

/// For a further engine, once one has answered that would do.
const SECOND_ENGINE_LIMIT: Duration = Duration::from_secs(20);

/// A container engine that answered. Clones share the connection.
#[derive(Clone)]
pub struct Engine(Arc<Connection>);

struct Connection {
    kind: EngineKind,
    address: String,
    backend: Box<dyn Backend>,
    service: Option<Service>,
}

/// What an engine may have, and another may lack.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    /// The container that was kept under this key.
    Kept(&'a str),
    /// A container with this label and value.
    Labelled(&'a str, &'a str),
    Image(&'a str),
}

impl Engine {
    /// The first engine that answers, of one kind if `wanted` says so.
    pub async fn connect(wanted: Option<EngineKind>) -> Result<Self> {
        Self::connect_preferring(wanted, &[]).await
    }

    /// Of the engines that answer, the one that has the earliest of `preferred`, or else the first.
    /// Removes the containers that dead runs left in it.
    pub async fn connect_preferring(
        wanted: Option<EngineKind>,
        preferred: &[Content<'_>],
    ) -> Result<Self> {
        let candidates = discover::candidates(wanted)?;
        let preferred = if candidates.len() > 1 { preferred } else { &[] };
        let (mut answered, mut failures) = (Vec::new(), Vec::new());
        for candidate in &candidates {
            let limit = match candidate {
                _ if answered.is_empty() => CALL_LIMIT,
                // It would be the same podman again.
                Candidate::OwnService => continue,
                Candidate::Address(..) => SECOND_ENGINE_LIMIT,
            };
            let opening = async {
                let engine = Self(Arc::new(Connection::open(candidate).await?));
                Ok((engine.rank(preferred).await, engine))
            };
            match within(limit, opening).await {
                Ok((rank, engine)) => {
                    answered.push((rank, engine));
                    if rank == 0 {
                        break;
                    }
                }
                Err(reason) => failures.push(format!("{candidate}: {reason}")),
            }
        }
        let Some((_, engine)) = answered.into_iter().min_by_key(|(rank, _)| *rank) else {
            let error = Error::no_verdict("no container engine answers")
                .help(discover::next_step(wanted, &failures));
            return Err(if failures.is_empty() {
                error
            } else {
                error.detail(failures.join("\n"))
            });
        };
        tracing::debug!(address = engine.address(), "using {}", engine.kind());
        engine.remove_orphans().await?;
        Ok(engine)
    }

    /// How many of `preferred` come before the first that it has.
    async fn rank(&self, preferred: &[Content<'_>]) -> usize {
        for (rank, &content) in preferred.iter().enumerate() {
            if self.has(content).await.unwrap_or(false) {
                return rank;
            }
        }
        preferred.len()
    }

    pub async fn has(&self, content: Content<'_>) -> Result<bool> {
        match content {
            Content::Kept(key) => {
                let name = owner::kept_name(key);
                Ok(self.containers().await?.iter().any(|container| container.name == name))
            }
            Content::Labelled(label, value) => {
                let has_it = |it: &Summary| it.labels.get(label).is_some_and(|own| own == value);
                Ok(self.containers().await?.iter().any(has_it))
            }
            Content::Image(reference) => Ok(self.inspect(reference).await?.is_some()),
        }
    }

    pub(in crate::container) async fn inspect(&self, image: &str) -> Result<Option<ImageInfo>> {
        ImageName::parse(image)?;
        self.call("inspect the image", self.backend().image(image)).await
    }

    /// Where it keeps images, on its own machine.
    pub async fn storage_folder(&self) -> Result<String> {
        self.call("name its storage", self.backend().storage_folder()).await
    }

    /// Whether a0kit started it, so that its address ends with this process.
    pub fn is_own_service(&self) -> bool {
        self.0.service.is_some()
    }

    pub fn kind(&self) -> EngineKind {
        self.0.kind
    }

    /// The socket, as a value for [`EngineKind::address_variable`].
    pub fn address(&self) -> &str {
        &self.0.address
    }

    pub(in crate::container) fn backend(&self) -> &dyn Backend {
        &*self.0.backend
    }

    /// Awaits a call to the backend. `action` completes "podman could not …".
    pub(in crate::container) async fn call<T>(
        &self,
        action: &str,
        call: impl Future<Output = BackendResult<T>>,
    ) -> Result<T> {
        self.call_within(CALL_LIMIT, action, call).await
    }

    pub(in crate::container) async fn call_within<T>(
        &self,
        limit: Duration,
        action: &str,
        call: impl Future<Output = BackendResult<T>>,
    ) -> Result<T> {
        let kind = self.kind();
        within(limit, call).await.map_err(|reason| {
            let gist: String =
                reason.lines().next().unwrap_or_default().chars().take(300).collect();
            let error = Error::no_verdict(format!("{kind} could not {action}: {gist}"))
                .help(format!("see whether `{kind} info` works, then run again"));
            if gist == reason { error } else { error.detail(reason) }
        })
    }

    /// Removes what killed runs left behind.
    async fn remove_orphans(&self) -> Result<()> {
        let us = owner::Owner::this_process();
        let orphans = async || -> Result<Vec<Summary>> {
            let all = self.containers().await?.into_iter();
            Ok(all.filter(|container| owner::is_orphan(container, &us)).collect())
        };
        let suspects = orphans().await?;
        if suspects.is_empty() {
            return Ok(());
        }
        // An owner may have kept its container and ended since the list was made. Now that it has
        // ended, a second list is final.
        for orphan in orphans().await?.iter().filter(|it| suspects.iter().any(|s| s.id == it.id)) {
            // Another run may be reaping it too, and this run does not depend on its going.
            if let Err(error) =
                self.call("remove a dead run's container", self.backend().remove(&orphan.id)).await
            {
                tracing::warn!("{error}");
            }
        }
        Ok(())
    }

    /// The containers of every a0kit that uses this engine.
    pub(in crate::container) async fn containers(&self) -> Result<Vec<Summary>> {
        self.call("list its containers", self.backend().list()).await
    }
}

impl Connection {
    async fn open(candidate: &Candidate) -> BackendResult<Self> {
        let (kind, address, service) = match candidate {
            Candidate::Address(kind, address) => (*kind, address.clone(), None),
            Candidate::OwnService => {
                let service = Service::start().await?;
                (EngineKind::Podman, service.address(), Some(service))
            }
        };
        let backend = match kind {
            EngineKind::Podman => podman::connect(&address)?,
            EngineKind::Docker => docker::connect(&address).await?,
        };
        backend.ping().await?;
        Ok(Self { kind, address, backend, service })
    }
}

async fn within<T>(
    limit: Duration,
    call: impl Future<Output = BackendResult<T>>,
) -> std::result::Result<T, String> {
    match tokio::time::timeout(limit, call).await {
        Ok(outcome) => outcome.map_err(|error| with_causes(&*error)),
        Err(_) => Err(format!("no answer within {} s", limit.as_secs())),
    }
}
