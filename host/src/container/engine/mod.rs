//! The connection to podman or Docker.

pub(super) mod backend;
mod discover;
mod docker;
mod podman;
mod service;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use self::backend::{Backend, Outcome, Summary};
use self::discover::Place;
use self::service::Service;
use super::explain;
use crate::error::{Error, Result};

/// For one call. podman answers none, and does not even start, while it unpacks or deletes a large
/// image.
const CALL_LIMIT: Duration = Duration::from_secs(180);

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineKind {
    Podman,
    Docker,
}

impl EngineKind {
    /// The environment variable that names this engine's socket, for a0kit and for the engine's own
    /// command.
    pub fn address_variable(self) -> &'static str {
        match self {
            Self::Podman => "CONTAINER_HOST",
            Self::Docker => "DOCKER_HOST",
        }
    }
}

/// The name of the engine's own command.
impl fmt::Display for EngineKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Podman => "podman",
            Self::Docker => "docker",
        })
    }
}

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
        for place in discover::places(wanted) {
            let tried = match &place {
                Place::Address(kind, address) => format!("{kind} at {address}"),
                Place::OwnService => "`podman system service`".into(),
            };
            match within(CALL_LIMIT, Connection::open(place)).await {
                Ok(connection) => {
                    let engine = Self(Arc::new(connection));
                    engine.reap().await?;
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

    pub(super) fn backend(&self) -> &dyn Backend {
        &*self.0.backend
    }

    /// Awaits a call to the backend. `action` completes "podman could not …".
    pub(super) async fn call<T>(
        &self,
        action: &str,
        call: impl Future<Output = Outcome<T>>,
    ) -> Result<T> {
        self.call_within(CALL_LIMIT, action, call).await
    }

    pub(super) async fn call_within<T>(
        &self,
        limit: Duration,
        action: &str,
        call: impl Future<Output = Outcome<T>>,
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

    /// The containers of every a0kit that uses this engine.
    pub(super) async fn containers(&self) -> Result<Vec<Summary>> {
        self.call("list its containers", self.backend().list()).await
    }
}

impl Connection {
    async fn open(place: Place) -> Outcome<Self> {
        let (kind, address, service) = match place {
            Place::Address(kind, address) => (kind, address, None),
            Place::OwnService => {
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
    call: impl Future<Output = Outcome<T>>,
) -> std::result::Result<T, String> {
    match tokio::time::timeout(limit, call).await {
        Ok(outcome) => outcome.map_err(|error| explain(&*error)),
        Err(_) => Err(format!("no answer within {} s", limit.as_secs())),
    }
}
