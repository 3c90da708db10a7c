//! The probe: a small Python program that a0kit runs in a container and talks to over its standard
//! streams.
//!
//! An exec through the engine takes a third of a second, a request to the probe a millisecond. The
//! probe can also do what engines cannot: kill a command, compare files in place, and reach A0
//! without a network. It is sent anew each time and written nowhere. `link.py` describes the
//! protocol.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use futures_util::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Engine;
use super::engine::backend::{Chunk, Printed};
use super::python::{self, Pythons};
use crate::error::{Context, Error, Help, Result};
use crate::util::mutex::lock;

/// a0kit's own folder in the container. It survives a restart, and no comparison looks inside it.
pub const STATE_DIR: &str = "/.a0kit";

/// In import order. The last one has `main`.
const MODULES: [(&str, &str); 12] = [
    ("link", include_str!("link.py")),
    ("lock", include_str!("lock.py")),
    ("commands", include_str!("commands.py")),
    ("archives", include_str!("archives.py")),
    ("network", include_str!("network.py")),
    ("routing", include_str!("routing.py")),
    ("source", include_str!("source.py")),
    ("tasks", include_str!("tasks.py")),
    ("files", include_str!("files.py")),
    ("packages", include_str!("packages.py")),
    ("snapshot", include_str!("snapshot.py")),
    ("probe", include_str!("probe.py")),
];

const LOADER: &str = "import json, sys, types
for name, source in json.loads(sys.stdin.buffer.readline()):
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(source, name + '.py', 'exec'), vars(module))
module.main()";

/// Added to every time limit, for the way there and back on a busy machine.
const SLACK: Duration = Duration::from_secs(30);

/// The longest message. What runs in the container can write to the probe's output, so this must
/// hold.
const MAX_LINE: usize = 48 << 20;

pub(super) struct Probe {
    /// The variables that the container was started with.
    pub env: HashMap<String, String>,
    /// The path of the interpreter that runs it.
    pub python: String,
    link: Arc<Link>,
}

struct Link {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    inbox: Arc<Inbox>,
    next_channel: AtomicU64,
}

struct Inbox {
    /// `None` once the probe has ended.
    channels: Mutex<Option<HashMap<u64, mpsc::Sender<Message>>>>,
    stderr: Mutex<Vec<u8>>,
}

pub(super) struct Message {
    /// JSON. It is there in a channel's last message only.
    pub reply: Option<Vec<u8>>,
    pub body: Vec<u8>,
}

/// One request and what follows it. Dropping it cancels the request.
pub(super) struct Channel {
    id: u64,
    link: Arc<Link>,
    incoming: mpsc::Receiver<Message>,
}

impl Probe {
    pub(super) async fn start(engine: &Engine, container: &str, pythons: Pythons) -> Result<Self> {
        #[derive(Deserialize)]
        struct Greeting {
            has_lock: bool,
            env: HashMap<String, String>,
            python: String,
        }

        let (outgoing, input) = mpsc::unbounded_channel();
        let command = python::command(pythons, LOADER);
        let argv: Vec<_> = command.iter().map(String::as_str).chain([STATE_DIR]).collect();
        let printed = engine
            .call("run Python in the container", engine.backend().attach(container, &argv, input))
            .await?;
        let inbox = Arc::new(Inbox {
            channels: Mutex::new(Some(HashMap::new())),
            stderr: Mutex::default(),
        });
        tokio::spawn(inbox.clone().fill(printed));
        let _ = outgoing.send(format!("{}\n", json!(MODULES)).into());

        let probe = Self {
            env: HashMap::new(),
            python: String::new(),
            link: Arc::new(Link { outgoing, inbox, next_channel: 0.into() }),
        };
        let (greeting, _) =
            (probe.call::<Greeting>(&json!({ "op": "greet" }), &[], Duration::ZERO).await)
                .help("check that the image is Agent Zero's, and has its Python on PATH")?;
        if !greeting.has_lock {
            return Err(Error::no_verdict("another a0kit is using this A0")
                .help("wait for it to end, then run again"));
        }
        tokio::spawn(Link::renew_lock(Arc::downgrade(&probe.link)));
        Ok(Self { env: greeting.env, python: greeting.python, ..probe })
    }

    pub(super) fn is_connected(&self) -> bool {
        lock(&self.link.inbox.channels).is_some()
    }

    pub(super) fn open(&self, request: &Value, body: &[u8]) -> Channel {
        self.link.open(request, body)
    }

    /// Sends a request that may take up to `limit`, and returns the value and the body of its one
    /// answer.
    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        request: &Value,
        body: &[u8],
        limit: Duration,
    ) -> Result<(T, Vec<u8>)> {
        let message = self.open(request, body).next_within(limit).await?;
        Ok((Self::parse(&message.reply.unwrap_or_default())?, message.body))
    }

    pub(super) fn parse<T: DeserializeOwned>(reply: &[u8]) -> Result<T> {
        #[derive(Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum Reply<T> {
            Value(T),
            Error(String),
        }

        match serde_json::from_slice(reply)
            .or_no_verdict(|| "the container gave a garbled answer")?
        {
            Reply::Value(value) => Ok(value),
            Reply::Error(reason) => {
                Err(Error::no_verdict(format!("a0kit failed inside the container: {reason}")))
            }
        }
    }
}

impl Link {
    fn open(self: &Arc<Self>, request: &Value, body: &[u8]) -> Channel {
        let id = self.next_channel.fetch_add(1, Ordering::Relaxed);
        let (sender, incoming) = mpsc::channel(256);
        if let Some(channels) = &mut *lock(&self.inbox.channels) {
            channels.insert(id, sender);
        }
        self.send(id, body, &request.to_string());
        Channel { id, link: self.clone(), incoming }
    }

    /// Tells the probe that this a0kit still runs, for as long as the link is in use.
    async fn renew_lock(link: Weak<Self>) {
        while link.upgrade().map(|it| drop(it.open(&json!({ "op": "ping" }), &[]))).is_some() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    /// Returns when the probe stops answering, so that a frozen container or engine does not use up
    /// a long limit.
    async fn freezes(self: Arc<Self>) {
        loop {
            tokio::time::sleep(SLACK / 6).await;
            let mut ping = self.open(&json!({ "op": "ping" }), &[]);
            if tokio::time::timeout(SLACK, ping.receive()).await.is_err() {
                return;
            }
        }
    }

    /// A failure shows on the receiving side, when the probe's output ends.
    fn send(&self, channel: u64, body: &[u8], head: &str) {
        let _ = self.outgoing.send(format!("{channel} {} {head}\n", BASE64.encode(body)).into());
    }
}

impl Inbox {
    async fn fill(self: Arc<Self>, mut printed: Printed) {
        let mut line = Vec::new();
        while line.len() <= MAX_LINE
            && let Some(Ok(chunk)) = printed.next().await
        {
            match chunk {
                Chunk::Stderr(text) => {
                    let mut stderr = lock(&self.stderr);
                    stderr.extend(text);
                    stderr.truncate(4096);
                }
                Chunk::Stdout(bytes) => {
                    for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                        line.extend_from_slice(piece);
                        if line.ends_with(b"\n") {
                            self.deliver(std::mem::take(&mut line)).await;
                        }
                    }
                }
            }
        }
        *lock(&self.channels) = None;
    }

    async fn deliver(&self, line: Vec<u8>) -> Option<()> {
        let (id, message) = decode(&line)?;
        drop(line);
        let channel = lock(&self.channels).as_ref()?.get(&id)?.clone();
        channel.send(message).await.ok()
    }
}

fn decode(line: &[u8]) -> Option<(u64, Message)> {
    let mut fields = line.strip_suffix(b"\n")?.splitn(3, |&byte| byte == b' ');
    let id = str::from_utf8(fields.next()?).ok()?.parse().ok()?;
    let body = BASE64.decode(fields.next()?).ok()?;
    Some((
        id,
        Message { reply: fields.next().filter(|head| !head.is_empty()).map(Vec::from), body },
    ))
}

impl Channel {
    /// `body` must not be empty, which would close the channel.
    pub(super) fn send(&self, body: &[u8]) {
        self.link.send(self.id, body, "");
    }

    /// `None` if the probe has ended.
    pub(super) async fn receive(&mut self) -> Option<Message> {
        self.incoming.recv().await
    }

    /// The next message, of work that may take up to `limit`.
    pub(super) async fn next_within(&mut self, limit: Duration) -> Result<Message> {
        let link = self.link.clone();
        let problem = tokio::select! {
            message = self.receive() => match message {
                Some(message) => return Ok(message),
                None => "the connection to the container was lost",
            },
            () = tokio::time::sleep(limit.saturating_add(SLACK)) => "the container took too long to answer",
            () = link.freezes() => "the container stopped answering",
        };
        let error = Error::no_verdict(problem)
            .help("see whether the container engine still runs, then run again");
        let stderr = String::from_utf8_lossy(&lock(&self.link.inbox.stderr)).into_owned();
        Err(if stderr.is_empty() { error } else { error.detail(stderr) })
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let Some(channels) = &mut *lock(&self.link.inbox.channels) {
            channels.remove(&self.id);
        }
        self.link.send(self.id, &[], "");
    }
}
