use a0kit_sdk::live::{self, CallError, Value, lifecycle, plugin};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::excerpt;

pub const RULE: Rule = Rule {
    id: "install/config",
    summary: "The case's config is not what A0 reads back, or a default is lost",
    explanation: "\
a0kit lays the case's `config` over the plugin's defaults and saves that through A0's API; a case \
without one saves nothing. What A0 then reads back must hold each value of the case, and each key \
of the defaults.

The usual cause is a `save_plugin_config` or `get_plugin_config` hook that drops keys or returns \
nothing. A hook may add keys, and may change values that the case does not set.",
    enforces: &["REQ-LC-003", "DEC-012"],
    bad: &[("hooks.py", "def save_plugin_config(settings, **_):\n    return {}\n")],
    good: &[("hooks.py", "def save_plugin_config(settings, **_):\n    return settings\n")],
    check,
    ..super::VERIFY
};

const SEE_HOOKS: &str = "see what the config hooks in `hooks.py` return";

fn check(repo: &Repo) -> Outcome {
    super::require_listed()?;
    let refused = |headline, why: &str| {
        let finding = excerpt::traceback(headline, why, |file| super::in_repo(repo, file));
        let help = format!("check `default_config.yaml`, and {SEE_HOOKS}");
        offline::report(repo, [finding.help(help)])
    };
    if let Some(why) = lifecycle::refusal("configure") {
        return refused("A0 refused to save the case's config", &why);
    }
    let (defaults, read) = match plugin::default_config().and_then(|it| Ok((it, plugin::config()?)))
    {
        Err(CallError::Refused(why)) => return refused("A0 cannot read the plugin's config", &why),
        configs => configs?,
    };
    let hooks = repo.plugin_path("hooks.py")?;
    for message in faults("", &defaults, &live::case_config(), &read) {
        let finding = Finding::new(message).help(SEE_HOOKS);
        repo.report(if repo.exists(&hooks) { finding.in_file(&hooks) } else { finding });
    }
    Ok(())
}

/// What is wrong with the mapping that was read back. `prefix` names it.
fn faults(prefix: &str, defaults: &Value, case: &Value, read: &Value) -> Vec<String> {
    let unset = keys(defaults).filter(|&key| case.get(key).is_none());
    let fault = |key: &String| match (case.get(key), read.get(key)) {
        (None, None) => vec![format!("the default `{prefix}{key}` is lost")],
        (Some(set), None) => {
            vec![format!("the case sets `{prefix}{key}` to {set}, and A0 reads back nothing")]
        }
        (None | Some(Value::Object(_)), Some(found @ Value::Object(_))) => {
            faults(&format!("{prefix}{key}."), &defaults[key], &case[key], found)
        }
        (Some(set), Some(found)) if !is_same(set, found) => {
            vec![format!("the case sets `{prefix}{key}` to {set}, and A0 reads back {found}")]
        }
        _ => Vec::new(),
    };
    keys(case).chain(unset).flat_map(fault).collect()
}

fn keys(mapping: &Value) -> impl Iterator<Item = &String> {
    mapping.as_object().into_iter().flat_map(|members| members.keys())
}

/// To Python, `5` is `5.0`.
fn is_same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_f64() != b.is_f64() && a.is_number() && a.as_f64() == b.as_f64())
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::live::json;

    use super::*;

    #[test]
    fn a_hook_may_add_keys_and_change_defaults_but_not_lose_any() {
        let defaults = json!({ "a": 1, "deep": { "b": 2, "c": 3 } });
        let case = json!({ "deep": { "b": 5 } });
        let sound = json!({ "a": 9, "deep": { "b": 5.0, "c": 3 }, "more": true });
        assert!(faults("", &defaults, &case, &sound).is_empty());
        assert_eq!(
            faults("", &defaults, &case, &json!({ "deep": { "b": 2 } })),
            [
                "the case sets `deep.b` to 5, and A0 reads back 2",
                "the default `deep.c` is lost",
                "the default `a` is lost"
            ]
        );
    }
}
