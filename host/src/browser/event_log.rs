//! What a page has done so far, gathered from its DevTools events.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clip::Recording;

/// A page that logs in a loop must not fill the memory.
const CONSOLE_BYTES: usize = 4 << 20;
const ERRORS: usize = 1_000;
const MESSAGE_BYTES: usize = 2_000;

/// Chromium drops all open requests, even to loopback, when an address of the machine changes.
/// That happens each time any container starts or ends, and no flag turns it off.
pub const NETWORK_CHANGED: &str = "net::ERR_NETWORK_CHANGED";

/// An uncaught exception, or a call of `console.error`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageError {
    pub message: String,
    pub script: String,
    pub thrown: bool,
}

#[derive(Default)]
pub(super) struct EventLog {
    /// A0's, which differs from run to run and so is kept out of errors.
    origin: String,
    pub console: String,
    pub errors: Vec<PageError>,
    pub crashed: bool,
    /// Whether a request was dropped with [`NETWORK_CHANGED`].
    pub lost_requests: bool,
    pub document: Document,
    pub recording: Recording,
}

/// What the top frame shows.
#[derive(Default)]
pub(super) struct Document {
    /// Empty until the first navigation.
    pub loader: String,
    pub url: String,
    /// Whether it is Chromium's error page for `url`.
    pub unreachable: bool,
    pub loaded: Option<Instant>,
    /// Whether the network has been silent for half a second.
    pub idle: bool,
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A JavaScript value as the console shows it.
fn shown(object: &Value) -> String {
    match (&object["value"], &object["description"]) {
        (Value::String(text), _) | (_, Value::String(text)) => text.clone(),
        (Value::Null, _) => text(&object["type"]).into(),
        (value, _) => value.to_string(),
    }
}

impl EventLog {
    pub fn new(origin: String) -> Self {
        Self { origin, ..Self::default() }
    }

    pub fn note(&mut self, method: &str, event: &Value) {
        match method {
            "Runtime.consoleAPICalled" => {
                let words: Vec<_> =
                    event["args"].as_array().into_iter().flatten().map(shown).collect();
                let (level, message) = (text(&event["type"]), words.join(" "));
                self.log(level, &message);
                if level == "error" {
                    self.error(&message, &event["stackTrace"]["callFrames"][0]["url"], false);
                }
            }
            "Runtime.exceptionThrown" => {
                let details = &event["exceptionDetails"];
                let message =
                    details.get("exception").map_or_else(|| text(&details["text"]).into(), shown);
                self.log("uncaught", &message);
                let script =
                    details["stackTrace"]["callFrames"][0].get("url").unwrap_or(&details["url"]);
                self.error(&message, script, true);
            }
            "Log.entryAdded" => {
                let entry = &event["entry"];
                let message = format!("{} {}", text(&entry["text"]), text(&entry["url"]));
                self.lost_requests |= message.contains(NETWORK_CHANGED);
                self.log(text(&entry["source"]), message.trim_end());
            }
            "Page.frameNavigated" if event["frame"].get("parentId").is_none() => {
                let frame = &event["frame"];
                let unreachable = frame.get("unreachableUrl");
                self.document = Document {
                    loader: text(&frame["loaderId"]).into(),
                    url: text(unreachable.unwrap_or(&frame["url"])).into(),
                    unreachable: unreachable.is_some(),
                    ..Document::default()
                };
            }
            "Page.lifecycleEvent" if event["loaderId"] == self.document.loader => {
                match text(&event["name"]) {
                    "DOMContentLoaded" => self.document.loaded = Some(Instant::now()),
                    "networkIdle" => self.document.idle = true,
                    _ => {}
                }
            }
            "Page.screencastFrame" => self.recording.add(text(&event["data"])),
            "Inspector.targetCrashed" => self.crashed = true,
            _ => {}
        }
    }

    fn log(&mut self, level: &str, message: &str) {
        let room = CONSOLE_BYTES.saturating_sub(self.console.len());
        if room > 0 {
            self.console.extend([
                "[",
                level,
                "] ",
                &message[..message.floor_char_boundary(room)],
                "\n",
            ]);
        }
    }

    fn error(&mut self, message: &str, script: &Value, thrown: bool) {
        let error = PageError {
            message: message[..message.floor_char_boundary(MESSAGE_BYTES)]
                .replace(&self.origin, ""),
            script: text(script).replace(&self.origin, ""),
            thrown,
        };
        if self.errors.len() < ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }
}
