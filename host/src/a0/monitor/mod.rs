//! The monitor: Python code that a0kit loads into A0's own process, to see what files cannot show.
//!
//! It tells whether A0 is still setting itself up, what a removed plugin left in memory, and in
//! whose code the process is stuck or has ended. An A0 that cannot load it is never taken for clean.

mod stacks;

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
pub use stacks::Frame;

use super::layout::API_FOLDER;
use super::{Answer, Client, Request};
use crate::container::{Command, Container, Event, OnEvent, STATE_DIR};
use crate::error::{Error, Result};

const HANDLER: &str = include_str!("handler.py");
const PACKAGE: [(&str, &str); 6] = [
    ("activity", include_str!("a0kit_monitor/activity.py")),
    ("frames", include_str!("a0kit_monitor/frames.py")),
    ("leftovers", include_str!("a0kit_monitor/leftovers.py")),
    ("stacks", include_str!("a0kit_monitor/stacks.py")),
    ("usage", include_str!("a0kit_monitor/usage.py")),
    ("version", include_str!("a0kit_monitor/version.py")),
];

/// On its first boot A0 may install a whole desktop with apt.
const SETUP_LIMIT: Duration = Duration::from_secs(15 * 60);
/// For work that may be a loop without an end.
const OTHER_WORK_LIMIT: Duration = Duration::from_secs(15);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub struct Monitor<'a> {
    pub(super) container: &'a Container,
    pub(super) client: &'a Client,
}

/// How a plugin's code put A0 out of service.
pub enum Culprit {
    /// A0 called it, and it does not return.
    Blocks(Frame),
    Ended(Frame),
}

#[derive(Default, Deserialize)]
struct Unfinished {
    setup: Vec<String>,
    other: Vec<String>,
}

impl Monitor<'_> {
    /// Loads it into an A0 that has just booted, and waits until that has settled.
    pub(super) async fn start(&self, on_event: OnEvent<'_>) -> Result<()> {
        self.add_modules("", &PACKAGE).await?;
        self.container.write_file(&format!("{API_FOLDER}/a0kit.py"), HANDLER.as_bytes()).await?;
        if let Err(refusal) = self.call::<()>("stacks", "watch").await? {
            tracing::warn!("a0kit cannot look into this A0's process: {refusal}");
        }
        // Without it, A0 is only slower.
        drop(self.call::<()>("version", "remember").await?);
        self.settle(on_event).await
    }

    /// Writes modules, each a name and its source, under a prefix such as `agent/`.
    pub(super) async fn add_modules(&self, prefix: &str, modules: &[(&str, &str)]) -> Result<()> {
        for (module, source) in modules {
            let path = path_of(&format!("{prefix}{module}"));
            self.container.write_file(&path, source.as_bytes()).await?;
        }
        Ok(())
    }

    /// Waits for what A0 does in the background, which would otherwise look like a plugin's doing.
    pub async fn settle(&self, on_event: OnEvent<'_>) -> Result<()> {
        let (started, mut announced) = (Instant::now(), false);
        let mut last_setup = started;
        loop {
            let work: Unfinished = self.call("activity", "unfinished").await?.unwrap_or_default();
            tracing::debug!(?work.setup, ?work.other, "settling");
            match work.setup.first() {
                None if work.other.is_empty() || last_setup.elapsed() > OTHER_WORK_LIMIT => {
                    return Ok(());
                }
                None => {}
                Some(what) if started.elapsed() > SETUP_LIMIT => {
                    let minutes = SETUP_LIMIT.as_secs() / 60;
                    let message = format!("A0 is still busy with {what} after {minutes} minutes");
                    let error = Error::no_verdict(message)
                        .help("check the container's network, or pass `--offline`");
                    return Err(self.container.with_log(error).await);
                }
                Some(what) => {
                    last_setup = Instant::now();
                    if !std::mem::replace(&mut announced, true) {
                        on_event(Event::Settling(what.clone()));
                    }
                }
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    /// Records the process as it is now.
    pub async fn take_baseline(&self) -> Result<()> {
        self.call::<()>("leftovers", "take_baseline").await.map(drop)
    }

    /// One way in which the process differs from its baseline.
    pub async fn leftover(&self) -> Result<Option<String>> {
        let found = self.call("leftovers", "first").await?;
        Ok(found.unwrap_or_else(|refusal| Some(format!("it could not be compared: {refusal}"))))
    }

    /// Whether the process has ended, and the one that answers now is another.
    pub async fn was_replaced(&self) -> Result<bool> {
        Ok(self.call("stacks", "is_watching").await? == Ok(false))
    }

    /// The call with which the plugin ended the process, if it did. This needs no answer from A0.
    pub async fn ended_by(&self, plugin: &str) -> Result<Option<Culprit>> {
        let stack = self.container.read_file(&format!("{STATE_DIR}/crash")).await?;
        let stack = String::from_utf8_lossy(stack.as_deref().unwrap_or_default());
        Ok(stacks::innermost(&stack, plugin).map(Culprit::Ended))
    }

    /// A call into the plugin that two looks in a row find unfinished. This needs no answer either.
    pub async fn blocked_by(&self, plugin: &str) -> Result<Option<Culprit>> {
        let before = self.dump().await?;
        let before = stacks::waiting_for(&before, plugin);
        if before.is_empty() {
            return Ok(None);
        }
        let now = self.dump().await?;
        let mut now = stacks::waiting_for(&now, plugin).into_iter();
        let stuck = now.find(|(thread, _)| before.iter().any(|(earlier, _)| earlier == thread));
        Ok(stuck.map(|(_, frame)| Culprit::Blocks(frame)))
    }

    async fn dump(&self) -> Result<String> {
        let python = self.container.python().await?;
        let script = Command::new([&python, "-I", "-S", "-B", &path_of("stacks")]);
        Ok(String::from_utf8_lossy(&self.container.exec(&script).await?.stdout).into_owned())
    }

    async fn call<T: DeserializeOwned>(&self, module: &str, function: &str) -> Result<Answer<T>> {
        self.call_with(module, function, json!({})).await
    }

    /// Calls a function of the monitor, with an object of arguments by name.
    pub(super) async fn call_with<T: DeserializeOwned>(
        &self,
        module: &str,
        function: &str,
        arguments: Value,
    ) -> Result<Answer<T>> {
        #[derive(Deserialize)]
        struct Returned<T> {
            value: T,
        }

        let call = json!({ "module": module, "function": function, "arguments": arguments });
        let response = self.client.request(&Request::post("/api/a0kit", &call)).await?;
        Ok(response.and_then(|it| it.json::<Returned<T>>()).map(|returned| returned.value))
    }
}

fn path_of(module: &str) -> String {
    format!("{STATE_DIR}/a0kit_monitor/{module}.py")
}
