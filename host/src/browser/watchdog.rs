//! Notices when a page stops answering, finds the script that keeps it busy, and closes the page.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::Channel;
use super::event_log::EventLog;
use crate::a0::layout::is_a0_script;
use crate::util::mutex::lock;
use crate::util::secrets;

const TICK: Duration = Duration::from_secs(1);
/// A sound page may be silent for some seconds on a slow machine, whatever `wait_seconds` says.
const LEAST_SILENCE: Duration = Duration::from_secs(10);
/// For the debugger to interrupt a running script.
const PAUSE_TIME: Duration = Duration::from_secs(5);
/// A loop may pass through A0's code and a0kit's, so the first stop need not show the plugin's.
const STOPS: usize = 40;
const OWN_SCRIPT: &str = "a0kit";
const FRAMES: usize = 6;
const CODE_CHARS: usize = 100;

/// A page froze. The first line says so, and the others are those of `page-error` in the WIT.
#[derive(Clone, Debug)]
pub(crate) struct Freeze(pub String);

pub(super) struct Watchdog {
    pub browser: Channel,
    pub page: Channel,
    pub target: String,
    pub events: Arc<Mutex<EventLog>>,
    /// How long the page may be silent.
    pub limit: Duration,
}

/// A busy page cannot take these calls, so the debugger is on from the start.
pub(super) fn calls() -> [(&'static str, Value); 2] {
    [
        ("Debugger.enable", json!({ "maxScriptsCacheSize": 0 })),
        ("Debugger.setBreakpointsActive", json!({ "active": false })),
    ]
}

/// If these parameters add a script of a0kit's to the page, gives it a name that tells so.
pub(super) fn name_script(params: &mut Value) {
    if let Some(Value::String(source)) = params.get_mut("source") {
        source.extend(["\n//# sourceURL=", OWN_SCRIPT]);
    }
}

impl Watchdog {
    /// Watches until the receiver is dropped.
    pub(super) fn spawn(self) -> watch::Receiver<Option<Freeze>> {
        let (sender, receiver) = watch::channel(None);
        tokio::spawn(async move {
            tokio::select! {
                freeze = self.watch() => sender.send_replace(Some(freeze)),
                () = sender.closed() => return,
            };
            // A frozen page would hold up chromedriver and Playwright for all other pages too.
            self.browser.tell("Target.closeTarget", json!({ "targetId": self.target }));
        });
        receiver
    }

    async fn watch(&self) -> Freeze {
        let seconds = self.limit.max(LEAST_SILENCE).as_secs();
        loop {
            sleep(TICK).await;
            let out_of_memory_at = lock(&self.events).out_of_memory_at.take();
            if let Some(frames) = out_of_memory_at {
                let stack = self.stack(&frames).await;
                return Freeze(format!("the page froze: it ran out of memory{stack}"));
            }
            tokio::select! {
                _ = self.page.call_untimed("Runtime.getIsolateId", json!({})) => continue,
                () = self.count_seconds(seconds) => {}
            }
            if let Some(cause) = self.cause().await {
                return Freeze(format!("the page froze: it did not answer for {seconds} s{cause}"));
            }
        }
    }

    /// Time in which the machine or the browser stands still does not count, and neither does time
    /// in which the page waits for a dialog or for its next document.
    async fn count_seconds(&self, mut left: u64) {
        while left > 0 {
            sleep(TICK).await;
            let answer = self.browser.call("Browser.getVersion", json!({})).await;
            left -= u64::from(answer.is_ok() && !lock(&self.events).is_suspended());
        }
    }

    /// None if no script of the page is to blame.
    async fn cause(&self) -> Option<String> {
        let Some(mut frames) = self.pause().await else {
            let path = lock(&self.events).open_xhr()?;
            return Some(format!(", while it waited for `{path}`"));
        };
        let url = |frame: &Value| lock(&self.events).script(&frame["location"]["scriptId"]).0;
        for _ in 0..STOPS {
            if frames.iter().map(url).any(|url| url != OWN_SCRIPT && !is_a0_script(&url)) {
                break;
            }
            self.page.call("Debugger.resume", json!({})).await.ok()?;
            sleep(TICK / 100).await;
            frames = self.pause().await?;
        }
        Some(self.stack(&frames).await)
    }

    async fn stack(&self, frames: &[Value]) -> String {
        let mut stack = String::new();
        for frame in frames.iter().take(FRAMES) {
            stack += &self.describe(&frame["location"]).await;
        }
        stack
    }

    /// The call frames of the running script.
    async fn pause(&self) -> Option<Vec<Value>> {
        lock(&self.events).paused_at = None;
        self.page.tell("Debugger.pause", json!({}));
        let paused = async {
            loop {
                if let Some(frames) = lock(&self.events).paused_at.take() {
                    return frames;
                }
                sleep(TICK / 100).await;
            }
        };
        let frames = timeout(PAUSE_TIME, paused).await.ok();
        if frames.is_none() {
            // Or else the next script to run would be paused.
            self.page.tell("Debugger.disable", json!({}));
            calls().into_iter().for_each(|(method, params)| self.page.tell(method, params));
        }
        frames
    }

    async fn describe(&self, location: &Value) -> String {
        let [line, column] = ["lineNumber", "columnNumber"]
            .map(|key| location[key].as_u64().unwrap_or_default() as usize);
        let id = &location["scriptId"];
        let (url, first_line) = lock(&self.events).script(id);
        if url == OWN_SCRIPT {
            return String::new();
        }
        let answer = self.page.call("Debugger.getScriptSource", json!({ "scriptId": id })).await;
        let answer = answer.unwrap_or_default();
        let source = answer["scriptSource"].as_str().unwrap_or_default();
        let code = source.lines().nth(line.saturating_sub(first_line)).unwrap_or_default();
        // A minified script is one long line. Part of a secret could not be masked later.
        let code = secrets::mask(code);
        let code: String =
            code.chars().skip(column.saturating_sub(CODE_CHARS / 2)).take(CODE_CHARS).collect();
        format!("\nat {url}:{}: {}", line + 1, code.trim())
    }
}
