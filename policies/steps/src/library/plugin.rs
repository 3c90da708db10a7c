//! The plugin's listing, switch and settings. a0kit undoes changes to them after each scenario.

use a0kit_sdk::live::steps::{Step, StepKind};
use a0kit_sdk::live::{Result, Value, browser, expect_eq, json, lifecycle, plugin};

use super::listing::{require_title, title};
use super::navigation;
use super::scene::go;

const IS_SAVED: &str = "async ([plugin_name, key, value]) => {
  const { data } = await sendJsonData('/plugins', { action: 'get_config', plugin_name });
  return JSON.stringify(key.split('.').reduce((at, name) => at?.[name], data)) === JSON.stringify(value);
}";

pub fn is_listed(step: &Step) -> Result {
    let listed = require_title().and_then(|title| navigation::expect_card(&title));
    if step.kind == StepKind::Outcome { listed } else { go(listed) }
}

pub fn is(step: &Step, enabled: bool) -> Result {
    if step.kind != StepKind::Outcome {
        return switch(enabled);
    }
    let word = |enabled| if enabled { "enabled" } else { "disabled" };
    expect_eq("the plugin", word(plugin::is_enabled()?), word(enabled))
}

pub fn switch(enabled: bool) -> Result {
    if title()?.is_none() || plugin::is_enabled()? == enabled {
        return Ok(());
    }
    plugin::set_enabled(enabled)?;
    reload_if_open()
}

pub fn setting(step: &Step) -> Result {
    let (key, written) = (step.argument(0)?, step.argument(1)?);
    let value: Value = serde_json::from_str(written).unwrap_or_else(|_| written.into());
    if step.kind == StepKind::Outcome {
        require_title()?;
        let read =
            || plugin::config().map(|it| key.split('.').fold(&it, |at, name| &at[name]).clone());
        if read()? != value && browser::is_open() {
            // The page may still be saving. If the wait is in vain, the assertion says more.
            let _ = browser::wait_for(
                IS_SAVED,
                &json!([lifecycle::plugin_name(), key, value]),
                "a save",
            );
        }
        return expect_eq(&format!("the setting `{key}`"), read()?, value);
    }
    if title()?.is_none() {
        return Ok(());
    }
    let mut config = plugin::config()?;
    *key.split('.').fold(&mut config, |within, name| {
        if !within.is_object() {
            *within = json!({});
        }
        &mut within[name]
    }) = value;
    plugin::save_config(&config)?;
    reload_if_open()
}

/// A page that opens later loads what was just saved.
fn reload_if_open() -> Result {
    if browser::is_open() { navigation::reload() } else { Ok(()) }
}
