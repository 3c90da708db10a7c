//! The imports that go through A0's API, and the one that writes evidence.

use serde_json::{Map, Value, json};

use super::bindings::a0kit::hook::{artifacts, http, plugin};
use super::{CallError, Denial, done, granted};
use crate::artifacts::Artifacts;
use crate::container::Request;
use crate::rule::Grant;
use crate::wasm::state::State;

impl http::Host for State {
    async fn send(&mut self, request: http::Request) -> Result<http::Response, CallError> {
        let (live, http::Request { method, path, headers, body }) = (&self.live, request);
        let arguments = format!("{method} {path}");
        let summary = |it: &http::Response| format!("{}, {} bytes", it.status, it.body.len());
        let sending = async {
            if let Some(canned) = live.canned() {
                return canned.send(&arguments);
            }
            let it =
                granted(live.reach_a0()?.request(&Request { method, path, headers, body }).await)?;
            Ok(http::Response { status: it.status, headers: it.headers, body: it.body })
        };
        live.call((Grant::Http, "send"), &arguments, summary, sending).await
    }
}

impl plugin::Host for State {
    async fn is_enabled(&mut self) -> Result<bool, CallError> {
        let live = &self.live;
        let asking = async {
            if let Some(canned) = live.canned() {
                return Ok(!canned.disabled);
            }
            let listed = live.reach_a0()?.plugins().await?;
            Ok(listed
                .iter()
                .any(|it| it.name == live.plugin_name() && it.toggle_state != "disabled"))
        };
        live.call((Grant::Plugin, "is-enabled"), "", bool::to_string, asking).await
    }

    async fn set_enabled(&mut self, enabled: bool) -> Result<(), CallError> {
        let live = &self.live;
        let toggling = async {
            if let Some(mut canned) = live.canned() {
                canned.disabled = !enabled;
                return Ok(());
            }
            granted(live.reach_a0()?.set_enabled(live.plugin_name(), enabled).await)
        };
        live.call((Grant::Plugin, "set-enabled"), &enabled.to_string(), done, toggling).await
    }

    async fn config(&mut self) -> Result<String, CallError> {
        let live = &self.live;
        let reading = async {
            if let Some(canned) = live.canned() {
                return Ok(object(canned.config()));
            }
            granted(live.reach_a0()?.config(live.plugin_name()).await).map(object)
        };
        live.call((Grant::Plugin, "config"), "", done, reading).await
    }

    async fn default_config(&mut self) -> Result<String, CallError> {
        let live = &self.live;
        let reading = async {
            if let Some(canned) = live.canned() {
                return Ok(object(canned.default_config.clone().into()));
            }
            granted(live.reach_a0()?.default_config(live.plugin_name()).await).map(object)
        };
        live.call((Grant::Plugin, "default-config"), "", done, reading).await
    }

    async fn save_config(&mut self, config: String) -> Result<(), CallError> {
        let live = &self.live;
        let config = serde_json::from_str::<Map<String, Value>>(&config);
        // The values may be secret.
        let keys: Vec<_> = config.iter().flat_map(Map::keys).map(String::as_str).collect();
        let saving = async {
            let config = (config.as_ref())
                .map_err(|why| Denial::Refused(format!("the config is no JSON object: {why}")))?;
            if let Some(mut canned) = live.canned() {
                canned.saved_config = config.clone();
                return Ok(());
            }
            granted(live.reach_a0()?.configure(live.plugin_name(), config).await)
        };
        live.call((Grant::Plugin, "save-config"), &keys.join(", "), done, saving).await
    }
}

/// A0 gives null for defaults that are absent or hold only comments.
fn object(config: Value) -> String {
    if config.is_null() { json!({}) } else { config }.to_string()
}

impl artifacts::Host for State {
    async fn save(&mut self, name: String, content: Vec<u8>) -> Result<(), CallError> {
        let (live, limit) = (&self.live, self.view.repo.limits().file_bytes);
        let saving = async {
            let folder = live.artifacts().ok_or(Denial::Unavailable("there is no such folder"))?;
            if !Artifacts::admits(&name) {
                return Err(Denial::Refused(format!("`{name}` names no file inside the folder")));
            }
            if content.len() as u64 > limit {
                return Err(Denial::Refused(format!("it is over `limits.file_bytes`, {limit}")));
            }
            Ok(folder.save(&name, &content).map(drop)?)
        };
        live.call((Grant::Artifacts, "save"), &name, done, saving).await
    }
}
