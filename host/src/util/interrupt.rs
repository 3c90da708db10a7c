//! Ctrl-C and its relatives.

use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::platform;
use crate::error::{Context, Error, Exit, Result};

/// `timeout` and `make` pass a signal on, so that it arrives twice at once.
const ECHO: Duration = Duration::from_secs(1);

/// Fires on SIGINT, SIGTERM or SIGHUP. A repeated signal ends the process without cleaning up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interrupt(CancellationToken);

impl Interrupt {
    pub(crate) fn listen() -> Result<Self> {
        let interrupt = Self::default();
        // A handler of ours would undo `nohup`.
        let hangup = (!platform::ignores_hangup()).then(SignalKind::hangup);
        for kind in [SignalKind::interrupt(), SignalKind::terminate()].into_iter().chain(hangup) {
            let mut signals = signal(kind).or_no_verdict(|| "cannot listen for signals")?;
            let token = interrupt.0.clone();
            tokio::spawn(async move {
                signals.recv().await;
                token.cancel();
                let _ =
                    tokio::time::timeout(ECHO, async { while signals.recv().await.is_some() {} })
                        .await;
                if signals.recv().await.is_some() {
                    std::process::exit(Exit::Interrupted as i32);
                }
            });
        }
        Ok(interrupt)
    }

    pub(crate) fn has_fired(&self) -> bool {
        self.0.is_cancelled()
    }

    pub(crate) async fn fired(&self) {
        self.0.cancelled().await;
    }

    /// Runs `work`, and drops it where it stands when a signal comes.
    pub(crate) async fn cancellable<T, E: From<Error>>(
        &self,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let finished = self.0.run_until_cancelled(work).await;
        finished.unwrap_or_else(|| Err(Error::interrupted().into()))
    }
}
