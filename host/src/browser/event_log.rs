//! What a page has done so far, gathered from its DevTools events.

use std::collections::HashMap;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clip::Recording;
use crate::a0::LOAD_RACE;

/// A page that logs in a loop must not fill the memory.
const CONSOLE_BYTES: usize = 4 << 20;
const ERRORS: usize = 1_000;
const FAILED_REQUESTS: usize = 100;
const MESSAGE_BYTES: usize = 2_000;

/// Chromium drops all open requests, even to loopback, when an address of the machine changes.
/// That happens each time any container starts or ends, and no flag turns it off.
pub(crate) const NETWORK_CHANGED: &str = "net::ERR_NETWORK_CHANGED";

/// An uncaught exception, or a call of `console.error`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PageError {
    pub message: String,
    pub script: String,
    pub thrown: bool,
}

#[derive(Default)]
pub(super) struct EventLog {
    /// A0's, which differs from run to run and so is kept out of errors.
    origin: String,
    pub console: String,
    /// How much of the console came before the running step.
    pub console_read: usize,
    /// Each as its method, its URL and what went wrong.
    pub failed_requests: Vec<String>,
    /// The method and the URL of each request that has not ended, by id.
    sent: HashMap<String, String>,
    pub errors: Vec<PageError>,
    pub crashed: bool,
    /// Whether a request was dropped with [`NETWORK_CHANGED`], or A0 lost its [`LOAD_RACE`].
    pub is_unreliable: bool,
    pub document: Document,
    pub recording: Recording,
    /// The call frames at which the debugger has stopped the page.
    pub paused_at: Option<Vec<Value>>,
    /// Those at which it has stopped a script that was about to run out of memory.
    pub out_of_memory_at: Option<Vec<Value>>,
    has_dialog: bool,
}

/// A request for something that can change what the page shows.
struct Request {
    /// `Document`, `Script`, `Fetch` or `XHR`.
    kind: String,
    path: String,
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
    /// Those that are open, by id.
    requests: HashMap<String, Request>,
    /// By id, the URL of each script that has one, and the line there at which it starts.
    scripts: HashMap<String, (String, usize)>,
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
    pub(super) fn new(origin: String) -> Self {
        Self { origin, ..Self::default() }
    }

    pub(super) fn note(&mut self, method: &str, event: &Value) {
        self.note_request(method, event);
        match method {
            "Runtime.consoleAPICalled" => {
                let words: Vec<_> =
                    event["args"].as_array().into_iter().flatten().map(shown).collect();
                let (level, message) = (text(&event["type"]), words.join(" "));
                self.is_unreliable |= message.contains(LOAD_RACE);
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
                self.is_unreliable |= message.contains(NETWORK_CHANGED);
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
            "Network.requestWillBeSent" => {
                let (id, kind) = (text(&event["requestId"]).into(), text(&event["type"]));
                if matches!(kind, "Document" | "Script" | "Fetch" | "XHR") {
                    let path = self.path(&event["request"]["url"]);
                    self.document.requests.insert(id, Request { kind: kind.into(), path });
                }
            }
            // The rest of a document may go to another process, which reports to nobody.
            "Network.responseReceived" if event["type"] != "Document" => {}
            "Network.responseReceived" | "Network.loadingFinished" | "Network.loadingFailed" => {
                self.document.requests.remove(text(&event["requestId"]));
            }
            "Debugger.scriptParsed" if event["url"] != "" => {
                let first_line = event["startLine"].as_u64().unwrap_or_default() as usize;
                let script = (self.path(&event["url"]), first_line);
                self.document.scripts.insert(text(&event["scriptId"]).into(), script);
            }
            "Debugger.paused" if event["reason"] == "OOM" => {
                self.out_of_memory_at = event["callFrames"].as_array().cloned();
            }
            "Debugger.paused" => self.paused_at = event["callFrames"].as_array().cloned(),
            "Page.javascriptDialogOpening" => self.has_dialog = true,
            "Page.javascriptDialogClosed" => self.has_dialog = false,
            "Page.screencastFrame" => self.recording.add(text(&event["data"])),
            "Inspector.targetCrashed" => self.crashed = true,
            _ => {}
        }
    }

    fn note_request(&mut self, method: &str, event: &Value) {
        let (id, status) = (text(&event["requestId"]), &event["response"]["status"]);
        let problem = match method {
            "Network.requestWillBeSent" => {
                let (verb, path) =
                    (&event["request"]["method"], self.path(&event["request"]["url"]));
                self.sent.insert(id.into(), format!("{} {path}", text(verb)));
                return;
            }
            "Network.responseReceived" if status.as_u64() >= Some(400) => Some(status.to_string()),
            "Network.loadingFailed" if event["canceled"] != true => {
                Some(text(&event["errorText"]).into())
            }
            "Network.loadingFailed" | "Network.loadingFinished" => None,
            _ => return,
        };
        if let Some((request, problem)) = self.sent.remove(id).zip(problem)
            && self.failed_requests.len() < FAILED_REQUESTS
            && request.len() < MESSAGE_BYTES
        {
            self.failed_requests.push(format!("{request}: {problem}"));
        }
    }

    pub(super) fn has_open_requests(&self) -> bool {
        !self.document.requests.is_empty()
    }

    /// The path of an open request of the only kind that can block a script.
    pub(super) fn open_xhr(&self) -> Option<String> {
        self.document.requests.values().find(|it| it.kind == "XHR").map(|it| it.path.clone())
    }

    /// Whether Chromium holds back calls to the page, until a dialog closes or a document comes.
    pub(super) fn is_suspended(&self) -> bool {
        self.has_dialog || self.document.requests.values().any(|it| it.kind == "Document")
    }

    /// Its URL, and the line there at which it starts.
    pub(super) fn script(&self, id: &Value) -> (String, usize) {
        self.document.scripts.get(text(id)).cloned().unwrap_or_else(|| ("<inline>".into(), 0))
    }

    /// A URL without A0's origin and without its query, which may hold a token.
    fn path(&self, url: &Value) -> String {
        text(url).split('?').next().unwrap_or_default().replace(&self.origin, "")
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
