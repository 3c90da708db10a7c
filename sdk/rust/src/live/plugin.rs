//! The plugin under test: its handlers, its switch and its configuration.

use super::bindings::a0kit::hook::plugin;
pub use super::bindings::a0kit::hook::plugin::{is_enabled, set_enabled};
use super::{CallError, Result, Value, http, lifecycle, parse};

/// Where it is installed, in the container.
pub fn folder() -> String {
    format!("/a0/usr/plugins/{}", lifecycle::plugin_name())
}

/// Posts to its `api/<handler>.py`, which must answer with JSON. It needs the `http` grant.
pub fn call(handler: &str, input: &Value) -> Result<Value> {
    http::post(&format!("/api/plugins/{}/{handler}", lifecycle::plugin_name()), input)?.json()
}

/// What it reads: the saved configuration if there is one, or else the defaults.
pub fn config() -> Result<Value, CallError> {
    plugin::config().map(|json| parse(&json))
}

pub fn default_config() -> Result<Value, CallError> {
    plugin::default_config().map(|json| parse(&json))
}

/// Saves `config`, laid over the defaults, in place of what was saved before.
pub fn save_config(config: &Value) -> Result<(), CallError> {
    plugin::save_config(&config.to_string())
}
