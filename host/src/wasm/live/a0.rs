//! The imports that go through A0's API, and the one that writes evidence.

use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::Access;
use super::access::done;
use super::bindings::api::a0kit::hook::errors::CallError;
use super::bindings::api::a0kit::hook::{artifacts, http, plugin};
use super::failure::{CallFailure, accepted};
use crate::a0::Request;
use crate::artifacts::Artifacts;
use crate::rule::Grant;
use crate::util::secrets;
use crate::wasm::state::State;

impl http::Host for State {
    async fn send(&mut self, request: http::Request) -> Result<http::Response, CallError> {
        let (live, line) = (&self.live, request_line(&request));
        live.call((Grant::Http, "send"), &line, summary, send(live, request)).await
    }

    async fn send_within(
        &mut self,
        request: http::Request,
        time_limit_ms: u32,
    ) -> Result<Option<http::Response>, CallError> {
        let (live, line) = (&self.live, request_line(&request));
        let limit = Duration::from_millis(time_limit_ms.into());
        let sending = async { timeout(limit, send(live, request)).await.ok().transpose() };
        let summary = |it: &Option<_>| it.as_ref().map_or("no answer in time".into(), summary);
        live.call((Grant::Http, "send-within"), &line, summary, sending).await
    }
}

async fn send(live: &Access, request: http::Request) -> Result<http::Response, CallFailure> {
    if let Some(mock) = live.mock() {
        return mock.send(&request_line(&request));
    }
    let http::Request { method, path, headers, body } = request;
    let it = accepted(live.a0_client()?.request(&Request { method, path, headers, body }).await)?;
    Ok(http::Response { status: it.status, headers: it.headers, body: it.body })
}

fn request_line(request: &http::Request) -> String {
    format!("{} {}", request.method, request.path)
}

fn summary(response: &http::Response) -> String {
    format!("{}, {} bytes", response.status, response.body.len())
}

impl plugin::Host for State {
    async fn is_enabled(&mut self) -> Result<bool, CallError> {
        let live = &self.live;
        let asking = async {
            if let Some(mock) = live.mock() {
                return Ok(!mock.disabled);
            }
            let listed = live.a0_client()?.plugins().await?;
            Ok(listed
                .iter()
                .any(|it| it.name == live.plugin_name() && it.toggle_state != "disabled"))
        };
        live.call((Grant::Plugin, "is-enabled"), "", bool::to_string, asking).await
    }

    async fn set_enabled(&mut self, enabled: bool) -> Result<(), CallError> {
        let live = &self.live;
        let toggling = async {
            if let Some(mut mock) = live.mock() {
                mock.disabled = !enabled;
                return Ok(());
            }
            accepted(live.a0_client()?.set_enabled(live.plugin_name(), enabled).await)
        };
        live.call((Grant::Plugin, "set-enabled"), &enabled.to_string(), done, toggling).await
    }

    async fn config(&mut self) -> Result<String, CallError> {
        let live = &self.live;
        let reading = async {
            if let Some(mock) = live.mock() {
                return Ok(object(mock.config()));
            }
            accepted(live.a0_client()?.config(live.plugin_name()).await).map(object)
        };
        live.call((Grant::Plugin, "config"), "", done, reading).await
    }

    async fn default_config(&mut self) -> Result<String, CallError> {
        let live = &self.live;
        let reading = async {
            if let Some(mock) = live.mock() {
                return Ok(object(mock.default_config.clone().into()));
            }
            accepted(live.a0_client()?.default_config(live.plugin_name()).await).map(object)
        };
        live.call((Grant::Plugin, "default-config"), "", done, reading).await
    }

    async fn save_config(&mut self, config: String) -> Result<(), CallError> {
        let live = &self.live;
        let config = serde_json::from_str::<Map<String, Value>>(&config);
        // The values may be secret.
        let keys: Vec<_> = config.iter().flat_map(Map::keys).map(String::as_str).collect();
        let saving = async {
            let config = (config.as_ref()).map_err(|why| {
                CallFailure::Refused(format!("the config is not a JSON object: {why}"))
            })?;
            if let Some(mut mock) = live.mock() {
                mock.saved_config = config.clone();
                return Ok(());
            }
            accepted(live.a0_client()?.configure(live.plugin_name(), config).await)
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
            let folder =
                live.artifacts().ok_or(CallFailure::Unavailable("there is no such folder"))?;
            if !Artifacts::is_valid_name(&name) {
                return Err(CallFailure::Refused(format!(
                    "`{name}` names no file inside the folder"
                )));
            }
            if content.len() as u64 > limit {
                return Err(CallFailure::Refused(format!(
                    "it is over `limits.file_bytes`, {limit}"
                )));
            }
            Ok(folder.save(&name, secrets::mask_file(&content)).map(drop)?)
        };
        live.call((Grant::Artifacts, "save"), &name, done, saving).await
    }
}
