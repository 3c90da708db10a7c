//! The `network` import.

use std::time::Duration;

use super::Access;
use super::access::done;
use super::bindings::api::a0kit::hook::errors::CallError;
use super::bindings::api::a0kit::hook::network;
use super::failure::CallFailure;
use crate::error::Result;
use crate::rule::Grant;
use crate::wasm::state::State;

impl network::Host for State {
    async fn cut(&mut self) -> Result<(), CallError> {
        self.live.call((Grant::Network, "cut"), "", done, self.live.cut_network()).await
    }
}

impl Access {
    async fn cut_network(&self) -> Result<(), CallFailure> {
        if self.mock().is_some() {
            return Ok(());
        }
        if self.is_step {
            return Err(CallFailure::Unavailable(
                "scenarios share A0, so none can cut its network",
            ));
        }
        let instance = self.a0_instance()?;
        if !self.page.isolate() {
            return Err(CallFailure::Refused("cut the network before you use the browser".into()));
        }
        self.note_cut();
        instance.cut_network().await?.map_or(Ok(()), |why| Err(CallFailure::Unavailable(why)))
    }

    /// Undoes the cut of a rule or a hook that has ended, unless the plugin is still at work.
    pub(crate) async fn end_cut(&self) {
        if let Err(error) = self.try_end_cut().await {
            self.abort(error);
        }
    }

    async fn try_end_cut(&self) -> Result<()> {
        let Some((page, instance)) = self.take_cut().zip(self.instance()) else { return Ok(()) };
        if self.host_error().is_some() {
            return Ok(());
        }
        // Its timers could go on calling the plugin.
        if let Some(page) = page.get() {
            page.close().await?;
        }
        instance.reconnect(Duration::ZERO).await.map(drop)
    }
}
