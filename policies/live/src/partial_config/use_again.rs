use std::cell::RefCell;

use a0kit_sdk::live::Value;
use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, Stage, skip};
use config_keys::{may_fail_in_pages, may_fail_in_python};
use serde_json::Map;

use crate::saved_config::SavedConfig;
use crate::{missing_keys, repeated_use};

pub const RULE: Rule = Rule {
    id: "partial-config/use",
    summary: "The plugin fails when its saved config lacks a key of the defaults",
    explanation: "\
Once a user has saved settings, A0 gives the plugin only those, and never merges them with \
`default_config.yaml`. So each key that you add later is missing for everybody who has saved before. \
a0kit saves a config without most of its keys, and repeats the automatic use, settings page included.

The switches that are on stay in that config, so that the plugin does not just stay idle. Read each \
key with a fallback, or merge the defaults in a `get_plugin_config` hook.

Code that plainly has a fallback for each key, as in `config.get(\"limit\", 3)`, is not tried, and \
neither is a page that only binds its fields. If that leaves nothing, the rule is skipped.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        EXTENSION,
        "from helpers import plugins\nfrom helpers.extension import Extension\n\n\
         class Size(Extension):\n    def execute(self, **kwargs):\n        \
         self.agent.set_data(\"size\", plugins.get_plugin_config(\"demo\")[\"size\"])\n",
    )],
    good: &[(
        EXTENSION,
        "from helpers import plugins\nfrom helpers.extension import Extension\n\n\
         class Size(Extension):\n    def execute(self, **kwargs):\n        \
         self.agent.set_data(\"size\", plugins.get_plugin_config(\"demo\").get(\"size\"))\n",
    )],
    stage: Stage::PartialConfig,
    check,
    ..repeated_use::RULE
};

const EXTENSION: &str = "extensions/python/agent_init/_50_size.py";

const HOOK: &str = "tests/e2e/hooks/partial-config";

/// How Python and JavaScript speak of a value that is not there.
const MISSING: &[&str] = &["KeyError", "NoneType", "undefined"];

struct Swap {
    original: SavedConfig,
    missing: Vec<String>,
}

fn check(repo: &Repo) -> Outcome {
    let (noted, step) = (repo.memo("", RefCell::<Option<Swap>>::default), lifecycle::next_step());
    if step == Some(Step::Action) {
        noted.replace(save_partial(repo)?);
    }
    if step.is_some() && noted.borrow().is_some() {
        return Ok(());
    }
    let Some(Swap { original, missing }) = noted.take() else {
        return skip("the plugin has no default key that it reads without a fallback");
    };
    original.write()?;
    let keys: Vec<_> = missing.iter().map(String::as_str).collect();
    let mut findings = repeated_use::findings()?;
    // The plugin has been used before, which may explain a finding that is in doubt.
    findings
        .retain(|it| it.lowered.is_none() || MISSING.iter().any(|word| it.message.contains(word)));
    findings.extend(missing_keys::findings(repo, &repeated_use::exceptions()?, &keys));
    let findings = findings.into_iter().map(|finding| Finding { lowered: None, ..finding });
    repeated_use::report(repo, "with a saved config that lacks keys", missing_keys::HELP, findings);
    Ok(())
}

fn save_partial(repo: &Repo) -> Outcome<Option<Swap>> {
    let defaults = config_keys::defaults();
    let Some(members) = defaults.as_object().filter(|it| !it.is_empty()) else { return Ok(None) };
    // The plugin's own hook may look for what its code does not show.
    let has_hook = repo.entries().iter().any(|it| it.path.starts_with(HOOK));
    if !(has_hook || may_fail_in_python(repo)? || may_fail_in_pages(repo)?) {
        return Ok(None);
    }
    let python = repo.shipped()?.filter(|(path, _)| path.ends_with(".py"));
    let code: String = python.filter_map(|(_, entry)| repo.text_lossy(&entry.path).ok()).collect();
    let (original, partial) = (SavedConfig::read()?, partial(members, &code));
    SavedConfig::of(&partial).write()?;
    // What was raised until now had the whole config.
    repeated_use::exceptions()?;
    let missing = missing_keys::between(&defaults, &partial).into_iter().map(Into::into).collect();
    Ok(Some(Swap { original, missing }))
}

/// It is not empty if that can be helped, since code often falls back on its defaults for `{}`. A key
/// that the code takes with `[]` is never in it, and some key is always missing.
fn partial(defaults: &Map<String, Value>, code: &str) -> Value {
    let is_safe = |(key, value): &(&String, &Value)| {
        !value.is_object() && missing_keys::subscripted(code, key).is_empty()
    };
    let (switches, others): (Vec<_>, Vec<_>) =
        defaults.iter().filter(is_safe).partition(|(_, value)| **value == true);
    let count = switches.len().max(1).min(defaults.len() - 1);
    let kept = switches.into_iter().chain(others).take(count);
    Map::from_iter(kept.map(|(key, value)| (key.clone(), value.clone()))).into()
}

#[test]
fn the_config_keeps_the_plugin_at_work_and_lacks_what_the_code_insists_on() {
    use a0kit_sdk::live::json;

    let kept = |defaults: Value, code| partial(defaults.as_object().unwrap(), code);
    assert_eq!(kept(json!({ "a": 1, "b": 2 }), "config['a']"), json!({ "b": 2 }));
    assert_eq!(kept(json!({ "a": 1, "on": true, "z": {} }), ""), json!({ "on": true }));
    assert_eq!(kept(json!({ "on": true }), ""), json!({}));
}
