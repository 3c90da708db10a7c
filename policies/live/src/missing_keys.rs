//! Finds the lines that ask a saved config for a key which only the defaults have.

use a0kit_sdk::live::tracer::Exception;
use a0kit_sdk::live::{Value, lifecycle};
use a0kit_sdk::{Finding, Repo};

use crate::repeated_use;

pub const HELP: &str = "A0 never merges a saved config with the defaults, so read each key with \
                        `.get(key, default)`, or merge them in a `get_plugin_config` hook";

/// The keys of `defaults` that `saved` lacks, at any depth.
pub fn between<'a>(defaults: &'a Value, saved: &Value) -> Vec<&'a str> {
    let lacked = |(key, default): (&'a String, &'a Value)| match saved.get(key) {
        Some(value) => between(default, value),
        None => vec![key.as_str()],
    };
    defaults.as_object().into_iter().flatten().flat_map(lacked).collect()
}

pub fn findings(repo: &Repo, exceptions: &[Exception], keys: &[&str]) -> Vec<Finding> {
    let name = lifecycle::plugin_name();
    let line_of = |exception: &Exception| {
        let frame = exception.frame_in(&name)?;
        let text = repo.text(&repo.plugin_path(frame.path_in(&name)?).ok()?).ok()?;
        text.lines().nth((frame.line as usize).checked_sub(1)?).map(String::from)
    };
    let is_of_config = |exception: &&Exception| {
        let key = exception.message.trim_matches('\'');
        exception.is("KeyError")
            && keys.contains(&key)
            && line_of(exception).is_some_and(|line| subscripts_config(&line, key))
    };
    exceptions.iter().filter(is_of_config).map(|it| repeated_use::raised(repo, it)).collect()
}

/// The code before each `["key"]`.
pub fn subscripted<'a>(code: &'a str, key: &str) -> Vec<&'a str> {
    let subscripts = [format!("[\"{key}\"]"), format!("['{key}']")];
    let starts = subscripts.iter().flat_map(|it| code.match_indices(it.as_str()));
    starts.map(|(start, _)| &code[..start]).collect()
}

/// A request or a tool's arguments may have a key of the same name.
fn subscripts_config(line: &str, key: &str) -> bool {
    subscripted(line, key).into_iter().any(config_keys::ends_in_config)
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::live::json;

    use super::*;

    #[test]
    fn a_key_counts_at_any_depth_and_only_in_a_config() {
        let defaults = json!({ "a": 1, "deep": { "b": 2, "c": 3 }, "gone": { "d": 4 } });
        assert_eq!(between(&defaults, &json!({ "a": 5, "deep": { "b": 2 } })), ["c", "gone"]);
        assert!(subscripts_config("url = self.CONFIG['deep']['url']", "url"));
        assert!(!subscripts_config("config.update(url=1, to=input[\"url\"])", "url"));
    }
}
