//! The plugin's entry in A0's list of plugins.

use a0kit_sdk::live::{Failure, Result, http, json, lifecycle};

/// The title as its card shows it; none if it is not installed.
pub fn title() -> Result<Option<String>> {
    let listed =
        http::post("/api/plugins_list", &json!({ "filter": { "custom": true } }))?.json()?;
    let name = lifecycle::plugin_name();
    let own =
        listed["plugins"].as_array().into_iter().flatten().find(|plugin| plugin["name"] == name);
    Ok(own.map(|own| {
        own["display_name"].as_str().filter(|it| !it.is_empty()).unwrap_or(&name).into()
    }))
}

pub fn require_title() -> Result<String> {
    title()?.ok_or_else(|| {
        Failure::mismatch("A0's list of plugins", lifecycle::plugin_name(), "no such plugin")
    })
}
