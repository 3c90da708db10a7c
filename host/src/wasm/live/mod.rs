//! The imports of the `hook` world: what a component may reach of a running A0.

mod a0;
mod access;
mod agent;
pub(crate) mod behaviour;
mod bindings;
mod browser;
mod container;
mod context;
mod failure;
mod lifecycle;
mod mock;
mod mock_agent;
mod network;
pub(crate) mod steps;
mod tracer;

use wasmtime::component::{HasSelf, Linker};

pub(crate) use self::access::Access;
pub(crate) use self::bindings::api::a0kit::hook::lifecycle::{
    HookEnding, HookFinding, HookRun, Release, Step,
};
pub(crate) use self::context::{HookContext, Target};
pub(crate) use self::mock::Mock;
use super::state::State;

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    bindings::scenarios::Scenarios::add_to_linker::<_, HasSelf<_>>(linker, |state| state)?;
    bindings::api::Api::add_to_linker::<_, HasSelf<_>>(linker, |state| state)
}
