//! The connection to podman or Docker.

pub(super) mod backend;
mod connection;
mod contexts;
mod discover;
mod docker;
mod kind;
mod podman;
mod service;

pub use connection::{Content, Engine};
pub use kind::EngineKind;
