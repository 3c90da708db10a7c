//! The plugin's switch and configuration, which a scenario may change only for itself.

use serde_json::Value;

use crate::a0::Client;
use crate::error::{Context, Result};

#[derive(PartialEq)]
pub(super) struct PluginState {
    enabled: bool,
    config: Option<Value>,
}

/// None if it is not installed.
pub(super) async fn read(client: &Client, name: &str) -> Result<Option<PluginState>> {
    let listed = client.plugins().await?.into_iter().find(|plugin| plugin.name == name);
    let Some(plugin) = listed else { return Ok(None) };
    let config = client.config(name).await?.ok();
    Ok(Some(PluginState { enabled: plugin.toggle_state != "disabled", config }))
}

/// Says whether there was anything to undo.
pub(super) async fn restore(
    client: &Client,
    name: &str,
    before: Option<&PluginState>,
) -> Result<bool> {
    let Some(before) = before else { return Ok(false) };
    let Some(now) = read(client, name).await? else { return Ok(false) };
    let failed = || "cannot undo what a scenario did to the plugin's settings";
    if now.enabled != before.enabled {
        client.set_enabled(name, before.enabled).await?.or_no_verdict(failed)?;
    }
    if now.config != before.config {
        let defaults = client.default_config(name).await?.ok();
        match before.config.as_ref().filter(|&config| Some(config) != defaults.as_ref()) {
            Some(config) => client.save_config(name, config).await?.or_no_verdict(failed)?,
            None => client.delete_config(name).await?.or_no_verdict(failed)?,
        }
    }
    Ok(now != *before)
}
