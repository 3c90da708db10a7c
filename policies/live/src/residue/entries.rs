//! The files that A0 and plugins both write to, compared entry by entry.
//!
//! They hold the user's secrets, so an entry is named and its value is never shown.

use std::collections::{BTreeMap, BTreeSet};

use a0_files::written::{DOTENV, HOSTS, MEMORIES, SECRETS, SETTINGS, SHADOW, State, TASKS};
use a0kit_sdk::Outcome;
use a0kit_sdk::live::snapshots::{Change, FileChange, FileKind};
use a0kit_sdk::live::{Value, exec};

use super::lines::extra_lines;
use super::origins::{Origins, in_plugin};

/// What A0 takes from each browser that connects.
const FROM_BROWSER: &[&str] = &["DEFAULT_USER_TIMEZONE", "DEFAULT_USER_UTC_OFFSET_MINUTES"];

/// What A0 copies from its environment to `.env` when it saves its settings, beside the API keys.
const LOGINS: &[&str] = &["AUTH_LOGIN", "AUTH_PASSWORD", "RFC_PASSWORD", "ROOT_PASSWORD"];

/// The fields of a task that change when it runs.
const TASK_PROGRESS: &[&str] = &["last_result", "last_run", "plan", "state", "updated_at"];

/// A comparison leaves texts out once it has many, and these files cannot be judged without.
pub fn load_text(file: &mut FileChange) -> Outcome {
    let is_config = in_plugin(&file.path).is_some_and(|(_, name)| name == "config.json");
    let is_needed = is_config || [SECRETS, SETTINGS, TASKS].contains(&file.path.as_str());
    if is_needed && file.after.is_none() {
        file.after = exec::read_file(&file.path)?.and_then(|it| String::from_utf8(it).ok());
    }
    Ok(())
}

/// A phrase for each entry by which the file differs, apart from A0's own doing. None if the file
/// must be judged as a whole.
pub fn changed(file: &FileChange, origins: &Origins, restarted: bool) -> Option<Vec<String>> {
    let (path, is_new) = (file.path.as_str(), file.change == Change::Added);
    if file.kind != FileKind::File || file.change == Change::Gone {
        return None;
    }
    if path == MEMORIES {
        return Some(match origins.foreign_memories? {
            0 => Vec::new(),
            1 => vec!["the agent's memory holds a text that A0 did not put there".into()],
            n => vec![format!("the agent's memory holds {n} texts that A0 did not put there")],
        });
    }
    let plugin = in_plugin(path)
        .filter(|_| is_new)
        .and_then(|(name, inside)| Some((name, State::of(inside)?, origins.plugins.get(name)?)));
    if let Some((name, state @ (State::SwitchedOff | State::OtherSwitch), defaults)) = plugin {
        let is_on = state != State::SwitchedOff;
        let phrase =
            format!("the plugin `{name}` is switched {}", if is_on { "on" } else { "off" });
        return Some(Vec::from_iter((is_on != defaults.is_on).then_some(phrase)));
    }
    let (before, after) =
        (if is_new { "" } else { file.before.as_deref()? }, file.after.as_deref()?);
    // Then its mode or its owner has changed.
    if !is_new && before == after {
        return None;
    }
    match (path, plugin) {
        (DOTENV, _) => Some(variables(before, after, |it| is_saved_by_a0(it, origins))),
        (SECRETS, _) => Some(variables(before, after, |_| false)),
        (TASKS, _) => tasks(before, after),
        (SHADOW, _) => Some(accounts(before, after, origins)),
        (HOSTS, _) if restarted => Some(phrases("host", differences(hosts(before), hosts(after)))),
        (_, Some((_, State::Config, defaults))) => keys(&defaults.config, &json(after)?),
        _ if is_new => None,
        _ if path.ends_with(".env") => Some(variables(before, after, |_| false)),
        _ if path.starts_with("/a0/usr/") && path.ends_with(".json") => {
            keys(&json(before)?, &json(after)?)
        }
        _ => None,
    }
}

struct Difference<'a, V> {
    name: &'a str,
    old: Option<V>,
    new: Option<V>,
}

/// Of two entries with one name, the later counts.
fn differences<'a, V: PartialEq, I: IntoIterator<Item = (&'a str, V)>>(
    before: I,
    after: I,
) -> impl Iterator<Item = Difference<'a, V>> {
    let [mut before, mut after] = [before, after].map(BTreeMap::from_iter);
    let names: BTreeSet<_> = before.keys().chain(after.keys()).copied().collect();
    let pair = move |name| Difference { name, old: before.remove(name), new: after.remove(name) };
    names.into_iter().map(pair).filter(|it| it.old != it.new)
}

fn phrases<'a, V>(noun: &str, all: impl Iterator<Item = Difference<'a, V>>) -> Vec<String> {
    let phrase = |Difference { name, old, new }| match (old, new) {
        (None, _) => format!("the {noun} `{name}` is new"),
        (_, None) => format!("the {noun} `{name}` is gone"),
        _ => format!("the {noun} `{name}` is changed"),
    };
    all.map(phrase).collect()
}

fn variables(
    before: &str,
    after: &str,
    is_a0s: impl Fn(&Difference<'_, &str>) -> bool,
) -> Vec<String> {
    let [old, new] = [before, after].map(|text| text.lines().filter_map(assignment));
    let mut phrases = phrases("variable", differences(old, new).filter(|it| !is_a0s(it)));
    let is_other = |line: &str| !line.trim().is_empty() && assignment(line).is_none();
    for (text, other, fate) in [(after, before, "new"), (before, after, "gone")] {
        let lines = extra_lines(text, other).filter(|(_, line)| is_other(line));
        phrases.extend(lines.map(|(number, _)| format!("line {number} is {fate}")));
    }
    phrases
}

/// A name in mixed case is not taken for one, since the last line of a private key looks like that.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let name = name.trim();
    let is_all = |is_letter: fn(&char) -> bool| {
        name.chars().all(|it| is_letter(&it) || it.is_ascii_digit() || it == '_')
    };
    let is_name = is_all(char::is_ascii_uppercase) || is_all(char::is_ascii_lowercase);
    (is_name && !name.is_empty()).then(|| (name, value.trim().trim_matches(['"', '\''])))
}

fn is_saved_by_a0(Difference { name, old, new }: &Difference<'_, &str>, origins: &Origins) -> bool {
    let sources = match name.strip_prefix("API_KEY_") {
        Some(it) => vec![name.to_string(), format!("{it}_API_KEY"), format!("{it}_API_TOKEN")],
        None if LOGINS.contains(name) => vec![name.to_string()],
        // A0 1.x saves it when its browser agent is first imported.
        None if *name == "ANONYMIZED_TELEMETRY" => return old.is_none() && *new == Some("false"),
        None => {
            return FROM_BROWSER.contains(name)
                || (*name == "A0_PERSISTENT_RUNTIME_ID" && old.is_none());
        }
    };
    let inherited = sources.iter().find_map(|source| origins.environment.get(source));
    // Several keys for one provider take turns.
    let is_inherited = |value: &str| match inherited {
        Some(all) => value == all || all.split(',').any(|one| one.trim() == value),
        None => value.is_empty(),
    };
    old.is_none() && new.is_some_and(is_inherited)
}

fn tasks(before: &str, after: &str) -> Option<Vec<String>> {
    let list = |text: &str| match text {
        "" => Some(Vec::new()),
        _ => json(text)?["tasks"].as_array().cloned(),
    };
    let (before, after) = (list(before)?, list(after)?);
    let [old, new] = [&before, &after].map(|tasks| {
        tasks.iter().map(|task| {
            let mut fields = task.as_object().cloned().unwrap_or_default();
            fields.retain(|field, _| !TASK_PROGRESS.contains(&field.as_str()));
            let text = |field: &str| task[field].as_str().unwrap_or_default();
            (text("uuid"), (text("name"), fields))
        })
    });
    let by_name = differences(old, new).map(|it| {
        let name = it.new.as_ref().or(it.old.as_ref()).map_or(it.name, |task| task.0);
        Difference { name, ..it }
    });
    Some(phrases("scheduled task", by_name))
}

fn accounts(before: &str, after: &str, origins: &Origins) -> Vec<String> {
    let [old, new] = [before, after].map(|text| text.lines().filter_map(|it| it.split_once(':')));
    let is_a0s = |name| name == "root" && origins.root_has_a0s_password;
    phrases("account", differences(old, new).filter(|it| !is_a0s(it.name)))
}

fn hosts(text: &str) -> impl Iterator<Item = (&str, ())> {
    let entries = text.lines().filter(|line| !line.starts_with('#'));
    entries.flat_map(|line| line.split_whitespace().skip(1)).map(|name| (name, ()))
}

fn keys(before: &Value, after: &Value) -> Option<Vec<String>> {
    let mappings = [before.as_object()?, after.as_object()?];
    let [old, new] = mappings.map(|it| it.iter().map(|(key, value)| (key.as_str(), value)));
    Some(phrases("key", differences(old, new)))
}

fn json(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok()
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::live::json;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::origins::PluginDefaults;
    use super::*;

    /// Without `before` the file is new.
    fn found(path: &str, before: Option<&str>, after: &str) -> Option<Vec<String>> {
        let file = FileChange {
            path: path.into(),
            change: if before.is_some() { Change::Changed } else { Change::Added },
            kind: FileKind::File,
            owner: None,
            before: before.map(Into::into),
            after: Some(after.into()),
        };
        let environment = [("AUTH_LOGIN", "me"), ("GROQ_API_KEY", "one, two")];
        let plugin = |is_on| PluginDefaults { config: json!({ "size": 1, "deep": [2] }), is_on };
        let origins = Origins {
            environment: environment.map(|(name, value)| (name.into(), value.into())).into(),
            foreign_memories: Some(2),
            root_has_a0s_password: after.contains("root:a0"),
            plugins: [("_on".into(), plugin(true)), ("_off".into(), plugin(false))].into(),
        };
        changed(&file, &origins, true)
    }

    fn said(path: &str, before: Option<&str>, after: &str) -> String {
        found(path, before, after).unwrap().join("; ")
    }

    #[test]
    fn a0_may_save_only_what_it_already_had() {
        let dotenv = |more: &str| {
            said(DOTENV, Some("ROOT_PASSWORD=a\n"), &format!("export ROOT_PASSWORD='a'\r\n{more}"))
        };
        let saved = "\nAUTH_LOGIN=me\nRFC_PASSWORD=\nAPI_KEY_OPENAI=\nAPI_KEY_GROQ=two\n\
                     DEFAULT_USER_TIMEZONE=UTC\nANONYMIZED_TELEMETRY=false\n";
        assert_eq!(dotenv(saved), "");
        for (line, phrase) in [
            ("DEMO=", "the variable `DEMO` is new"),
            ("ANONYMIZED_TELEMETRY=true", "the variable `ANONYMIZED_TELEMETRY` is new"),
            ("AUTH_LOGIN=", "the variable `AUTH_LOGIN` is new"),
            ("AUTH_PASSWORD=x", "the variable `AUTH_PASSWORD` is new"),
            ("ALLOWED_ORIGINS=*", "the variable `ALLOWED_ORIGINS` is new"),
            ("API_KEY_GROQ=three", "the variable `API_KEY_GROQ` is new"),
            ("ROOT_PASSWORD=b", "the variable `ROOT_PASSWORD` is changed"),
            ("# TOKEN=x", "line 2 is new"),
            ("endOfAKey==", "line 2 is new"),
        ] {
            assert_eq!(dotenv(line), phrase);
        }
        assert_eq!(said(SECRETS, None, ""), "");
        assert_eq!(said(SECRETS, None, "API_KEY_X=\n"), "the variable `API_KEY_X` is new");
        assert_eq!(found(DOTENV, Some("A=1"), "A=1"), None);
    }

    #[test]
    fn a_task_may_run_but_not_come_go_or_change() {
        let file = |tasks: &[(&str, &str, &str)]| {
            let tasks = tasks.iter().map(|(id, prompt, state)| {
                json!({ "uuid": id, "name": id.to_uppercase(), "prompt": prompt, "state": state })
            });
            json!({ "tasks": tasks.collect::<Vec<_>>() }).to_string()
        };
        let before = file(&[("a", "x", "idle"), ("b", "x", "idle"), ("c", "x", "idle")]);
        let after = file(&[("a", "x", "running"), ("b", "y", "idle"), ("d", "x", "idle")]);
        assert_eq!(
            said(TASKS, Some(&before), &after),
            "the scheduled task `B` is changed; the scheduled task `C` is gone; \
             the scheduled task `D` is new"
        );
        assert_eq!(said(TASKS, None, &file(&[])), "");
        assert_eq!(found(TASKS, Some(&before), "[broken"), None);
    }

    #[test]
    fn another_plugin_may_be_saved_as_it_was() {
        let saved = |name: &str, text| said(&format!("/a0/usr/plugins/{name}"), None, text);
        assert_eq!(saved("_on/config.json", r#"{"deep":[2],"size":1}"#), "");
        assert_eq!(
            saved("_on/config.json", r#"{"size":2}"#),
            "the key `deep` is gone; the key `size` is changed"
        );
        assert_eq!(saved("_on/.toggle-1", "") + &saved("_off/.toggle-0", ""), "");
        assert_eq!(saved("_on/.toggle-0", ""), "the plugin `_on` is switched off");
        assert_eq!(saved("_off/.toggle-1", ""), "the plugin `_off` is switched on");
        assert_eq!(found("/a0/usr/plugins/demo/.toggle-1", None, ""), None);
    }

    #[test]
    fn a_boot_excuses_roots_password_and_addresses_but_no_other_entry() {
        assert_eq!(said(SHADOW, Some("root:x:1"), "root:a0:2"), "");
        assert_eq!(
            said(SHADOW, Some("root:x:1"), "root:y:1\ndemo:z:1"),
            "the account `demo` is new; the account `root` is changed"
        );
        assert_eq!(said(HOSTS, Some("::2 a0"), "::3 a0\n::1 demo"), "the host `demo` is new");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(14),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_value_is_found_and_never_shown(
            start in "(export |# ?| )?[A-Za-z_]{0,6} ?[=:]? ?[\"']?(\r?\n)?",
            end in "[=\"' ]{0,3}\r?\n?",
        ) {
            let phrases = said(SECRETS, Some("A=1\n"), &format!("A=1\n{start}hUnter2{end}"));
            prop_assert!(!phrases.is_empty() && !phrases.contains("hUnter2"), "{phrases}");
        }
    }
}
