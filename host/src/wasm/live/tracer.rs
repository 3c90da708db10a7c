//! The `tracer` import.

use super::Access;
use super::bindings::api::a0kit::hook::errors::CallError;
use super::bindings::api::a0kit::hook::tracer;
use super::failure::CallFailure;
use crate::a0::{Events, Exception, Leftover, Returned, StackFrame, Tracer};
use crate::error::Result;
use crate::report::EntryPoint;
use crate::rule::Grant;
use crate::wasm::state::State;

impl tracer::Host for State {
    async fn entry_points(&mut self) -> Result<Vec<tracer::EntryPoint>, CallError> {
        let live = &self.live;
        let asking = async { traced(live.tracer()?.entry_points(live.plugin_name()).await) };
        let found = live.call((Grant::Tracer, "entry-points"), "", number, asking).await?;
        let to_wit = |EntryPoint { kind, path, calls }| tracer::EntryPoint { kind, path, calls };
        Ok(found.into_iter().map(to_wit).collect())
    }

    async fn take(&mut self) -> Result<tracer::Events, CallError> {
        let live = &self.live;
        let reader = live.component().map(|digest| digest.hex()).unwrap_or_default();
        let asking = async { traced(live.tracer()?.take(live.plugin_name(), &reader).await) };
        let summary = |events: &Events| format!("exceptions: {}", events.exceptions.len());
        let events = live.call((Grant::Tracer, "take"), "", summary, asking).await?;
        Ok(tracer::Events { exceptions: all(events.exceptions), returns: all(events.returns) })
    }

    async fn unfinished(&mut self) -> Result<Vec<Vec<tracer::Frame>>, CallError> {
        let live = &self.live;
        let asking = async { traced(live.tracer()?.unfinished(live.plugin_name()).await) };
        let stacks = live.call((Grant::Tracer, "unfinished"), "", number, asking).await?;
        Ok(stacks.into_iter().map(all).collect())
    }

    async fn leftovers(&mut self) -> Result<Vec<tracer::Leftover>, CallError> {
        let live = &self.live;
        let asking = async { traced(live.tracer()?.leftovers(live.plugin_name()).await) };
        live.call((Grant::Tracer, "leftovers"), "", number, asking).await.map(all)
    }
}

impl Access {
    fn tracer(&self) -> Result<Tracer<'_>, CallFailure> {
        let unasked = "no rule that uses the tracer was selected when A0 booted";
        self.a0_instance()?.tracer().ok_or(CallFailure::Unavailable(unasked))
    }
}

fn traced<T>(answer: Result<Option<T>>) -> Result<T, CallFailure> {
    answer?.ok_or(CallFailure::Unavailable("the tracer needs Python 3.12, and A0's is older"))
}

fn number<T>(found: &impl AsRef<[T]>) -> String {
    format!("{} found", found.as_ref().len())
}

fn all<T: Into<Wit>, Wit>(values: Vec<T>) -> Vec<Wit> {
    values.into_iter().map(Into::into).collect()
}

impl From<StackFrame> for tracer::Frame {
    fn from(StackFrame { path, line, function }: StackFrame) -> Self {
        Self { path, line, function }
    }
}

impl From<Exception> for tracer::Exception {
    fn from(Exception { classes, message, frames, entry_point, chat }: Exception) -> Self {
        Self { classes, message, frames: all(frames), entry_point, chat }
    }
}

impl From<Returned> for tracer::Returned {
    fn from(Returned { entry_point, type_name, fields, at }: Returned) -> Self {
        Self { entry_point, type_name, fields, at: at.into() }
    }
}

impl From<Leftover> for tracer::Leftover {
    fn from(Leftover { kind, name, at }: Leftover) -> Self {
        Self { kind, name, at: Some(at.into()) }
    }
}
