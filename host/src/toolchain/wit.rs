//! Bindings and components for the toolchains that know nothing of WIT.

use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_bindgen_core::{Files, WorldGenerator};
use wit_component::{ComponentEncoder, StringEncoding};
use wit_parser::{Resolve, WorldId};

use super::{Role, kit};
use crate::error::{Context, Help, Result};
use crate::process::TempFolder;

/// The contract as files, for a program to read.
pub(super) fn folder() -> Result<TempFolder> {
    let folder = TempFolder::new()?;
    kit::unpack("wit", folder.path())?;
    Ok(folder)
}

fn world(role: Role) -> Result<(Resolve, WorldId)> {
    let name = match role {
        Role::Policy => "a0kit:policy/policy",
        Role::Hook => "a0kit:hook/hook",
        Role::Steps => "a0kit:hook/step-library",
    };
    let mut resolve = Resolve::new();
    let read = resolve.push_dir(folder()?.path());
    let world = read.and_then(|(package, _)| resolve.select_world(&[package], Some(name)));
    Ok((resolve, world.or_no_verdict(|| "cannot read a0kit's WIT")?))
}

pub(super) fn bindings(mut generator: Box<dyn WorldGenerator>, role: Role) -> Result<Files> {
    let (mut resolve, world) = world(role)?;
    let mut files = Files::default();
    generator.generate(&mut resolve, world, &mut files).or_no_verdict(|| "cannot make bindings")?;
    Ok(files)
}

/// Wraps a core module that was built for WASI 0.1.
pub(super) fn component(mut module: Vec<u8>, role: Role) -> Result<Vec<u8>> {
    let (resolve, world) = world(role)?;
    let (adapter_name, adapter) =
        (WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER);
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        .and_then(|()| ComponentEncoder::default().module(&module))
        .and_then(|encoder| encoder.adapter(adapter_name, adapter)?.validate(true).encode())
        .or_usage(|| format!("the program is not a complete {}", role.name()))
        .help("define every export, as a project from `a0kit new` does")
}
