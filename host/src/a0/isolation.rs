//! Keeps A0 from the outside world while a0kit calls a plugin unasked, and until the work that those
//! calls began has ended.

use std::time::{Duration, Instant};

use super::Instance;
use super::layout::{BACKGROUND_COMMANDS, UI_PORT};
use crate::container::Network;
use crate::error::Result;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

impl Instance {
    /// Gives the reason if that cannot be done.
    pub async fn cut_network(&self) -> Result<Option<&'static str>> {
        let tracer = match (self.network(), self.tracer()) {
            (Network::Offline, _) => return Ok(None),
            (Network::Host, _) => {
                return Ok(Some("a0kit cannot cut the network while A0 shares the host's"));
            }
            (Network::Private, Some(tracer)) => tracer,
            (Network::Private, None) => {
                return Ok(Some(
                    "this A0 cannot go offline, as no rule needed that when it started",
                ));
            }
        };
        if self.is_cut().await? {
            return Ok(None);
        }
        // Only the tracer can tell when the network may come back.
        if tracer.forget_tasks_of_a0().await?.is_none() {
            return Ok(Some("a0kit cannot cut the network if A0's Python is older than 3.12"));
        }
        let objection = self.container().cut_network(UI_PORT).await?;
        Ok(objection.map(|objection| {
            tracing::debug!(objection, "cannot cut the network");
            "this engine's kernel does not let a0kit cut the network; pass `--offline`"
        }))
    }

    /// Gives the network back, unless some work outlasts `patience`. Then it names that work, and
    /// only a restart can give the network back.
    pub async fn reconnect(&self, patience: Duration) -> Result<Option<String>> {
        if !self.is_cut().await? {
            return Ok(None);
        }
        let deadline = Instant::now() + patience;
        while let Some(work) = self.background_work().await? {
            if Instant::now() >= deadline {
                tracing::debug!(work, "the network stays cut");
                return Ok(Some(work));
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        self.container().reconnect().await.map(|()| None)
    }

    async fn is_cut(&self) -> Result<bool> {
        let can_be = self.network() == Network::Private && self.tracer().is_some();
        Ok(can_be && self.container().is_cut().await?)
    }

    /// Older work counts too, since a call may have handed it something to send. A thread can start
    /// a process, and either can write to a connection, so they are looked at in that order.
    async fn background_work(&self) -> Result<Option<String>> {
        let Some(tracer) = self.tracer() else { return Ok(None) };
        if let Some(work) = tracer.running().await?.into_iter().flatten().next() {
            return Ok(Some(work));
        }
        let is_a0s = |command: &str| BACKGROUND_COMMANDS.iter().any(|it| command.starts_with(it));
        let commands = self.container().new_commands().await?;
        if let Some(command) = commands.iter().find(|command| !is_a0s(command)) {
            return Ok(Some(format!("the process `{command}`")));
        }
        let has_unsent = self.container().has_unsent_data(UI_PORT).await?;
        Ok(has_unsent.then(|| "a connection with unsent data".into()))
    }
}
