use std::collections::BTreeSet;

use a0_files::written::SETTINGS;
use a0kit_sdk::live::{Value, snapshots};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stop};
use serde_json::Map;

use super::lines;
use crate::excerpt;

pub const RULE: Rule = Rule {
    id: "residue/settings",
    summary: "A setting stays changed",
    explanation: "\
A plugin that changes one of A0's own settings, such as the list of MCP servers, must change it back \
in `uninstall`. This rule compares what A0 reports, and also `usr/settings.json`, which A0 reads only \
at its next start. Saving the settings as they were is no change.",
    enforces: &["REQ-VER-004", "DEC-022"],
    bad: &[(
        "hooks.py",
        "from helpers import settings\n\ndef install():\n    \
         settings.set_settings_delta({\"agent_profile\": \"demo\"})\n",
    )],
    good: &[("default_config.yaml", "agent_profile: demo\n")],
    check,
    ..super::RESIDUE
};

/// What A0 derives anew, and what it takes from each browser that connects.
const NOT_CHOSEN: &[&str] = &["mcp_server_token", "timezone", "version"];

type Settings = Map<String, Value>;

fn check(repo: &Repo) -> Outcome {
    let pair = snapshots::a0_settings()?;
    let (before, after) = (parse(&pair.before), parse(&pair.after));
    let mut reported = BTreeSet::from_iter(NOT_CHOSEN.iter().map(|&key| key.to_owned()));
    let mut report = |key: &String, old: Option<&Value>, new: Option<&Value>| {
        if old != new && reported.insert(key.clone()) {
            repo.report(describe(key, old, new));
        }
    };
    for key in before.keys().chain(after.keys()) {
        report(key, before.get(key), after.get(key));
    }
    let changes = match super::changes(repo) {
        // Without the container, what A0 reports is all there is.
        Err(Stop::Skipped(_)) => return Ok(()),
        changes => changes?,
    };
    if let Some(file) = changes.files.iter().find(|file| file.path == SETTINGS) {
        let [old, new] = [&file.before, &file.after].map(|it| parse(it.as_deref().unwrap_or("")));
        // A0 saves every setting at once, and blanks the secret ones.
        for (key, value) in new.iter().filter(|&(key, it)| before.get(key) != Some(it)) {
            if !(lines::is_secret_name(key) || key == "auth_login") || !before.contains_key(key) {
                report(key, old.get(key).or(before.get(key)), Some(value));
            }
        }
    }
    Ok(())
}

fn parse(json: &str) -> Settings {
    serde_json::from_str(json).unwrap_or_default()
}

fn describe(key: &str, old: Option<&Value>, new: Option<&Value>) -> Finding {
    let show = |value: Option<&Value>| {
        value.map_or("unset".into(), |it| excerpt::clipped(&it.to_string()))
    };
    let (old, new) = (show(old), show(new));
    let message = match [key, &old, &new].into_iter().any(lines::is_secret_name) {
        true => format!("the setting `{key}` stays changed"),
        false => format!("the setting `{key}` stays {new} and was {old}"),
    };
    Finding::new(message).in_file(SETTINGS).help("change it back in `uninstall` in `hooks.py`")
}
