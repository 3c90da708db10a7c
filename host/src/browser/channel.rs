//! Calls and events over two pipes, framed as Chromium's DevTools protocol frames them: JSON
//! objects that end in a zero byte. The Playwright process speaks the same way.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};

use crate::error::{Error, Result};
use crate::util::mutex::lock;

const ANSWER_TIME: Duration = Duration::from_secs(60);

/// Is given each event's method and parameters, before any later answer is delivered.
type Listener = Arc<dyn Fn(&str, Value) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Channel {
    peer: &'static str,
    /// The DevTools session that calls go to.
    session: Option<String>,
    outbox: mpsc::UnboundedSender<String>,
    /// None once the peer is gone.
    routes: Arc<Mutex<Option<Routes>>>,
}

#[derive(Default)]
struct Routes {
    callers: HashMap<u64, oneshot::Sender<Message>>,
    listeners: HashMap<Option<String>, Listener>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    result: Value,
    error: Option<Value>,
    session_id: Option<String>,
    method: String,
    params: Value,
}

impl Channel {
    pub(super) fn new(peer: &'static str, mut input: ChildStdin, output: ChildStdout) -> Self {
        let (outbox, mut outgoing) = mpsc::unbounded_channel::<String>();
        let routes = Arc::new(Mutex::new(Some(Routes::default())));
        tokio::spawn(deliver(output, routes.clone()));
        tokio::spawn(async move {
            while let Some(message) = outgoing.recv().await
                && input.write_all(message.as_bytes()).await.is_ok()
            {}
        });
        Self { peer, session: None, outbox, routes }
    }

    pub(super) fn to_session(&self, session: String) -> Self {
        Self { session: Some(session), ..self.clone() }
    }

    pub(super) fn listen(&self, listener: Option<Listener>) {
        if let Some(Routes { listeners, .. }) = lock(&self.routes).as_mut() {
            match listener {
                Some(listener) => listeners.insert(self.session.clone(), listener),
                None => listeners.remove(&self.session),
            };
        }
    }

    /// A call whose answer is of no interest.
    pub(crate) fn tell(&self, method: &str, params: Value) {
        self.send(method, params, None);
    }

    pub(crate) async fn call(&self, method: &str, params: Value) -> Result<Value> {
        tokio::time::timeout(ANSWER_TIME, self.call_untimed(method, params)).await.map_err(
            |_| {
                let (peer, seconds) = (self.peer, ANSWER_TIME.as_secs());
                Error::no_verdict(format!("{peer} did not answer `{method}` within {seconds} s"))
            },
        )?
    }

    pub(crate) async fn call_untimed(&self, method: &str, params: Value) -> Result<Value> {
        let (caller, answer) = oneshot::channel();
        self.send(method, params, Some(caller));
        let peer = self.peer;
        match answer.await {
            Ok(Message { error: None, result, .. }) => Ok(result),
            Ok(Message { error: Some(error), .. }) => {
                let cause = error["message"].as_str().unwrap_or_default();
                Err(Error::no_verdict(format!("{peer} failed at `{method}`: {cause}")))
            }
            Err(_) => Err(Error::no_verdict(format!("{peer} crashed or was ended"))
                .help("run again; if it keeps happening, check the machine's free memory")),
        }
    }

    fn send(&self, method: &str, params: Value, caller: Option<oneshot::Sender<Message>>) {
        static IDS: AtomicU64 = AtomicU64::new(1);
        let id = IDS.fetch_add(1, Ordering::Relaxed);
        let mut message = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.as_str().into();
        }
        if let Some(routes) = lock(&self.routes).as_mut() {
            routes.callers.extend(caller.map(|caller| (id, caller)));
            let _ = self.outbox.send(format!("{message}\0"));
        }
    }
}

async fn deliver(output: ChildStdout, routes: Arc<Mutex<Option<Routes>>>) {
    let mut frames = BufReader::with_capacity(1 << 16, output).split(0);
    while let Ok(Some(frame)) = frames.next_segment().await {
        let Some(message) = parse(&frame) else { continue };
        let mut routes = lock(&routes);
        let Some(Routes { callers, listeners }) = routes.as_mut() else { break };
        if let Some(caller) = message.id.and_then(|id| callers.remove(&id)) {
            let _ = caller.send(message);
        } else if let Some(listener) = listeners.get(&message.session_id).cloned() {
            // The listener may send.
            drop(routes);
            listener(&message.method, message.params);
        }
    }
    *lock(&routes) = None;
}

/// JavaScript's strings may hold half of a surrogate pair, which serde refuses.
fn parse(frame: &[u8]) -> Option<Message> {
    serde_json::from_slice(frame).ok().or_else(|| {
        let surrogate = regex::bytes::Regex::new(r"\\u[dD][89a-fA-F][0-9a-fA-F]{2}").ok()?;
        serde_json::from_slice(&surrogate.replace_all(frame, br"\ufffd")).ok()
    })
}
