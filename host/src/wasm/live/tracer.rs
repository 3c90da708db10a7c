//! The `tracer` and `network` imports.

use super::bindings::api::a0kit::hook::errors::CallError;
use super::bindings::api::a0kit::hook::{network, tracer};
use crate::wasm::state::State;

fn unavailable<T>() -> Result<T, CallError> {
    Err(CallError::Unavailable("this a0kit does not offer it".into()))
}

impl tracer::Host for State {
    async fn entry_points(&mut self) -> Result<Vec<tracer::EntryPoint>, CallError> {
        unavailable()
    }

    async fn take(&mut self) -> Result<tracer::Events, CallError> {
        unavailable()
    }

    async fn unfinished(&mut self) -> Result<Vec<Vec<tracer::Frame>>, CallError> {
        unavailable()
    }

    async fn leftovers(&mut self) -> Result<Vec<tracer::Leftover>, CallError> {
        unavailable()
    }
}

impl network::Host for State {
    async fn cut(&mut self) -> Result<(), CallError> {
        unavailable()
    }
}
