//! The variables that a plugin wants in A0's container.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::place::Place;
use crate::repo::Repo;

#[derive(Default, Deserialize)]
struct Meta {
    env: Option<Vec<Variable>>,
}

#[derive(Deserialize)]
struct Variable {
    name: String,
    kind: Option<String>,
    default: Option<Value>,
}

/// The defaults of `meta.yaml` and a stub for each of its secrets, with `e2e_pod_env` laid over
/// them. Judging `meta.yaml` is left to the rules.
pub(super) fn of(repo: &Repo) -> Result<BTreeMap<String, String>> {
    let document = repo.plugin_path("meta.yaml").and_then(|path| repo.document(&path).ok()?);
    let meta: Meta = document.and_then(|it| it.parse_loosely().ok()).unwrap_or_default();
    let mut env = repo.config().e2e_pod_env.clone().unwrap_or_default().0;
    require_valid(env.iter(), |name| repo.settings.locate(&["e2e_pod_env", name]))?;
    for Variable { name, kind, default } in meta.env.unwrap_or_default() {
        let is_secret = kind.as_deref() == Some("secret");
        let value = match default {
            // The same in every run, so that a kept A0 fits again.
            _ if is_secret => format!("a0kit-stub-for-{}", name.to_lowercase()),
            Some(Value::String(text)) => text,
            Some(scalar @ (Value::Bool(_) | Value::Number(_))) => scalar.to_string(),
            _ => continue,
        };
        if can_be_set(&name, &value) {
            env.entry(name).or_insert(value);
        }
    }
    Ok(env)
}

pub(super) fn require_valid<'a>(
    mut variables: impl Iterator<Item = (&'a String, &'a String)>,
    locate: impl FnOnce(&str) -> Place,
) -> Result<()> {
    let Some((name, _)) = variables.find(|(name, value)| !can_be_set(name, value)) else {
        return Ok(());
    };
    Err(Error::usage(format!("`{name}` cannot be set as an environment variable"))
        .at(locate(name))
        .help("write a name without `=` or spaces, and a value without NUL"))
}

fn can_be_set(name: &str, value: &str) -> bool {
    let is_odd = |c: char| c == '=' || c.is_whitespace() || c.is_control();
    !name.is_empty() && !name.contains(is_odd) && !value.contains('\0')
}
