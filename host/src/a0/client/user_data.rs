//! Tells the chats of somebody's own A0 from those that a0kit opens in it.
//!
//! A chat is a0kit's only if a0kit asked for its id before A0 had ever listed that id.

use std::collections::BTreeSet;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::user_values::Public;
use super::{Answer, Refusal, Request, Response};
use crate::util::mutex::lock;

/// A call that acts on the chat whose id is in `field`. Given no id, A0 would make one up, or take
/// the user's first chat.
#[derive(Serialize)]
struct ChatCall {
    path: &'static str,
    field: &'static str,
    /// Whether it opens a chat that does not exist.
    opens: bool,
}

const CHAT_CALLS: [ChatCall; 8] = [
    ChatCall { path: "/api/chat_create", field: "new_context", opens: true },
    ChatCall { path: "/api/message", field: "context", opens: true },
    ChatCall { path: "/api/message_async", field: "context", opens: true },
    ChatCall { path: "/api/chat_reset", field: "context", opens: true },
    ChatCall { path: "/api/history_get", field: "context", opens: true },
    ChatCall { path: "/api/pause", field: "context", opens: true },
    ChatCall { path: "/api/nudge", field: "ctxid", opens: true },
    ChatCall { path: "/api/chat_remove", field: "context", opens: false },
];

/// A0's answer to a poll, or its list of tasks.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Listing {
    contexts: Vec<Item>,
    tasks: Vec<Item>,
    notifications: Vec<Item>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    id: Option<String>,
    uuid: Option<String>,
    parent_context_id: Option<String>,
}

impl Listing {
    pub(super) fn ids(&self) -> impl Iterator<Item = &String> {
        let items = self.contexts.iter().chain(&self.tasks).chain(&self.notifications);
        items.flat_map(|item| item.id.iter().chain(&item.uuid))
    }
}

/// As JSON, it is the argument of `user-data.js`.
#[derive(Serialize)]
pub struct UserData {
    /// The chats, tasks and notifications that were there before a0kit came.
    theirs: BTreeSet<String>,
    /// Starts each id that a0kit makes up in this run.
    prefix: String,
    calls: &'static [ChatCall],
    /// A0 would take over that of a0kit's browser.
    #[serde(skip)]
    pub timezone: Option<String>,
    #[serde(skip)]
    public: Public,
    #[serde(skip)]
    chats: Mutex<Chats>,
}

#[derive(Default)]
struct Chats {
    listed: BTreeSet<String>,
    opened: BTreeSet<String>,
    made_up: usize,
}

impl UserData {
    pub(super) fn new(
        theirs: BTreeSet<String>,
        prefix: String,
        timezone: Option<String>,
        public: Public,
    ) -> Self {
        let chats = Mutex::new(Chats { listed: theirs.clone(), ..Chats::default() });
        Self { theirs, prefix, calls: &CHAT_CALLS, timezone, public, chats }
    }

    /// Notes that a0kit is about to open a chat with this id.
    pub fn note_opening(&self, id: &str) {
        let mut chats = lock(&self.chats);
        if !chats.listed.contains(id) {
            chats.opened.insert(id.into());
        }
    }

    /// The request as it may be sent: one that needs a chat names one that is not the user's.
    pub(super) fn screen_request(&self, request: &Request) -> Answer<Request> {
        let path = request.path.split('?').next().unwrap_or_default();
        let call = CHAT_CALLS.iter().find(|call| call.path == path);
        let body = if request.body.is_empty() { b"{}" } else { &request.body[..] };
        let (Some(call), Ok(Value::Object(mut fields))) = (call, serde_json::from_slice(body))
        else {
            return Ok(request.clone());
        };
        let id = match fields.get(call.field).and_then(Value::as_str).filter(|id| !id.is_empty()) {
            Some(id) if self.theirs.contains(id) => {
                return Err(Refusal::new("under `--url`, a0kit leaves the user's chats alone"));
            }
            Some(id) => id.to_owned(),
            None => {
                let mut chats = lock(&self.chats);
                chats.made_up += 1;
                format!("{}{}", self.prefix, chats.made_up)
            }
        };
        if call.opens {
            self.note_opening(&id);
        }
        fields.insert(call.field.into(), id.into());
        Ok(Request::post(&request.path, &fields.into()))
    }

    pub(super) fn note_response(&self, path: &str, response: &Response) {
        if let Ok(listing) = response.json::<Listing>() {
            lock(&self.chats).listed.extend(listing.ids().cloned());
        }
        // Reports name plugins and A0's release, and the files of the web UI are nobody's data.
        let is_public =
            ["/api/plugins_list", "/api/load_webui_extensions", "/api/health"].contains(&path);
        if path.starts_with("/api/") && !is_public {
            self.public.conceal_rest(response);
        }
    }

    /// The chats that a0kit opened, with those that these started; and how many others are new.
    pub(super) fn sort_out(&self, listing: &Listing) -> (Vec<String>, usize) {
        let chats = lock(&self.chats);
        let is_ours = |id: &String| id.starts_with(&self.prefix) || chats.opened.contains(id);
        let new = listing.contexts.iter().filter_map(|chat| {
            let id = chat.id.as_ref().filter(|&id| !self.theirs.contains(id))?;
            Some((id.clone(), is_ours(id) || chat.parent_context_id.as_ref().is_some_and(is_ours)))
        });
        let (ours, others): (Vec<_>, Vec<_>) = new.partition(|&(_, is_ours)| is_ours);
        (ours.into_iter().map(|(id, _)| id).collect(), others.len())
    }
}
