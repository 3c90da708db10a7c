//! The plugin's listing, switch and settings. a0kit undoes changes to them after each scenario.

use a0kit_sdk::live::steps::{Step, StepKind};
use a0kit_sdk::live::{Failure, Result, Value, expect_eq, http, json, lifecycle, plugin};

use super::places;

/// As its card shows it; none if it is not installed.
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

pub fn demand_title() -> Result<String> {
    title()?.ok_or_else(|| {
        Failure::mismatch("A0's list of plugins", lifecycle::plugin_name(), "no such plugin")
    })
}

pub fn is_listed(step: &Step) -> Result {
    match step.kind {
        StepKind::Context => title()?.map_or(Ok(()), |title| places::expect_card(&title)),
        _ => places::expect_card(&demand_title()?),
    }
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
    places::reload()
}

pub fn setting(step: &Step) -> Result {
    let (key, written) = (step.argument(0)?, step.argument(1)?);
    let value: Value = serde_json::from_str(written).unwrap_or_else(|_| written.into());
    if step.kind == StepKind::Outcome {
        demand_title()?;
        let config = plugin::config()?;
        return expect_eq(
            &format!("the setting `{key}`"),
            key.split('.').fold(&config, |within, name| &within[name]),
            value,
        );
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
    places::reload()
}
