//! Ctrl-C and its relatives.

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::error::{Context, Error, Result};

/// Fires on SIGINT, SIGTERM or SIGHUP, which then no longer end the process by themselves.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(CancellationToken);

impl Interrupt {
    pub fn listen() -> Result<Self> {
        let interrupt = Self::default();
        for kind in [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()] {
            let mut signals = signal(kind).or_no_verdict(|| "cannot listen for signals")?;
            let token = interrupt.0.clone();
            tokio::spawn(async move {
                signals.recv().await;
                token.cancel();
            });
        }
        Ok(interrupt)
    }

    pub fn has_fired(&self) -> bool {
        self.0.is_cancelled()
    }

    /// Runs `work`, and drops it where it stands when a signal comes.
    pub async fn cuts<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let finished = self.0.run_until_cancelled(work).await;
        finished.unwrap_or_else(|| Err(Error::interrupted()))
    }
}
