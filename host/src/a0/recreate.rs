//! Gives A0 a new container with the old one's user folder, as a user does for each release of A0.
//!
//! The files pass through a temporary file, so there is no volume that could outlive a run.

use std::time::Duration;

use anstream::adapter::strip_str;

use super::layout::{API_FOLDER, PLUGINS_FOLDER, PYTHONS, USER_FOLDER};
use super::{Instance, boot};
use crate::container::{Container, OnEvent, STATE_DIR};
use crate::error::Result;

/// Holds the new container back until its files are there. It has a0kit's folder as `$0`.
const WAIT: &str = r#"mkdir -p "$0"; until [ -e "$0/recreated" ]; do sleep 0.1; done; exec "$@""#;

/// What supervisord logs when A0's process has ended. It would start that again for ever.
const EXITED: &str = "exited: run_ui";
const POLL_INTERVAL: Duration = Duration::from_secs(3);

/// What became of A0 in its new container.
pub enum Recreated<T> {
    Running(T),
    Crashed(Crash),
}

/// An exception in the plugin that keeps A0 from starting.
pub struct Crash {
    /// Inside the plugin.
    pub path: String,
    pub line: u32,
    /// The last line of the traceback.
    pub exception: String,
}

impl Instance {
    /// Removes this container, and boots one with the same image and variables. Of a0kit's own files
    /// it gets the monitor and the records, but not the snapshot.
    pub async fn recreate(&self, plugin: &str, on_event: OnEvent<'_>) -> Result<Recreated<Self>> {
        let old = self.container();
        let own = ["a0kit_monitor", "git", "*.json"].map(|name| format!("{STATE_DIR}/{name}"));
        let in_a0 = [format!("{API_FOLDER}/a0kit.py"), "/a0/extensions/**/*a0kit*.py".into()];
        let files = old.pack(&[&own[..], &in_a0, &[USER_FOLDER.into()]].concat()).await?;

        let mut spec = boot::spec(&self.record)?;
        spec.command.splice(..0, ["/bin/sh", "-c", WAIT, STATE_DIR].map(String::from));
        spec.env = old.env().await?.into_iter().filter(|(name, _)| name != "HOSTNAME").collect();
        spec.labels = old.labels().await?.into_iter().chain(spec.labels).collect();
        old.remove().await?;

        let new = Container::create(old.engine(), spec, PYTHONS).await?;
        new.start().await?;
        new.unpack(files, "/").await?;
        new.write_file(&mark(), b"").await?;
        let booted = tokio::select! {
            booted = boot::await_ready(&new, self.record.time_limit, on_event) => booted,
            crash = crash_loop(&new, plugin) => return Ok(Recreated::Crashed(crash)),
        };
        if let Err(error) = booted {
            return last_crash(&new.log().await.unwrap_or_default(), plugin)
                .map(Recreated::Crashed)
                .ok_or(error);
        }
        let instance = Self::open(new, self.record.clone()).await?;
        instance.monitor().start(on_event).await?;
        Ok(Recreated::Running(instance))
    }

    /// Whether its container has replaced another, and so has never been without the plugin.
    pub async fn was_recreated(&self) -> Result<bool> {
        Ok(self.container().read_file(&mark()).await?.is_some())
    }
}

fn mark() -> String {
    format!("{STATE_DIR}/recreated")
}

async fn crash_loop(container: &Container, plugin: &str) -> Crash {
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let log = container.log().await.unwrap_or_default();
        if let Some(crash) = log.rsplit_once(EXITED).and_then(|it| last_crash(it.0, plugin)) {
            return crash;
        }
    }
}

/// The log's last traceback, if that goes through the plugin.
fn last_crash(log: &str, plugin: &str) -> Option<Crash> {
    let log = strip_str(log).to_string();
    let (_, traceback) = log.rsplit_once("Traceback (most recent call last)")?;
    let (_, frame) = traceback.rsplit_once(&format!("File \"{PLUGINS_FOLDER}/{plugin}/"))?;
    let (path, rest) = frame.split_once("\", line ")?;
    let line = rest.split([',', '\n']).next()?.trim().parse().ok()?;
    let exception = rest.lines().skip(1).find(|line| line.starts_with(char::is_alphabetic))?;
    Some(Crash { path: path.into(), line, exception: exception.into() })
}
