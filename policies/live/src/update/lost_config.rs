use std::cell::RefCell;

use a0kit_sdk::live::Value;
use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};

use super::HOOKS;
use crate::earlier_hooks;
use crate::saved_config::SavedConfig;

pub const RULE: Rule = Rule {
    id: "update/lost-config",
    summary: "An update deletes or resets the user's settings",
    explanation: "\
A0 calls `install` again at each update. If that hook writes the defaults to `config.json`, every \
update undoes what the user has set. a0kit changes one saved setting before the update, and looks \
whether it is still there afterwards.

It changes a switch or a number if there is one. If it has to make up a text, a hook may be right \
to replace that, so the finding is then a warning.",
    bad: &[(
        HOOKS,
        "from pathlib import Path\n\ndef install():\n    \
         Path(__file__).with_name(\"config.json\").write_text('{\"size\": 1}')\n",
    )],
    good: &[(
        HOOKS,
        "from pathlib import Path\n\ndef install():\n    \
         config = Path(__file__).with_name(\"config.json\")\n    \
         if not config.exists():\n        config.write_text('{\"size\": 1}')\n",
    )],
    check,
    ..super::UPDATE
};

struct Edit {
    original: SavedConfig,
    /// A JSON pointer.
    key: String,
    value: Value,
}

fn check(repo: &Repo) -> Outcome {
    let noted = repo.memo("", RefCell::<Option<Edit>>::default);
    match lifecycle::next_step() {
        Some(Step::Action) => return edit().map(|edit| drop(noted.replace(edit))),
        Some(_) => return super::unneeded(),
        None => {}
    }
    let Some(Edit { original, key, value }) = noted.take() else {
        return skip("the plugin has no setting to save");
    };
    let saved = SavedConfig::read()?.json();
    let fate = match saved.as_ref().map(|config| config.pointer(&key)) {
        Some(Some(now)) if *now == value => None,
        // The new release has dropped or renamed it.
        Some(None) if config_keys::defaults().pointer(&key).is_none() => None,
        Some(_) => Some(format!("resets the user's setting `{}`", key[1..].replace('/', "."))),
        None => Some("deletes the user's settings".into()),
    };
    let is_made_up = value.is_string() && saved.is_some();
    undo(saved, &original, &key)?;
    if let Some(fate) = fate {
        let finding = Finding::new(format!("an update {fate}"))
            .help("A0 calls `install` at each update, so leave a `config.json` that exists alone");
        let lowered = is_made_up.then(|| "a0kit made the value up, and it may not be valid".into());
        repo.report(earlier_hooks::blame(repo, Finding { lowered, ..finding }));
    }
    Ok(())
}

fn edit() -> Outcome<Option<Edit>> {
    let original = SavedConfig::read()?;
    let Some(mut config) = original.json() else { return Ok(None) };
    let Some((key, value)) = other_value(&config) else { return Ok(None) };
    config.pointer_mut(&key).into_iter().for_each(|slot| *slot = value.clone());
    SavedConfig::of(&config).write()?;
    Ok(Some(Edit { original, key, value }))
}

/// Keeps what else the hooks have made of the config, such as a key that they have added.
fn undo(saved: Option<Value>, original: &SavedConfig, key: &str) -> Outcome {
    let Some(mut config) = saved else { return original.write() };
    let old = original.json().unwrap_or_default();
    if let Some((slot, value)) = config.pointer_mut(key).zip(old.pointer(key)) {
        *slot = value.clone();
    }
    SavedConfig::of(&config).write()
}

/// A setting with another value that is most likely valid: a switch that is on, a number, a switch
/// that is off, and last a text.
fn other_value(config: &Value) -> Option<(String, Value)> {
    let (mut pending, mut found) = (vec![(String::new(), config)], Vec::new());
    while let Some((key, value)) = pending.pop() {
        let other = match value {
            Value::Object(members) => {
                let plain = members.iter().filter(|(name, _)| !name.contains(['/', '~']));
                pending.extend(plain.map(|(name, value)| (format!("{key}/{name}"), value)));
                None
            }
            Value::Bool(is_on) => Some((if *is_on { 0 } else { 2 }, Value::from(!is_on))),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => Some((1, whole.saturating_add(1).into())),
                None => number.as_f64().map(|it| (1, (it * 0.9 + 0.01).into())),
            },
            Value::String(text) => Some((3, format!("{text}2").into())),
            Value::Array(_) | Value::Null => None,
        };
        found.extend(other.map(|(rank, value)| (rank, key, value)));
    }
    found.into_iter().min_by_key(|it| it.0).map(|(_, key, value)| (key, value))
}

#[test]
fn the_edit_is_the_one_that_a_hook_is_least_likely_to_refuse() {
    use a0kit_sdk::live::json;

    let edit = |config| other_value(&config).map(|(key, value)| format!("{key}={value}"));
    assert_eq!(edit(json!({ "a": "x", "b": { "c": 2 }, "d": false })).unwrap(), "/b/c=3");
    assert_eq!(edit(json!({ "a": 1, "b": true })).unwrap(), "/b=false");
    assert_eq!(edit(json!({ "a": "x", "b": [] })).unwrap(), "/a=\"x2\"");
    assert_eq!(edit(json!({ "a": null })), None);
}
