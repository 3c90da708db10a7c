//! Containers under podman or Docker.
//!
//! An [`Engine`] finds an [`Image`], of which a [`Container`] is made. Through a probe inside it,
//! the container runs commands, compares itself with a snapshot, and relays a port.

mod archive;
mod connections;
mod engine;
mod exec;
mod export;
mod handle;
mod image;
mod image_name;
mod log;
mod owner;
mod probe;
mod python;
mod routing;
mod snapshot;
mod tunnel;

pub use engine::backend::{Network, Spec};
pub use engine::{Content, Engine, EngineKind};
pub use exec::{Command, Output};
pub use handle::Container;
pub use image::{Event, Image, OnEvent, Pull};
pub use image_name::ImageName;
pub use log::Log;
pub use probe::STATE_DIR;
pub use python::Pythons;
pub use snapshot::{
    Change, Changes, Ecosystem, FileChange, FileKind, Listener, PackageChange, Process,
};
pub use tunnel::Tunnel;
