use std::collections::BTreeSet;

use a0_files::written::{DOTENV, SECRETS, SETTINGS};
use a0kit_sdk::live::{Value, snapshots};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stop};
use serde_json::Map;

use crate::user_data;

pub const RULE: Rule = Rule {
    id: "residue/settings",
    summary: "A setting stays changed",
    explanation: "\
A plugin that changes one of A0's own settings, such as the list of MCP servers, must change it back \
in `uninstall`. This rule compares what A0 reports, and also `usr/settings.json`, which A0 reads only \
at its next start. Saving the settings as they were is no change. A finding names the setting and \
never its value, which may be a secret.",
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

/// What A0 derives anew.
const DERIVED: &[&str] = &["mcp_server_token", "version"];

/// What A0 saves in `.env` and `secrets.env`, and leaves blank in `settings.json`.
const SAVED_APART: &[&str] =
    &["api_keys", "auth_login", "auth_password", "rfc_password", "root_password", "secrets"];

type Settings = Map<String, Value>;

fn check(repo: &Repo) -> Outcome {
    let pair = snapshots::a0_settings()?;
    let (before, after) = (parse(&pair.before), parse(&pair.after));
    let report = |message| {
        let finding = Finding::new(message).in_file(SETTINGS);
        repo.report(finding.help("change it back in `uninstall` in `hooks.py`"));
    };
    let (mut changed, mut reported) = (differing(&before, &after), BTreeSet::new());
    match super::changes(repo) {
        // Without the container, what A0 reports is all there is.
        Err(Stop::Skipped(_)) => {}
        changes => {
            // `residue/files` names the very variable.
            if !super::leftovers(repo)?.among(|path| [DOTENV, SECRETS].contains(&path)).is_empty() {
                changed.retain(|key| !SAVED_APART.contains(&key.as_str()));
            }
            let changes = changes?;
            reported = user_data::reported()?;
            let file = changes.files.iter().find(|file| file.path == SETTINGS);
            if let Some((old, new)) = file.and_then(|it| Some((&it.before, it.after.as_ref()?))) {
                let old = parse(old.as_deref().unwrap_or_default());
                match serde_json::from_str(new) {
                    Ok(new) => changed.extend(differing_in_file(&before, &old, &new)),
                    Err(_) => report(format!("`{SETTINGS}` is left as something A0 cannot read")),
                }
            }
        }
    }
    for key in changed.difference(&reported).filter(|key| is_chosen(key, &before)) {
        report(format!("the setting `{key}` stays changed"));
    }
    Ok(())
}

fn parse(json: &str) -> Settings {
    serde_json::from_str(json).unwrap_or_default()
}

/// An A0 without the choice `auto` takes its time zone from each browser that connects.
fn is_chosen(key: &str, before: &Settings) -> bool {
    !DERIVED.contains(&key) && (key != "timezone" || before.get(key).is_some_and(|it| it == "auto"))
}

fn differing(before: &Settings, after: &Settings) -> BTreeSet<String> {
    let keys = before.keys().chain(after.keys());
    keys.filter(|&key| before.get(key) != after.get(key)).cloned().collect()
}

/// A0 saves every setting at once, so a key that is new in the file is compared with what A0
/// `reported` at the baseline.
fn differing_in_file(reported: &Settings, old: &Settings, new: &Settings) -> BTreeSet<String> {
    let mut keys = differing(old, new);
    keys.retain(|key| match (reported.get(key), new.get(key)) {
        (_, Some(saved)) if SAVED_APART.contains(&key.as_str()) => !is_blank(saved),
        (Some(Value::String(text)), Some(Value::Object(saved))) => as_mapping(text) != *saved,
        (reported, saved) => reported != saved,
    });
    keys
}

fn is_blank(value: &Value) -> bool {
    value == "" || value.as_object().is_some_and(Map::is_empty)
}

/// A0 reports some mappings as lines of `name=JSON`.
fn as_mapping(text: &str) -> Settings {
    let member = |(name, value): (&str, &str)| {
        let text = || value.trim_matches('"').into();
        (name.into(), serde_json::from_str(value).unwrap_or_else(|_| text()))
    };
    text.lines().filter_map(|line| line.split_once('=')).map(member).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_differs_only_where_a0_would_not_have_saved_it_so() {
        let reported = parse(r#"{"size":1,"none":"","some":"a=1\nb=\"x\"","auth_login":"me"}"#);
        let found =
            |old, new| Vec::from_iter(differing_in_file(&reported, &parse(old), &parse(new)));
        let saved = r#"{"size":1,"none":{},"some":{"b":"x","a":1},"auth_login":"","api_keys":{}}"#;
        assert_eq!(found("", saved), [""; 0]);
        let edited = r#"{"size":2,"none":{"a":1},"auth_login":"me","more":0}"#;
        assert_eq!(found("", edited), ["auth_login", "more", "none", "size"]);
        assert_eq!(found(r#"{"size":1}"#, "{}"), ["size"]);
    }
}
