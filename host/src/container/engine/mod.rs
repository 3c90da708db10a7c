//! The connection to podman or Docker.

pub(super) mod backend;
mod connection;
mod discover;
mod docker;
mod kind;
mod podman;
mod service;

pub use connection::Engine;
pub use kind::EngineKind;
