//! Gives A0 its network back after a rule has cut it.

use std::time::Duration;

use super::{Environment, Progress};
use crate::error::Result;

/// For a plugin's work to end by itself, which saves a restart.
const PATIENCE: Duration = Duration::from_secs(3);

impl Environment {
    /// Leaves it cut while the plugin has work running, and says whether it did. It waits for that
    /// work only if the network `is_wanted`.
    pub(super) async fn stays_cut(&self, is_wanted: bool) -> Result<bool> {
        let Some(instance) = &self.instance else { return Ok(false) };
        let patience = if is_wanted { PATIENCE } else { Duration::ZERO };
        Ok(instance.reconnect(patience).await?.is_some())
    }

    /// Restarts A0 if nothing else ends that work.
    pub(super) async fn require_network(&self, progress: &Progress) -> Result<()> {
        let Some(instance) = &self.instance else { return Ok(()) };
        let Some(work) = instance.reconnect(PATIENCE).await? else { return Ok(()) };
        progress.note(&format!("restarting A0, as {work} must not get the network back"));
        let task = progress.long_task("restart A0");
        instance.restart(&|event| task.show(event)).await
    }
}
