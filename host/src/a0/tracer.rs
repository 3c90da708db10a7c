//! The tracer: the part of the monitor that tells what a plugin's code does.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Monitor;
use super::layout::{PLUGINS_FOLDER, STARTUP_EXTENSIONS};
use crate::error::{Context, Result};
use crate::report::EntryPoint;

const STARTUP: &str = include_str!("monitor/startup.py");
const PACKAGE: [(&str, &str); 11] = [
    ("__init__", include_str!("monitor/a0kit_monitor/tracer/__init__.py")),
    ("background", include_str!("monitor/a0kit_monitor/tracer/background.py")),
    ("calls", include_str!("monitor/a0kit_monitor/tracer/calls.py")),
    ("entry_points", include_str!("monitor/a0kit_monitor/tracer/entry_points.py")),
    ("events", include_str!("monitor/a0kit_monitor/tracer/events.py")),
    ("exceptions", include_str!("monitor/a0kit_monitor/tracer/exceptions.py")),
    ("failed_calls", include_str!("monitor/a0kit_monitor/tracer/failed_calls.py")),
    ("loaded", include_str!("monitor/a0kit_monitor/tracer/loaded.py")),
    ("monitoring", include_str!("monitor/a0kit_monitor/tracer/monitoring.py")),
    ("patches", include_str!("monitor/a0kit_monitor/tracer/patches.py")),
    ("stack", include_str!("monitor/a0kit_monitor/tracer/stack.py")),
];

/// The module whose functions the host calls. Importing it starts the tracer.
const CALLS: &str = "tracer.calls";

/// Each answer is `None` if A0's Python is too old to be traced. `wit/hook/tracer.wit` describes
/// them.
pub struct Tracer<'a> {
    pub(super) monitor: Monitor<'a>,
}

#[derive(Deserialize)]
pub struct StackFrame {
    /// In the container.
    pub path: String,
    pub line: u32,
    pub function: String,
}

#[derive(Deserialize)]
pub struct Events {
    pub exceptions: Vec<Exception>,
    pub returns: Vec<Returned>,
}

#[derive(Deserialize)]
pub struct Exception {
    pub classes: Vec<String>,
    pub message: String,
    pub frames: Vec<StackFrame>,
    pub entry_point: String,
    pub chat: Option<String>,
}

#[derive(Deserialize)]
pub struct Returned {
    pub entry_point: String,
    pub type_name: String,
    pub fields: Vec<(String, String)>,
    pub at: StackFrame,
}

#[derive(Deserialize)]
pub struct Leftover {
    pub kind: String,
    pub name: String,
    pub at: StackFrame,
}

impl StackFrame {
    /// Its file's path inside that plugin, if it lies there.
    pub fn path_in(&self, plugin: &str) -> Option<&str> {
        self.path.strip_prefix(&format!("{PLUGINS_FOLDER}/{plugin}/"))
    }
}

impl Tracer<'_> {
    /// Starts it in an A0 that has just booted. After a restart it starts by itself.
    pub(super) async fn start(&self) -> Result<()> {
        self.monitor.add_modules("tracer/", &PACKAGE).await?;
        let extension = format!("{STARTUP_EXTENSIONS}/_00_a0kit_tracer.py");
        self.monitor.container.write_file(&extension, STARTUP.as_bytes()).await?;
        self.reset().await
    }

    /// Forgets what has happened so far.
    pub async fn reset(&self) -> Result<()> {
        self.call::<()>("reset", json!({})).await.map(drop)
    }

    pub(crate) async fn entry_points(&self, plugin: &str) -> Result<Option<Vec<EntryPoint>>> {
        self.call("entry_points_of", json!({ "plugin": plugin })).await
    }

    /// What has happened since the last call with the same `reader`.
    pub async fn take(&self, plugin: &str, reader: &str) -> Result<Option<Events>> {
        self.call("take", json!({ "plugin": plugin, "reader": reader })).await
    }

    pub async fn unfinished(&self, plugin: &str) -> Result<Option<Vec<Vec<StackFrame>>>> {
        self.call("unfinished", json!({ "plugin": plugin })).await
    }

    pub async fn leftovers(&self, plugin: &str) -> Result<Option<Vec<Leftover>>> {
        self.call("leftovers", json!({ "plugin": plugin })).await
    }

    /// Of A0's own tasks, only later ones count as [`Self::running`].
    pub(super) async fn forget_tasks_of_a0(&self) -> Result<Option<()>> {
        self.call("forget_tasks_of_a0", json!({})).await
    }

    /// The threads and tasks that could still act for a plugin, in words.
    pub(super) async fn running(&self) -> Result<Option<Vec<String>>> {
        self.call("running", json!({})).await
    }

    async fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: Value,
    ) -> Result<Option<T>> {
        let answer = self.monitor.call_with(CALLS, function, arguments).await?;
        if answer.is_err()
            && self.monitor.call_with("tracer", "is_supported", json!({})).await? == Ok(false)
        {
            return Ok(None);
        }
        answer.map(Some).or_no_verdict(|| "the tracer failed inside A0")
    }
}
