//! The imports of the `hook` world.

use wasmtime::component::Linker;

use super::state::State;

/// What a hook may reach. The default reaches nothing.
#[derive(Clone, Default)]
pub struct Live {}

pub(super) fn add_to_linker(_linker: &mut Linker<State>) -> wasmtime::Result<()> {
    Ok(())
}
