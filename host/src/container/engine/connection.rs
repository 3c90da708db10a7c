//! An engine that answered, and the calls to it.

use std::sync::Arc;
use std::time::Duration;

use super::backend::{Backend, BackendResult, Summary};
use super::discover::Candidate;
use super::service::Service;
use super::{EngineKind, discover, docker, podman};
use crate::container::owner;
use crate::error::{Error, Result, with_causes};

/// For one call. podman answers none, and does not even start, while it unpacks or deletes a large
/// image.
const CALL_LIMIT: Duration = Duration::from_secs(180);

/// A container engine that answered. Clones share the connection.
#[derive(Clone)]
pub struct Engine(Arc<Connection>);

struct Connection {
    kind: EngineKind,
    address: String,
    backend: Box<dyn Backend>,
    _service: Option<Service>,
}

impl Engine {
    /// Finds an engine, of one kind if `wanted` says so, and removes the containers that dead runs
    /// left in it.
    pub async fn connect(wanted: Option<EngineKind>) -> Result<Self> {
        let mut attempts = Vec::new();
        for candidate in discover::candidates(wanted) {
            let tried = match &candidate {
                Candidate::Address(kind, address) => format!("{kind} at {address}"),
                Candidate::OwnService => "`podman system service`".into(),
            };
            match within(CALL_LIMIT, Connection::open(candidate)).await {
                Ok(connection) => {
                    let engine = Self(Arc::new(connection));
                    engine.remove_orphans().await?;
                    return Ok(engine);
                }
                Err(reason) => attempts.push(format!("{tried}: {reason}")),
            }
        }
        let error = Error::no_verdict("no container engine answers").help(
            "install podman or start Docker, or name its socket in CONTAINER_HOST (podman) or DOCKER_HOST, \
             as unix://PATH or tcp://HOST:PORT",
        );
        Err(if attempts.is_empty() { error } else { error.detail(attempts.join("\n")) })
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
    async fn open(candidate: Candidate) -> BackendResult<Self> {
        let (kind, address, service) = match candidate {
            Candidate::Address(kind, address) => (kind, address, None),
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
        Ok(Self { kind, address, backend, _service: service })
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
