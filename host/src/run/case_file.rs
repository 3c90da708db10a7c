//! `tests/e2e/cases.yaml`: the configurations that a plugin is tried in.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::variables;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::{PodEnv, Repo};
use crate::util::suggest::did_you_mean;

const FILES: [&str; 2] = ["tests/e2e/cases.yaml", "tests/e2e/cases.yml"];
const DEFAULTS: &str = "default_config.yaml";

type Config = Map<String, Value>;

/// One install, verified and removed again.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct Case {
    pub name: String,
    /// Laid over the plugin's defaults, and saved after the install.
    #[serde(default)]
    pub config: Option<Config>,
    /// Whether A0 restarts once the plugin is installed and configured.
    #[serde(default)]
    pub requires_reboot: bool,
    /// Variables for A0, over all others. A0 boots anew for them, and they imply `requires_reboot`.
    #[serde(default)]
    pub env: Option<PodEnv>,
}

impl Case {
    /// The one whose settings serve for the stages that run once. It needs no restart, if any does.
    pub(super) fn for_later_stages(cases: &[Self]) -> Option<&Self> {
        cases.iter().min_by_key(|case| case.requires_reboot)
    }

    /// The case with this name in the repository.
    pub(crate) fn named(repo: &Repo, name: &str) -> Result<Self> {
        Ok(load(repo, &[name.into()])?.0.pop().unwrap_or_default())
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (&String, &String)> {
        self.env.iter().flat_map(|env| &env.0)
    }
}

impl Default for Case {
    fn default() -> Self {
        Self { name: "default".into(), config: None, requires_reboot: false, env: None }
    }
}

/// The cases that `wanted` names, or all, in the file's order; and a warning for each key that
/// a0kit or the plugin's defaults do not know.
pub(super) fn load(repo: &Repo, wanted: &[String]) -> Result<(Vec<Case>, Vec<Finding>)> {
    let (mut cases, warnings) = read(repo)?;
    if cases.is_empty() {
        cases.push(Case::default());
    }
    let names = || cases.iter().map(|case| case.name.as_str());
    if let Some(unknown) = wanted.iter().find(|&wish| !names().any(|name| name == wish)) {
        let all = format!("the cases are: {}", names().collect::<Vec<_>>().join(", "));
        return Err(Error::usage(format!("there is no case `{unknown}`")).help(did_you_mean(
            unknown,
            names(),
            &all,
        )));
    }
    cases.retain(|case| wanted.is_empty() || wanted.contains(&case.name));
    Ok((cases, warnings))
}

fn read(repo: &Repo) -> Result<(Vec<Case>, Vec<Finding>)> {
    let [yaml, yml] = FILES;
    let document = match (repo.document(yaml)?, repo.document(yml)?) {
        (None, None) => return Ok(Default::default()),
        (Some(one), None) | (None, Some(one)) => one,
        (Some(_), Some(_)) => {
            return Err(Error::usage(format!("`{yaml}` and `{yml}` both exist"))
                .at(Place::file(yml))
                .help(format!("join them into `{yaml}`")));
        }
    };
    let (mut cases, unknown_keys) = document.parse::<Vec<Case>>()?;
    let mut warnings: Vec<_> = unknown_keys.into_iter().map(Finding::warning_of).collect();
    for (index, Case { name, .. }) in cases.iter().enumerate() {
        let fault = if name.trim().is_empty() || name.contains(char::is_control) {
            "a case's name is blank or holds a control character".into()
        } else if cases[..index].iter().any(|earlier| earlier.name == *name) {
            format!("two cases are named `{name}`")
        } else {
            continue;
        };
        let place = document.locate(&[&index.to_string(), "name"]);
        return Err(Error::usage(fault).at(place).help("give each case a name of its own"));
    }
    for (index, case) in cases.iter_mut().enumerate() {
        let locate = |name: &str| document.locate(&[&index.to_string(), "env", name]);
        variables::require_valid(case.variables(), locate)?;
        case.requires_reboot |= case.variables().count() > 0;
    }
    if let Some(defaults) = defaults(repo) {
        for (index, Case { name, config, .. }) in cases.iter().enumerate() {
            for (keys, help) in config.iter().flat_map(|config| lacking(config, &defaults)) {
                let place =
                    document.locate(&[&[&*index.to_string(), "config"][..], &keys].concat());
                let key = keys.join(".");
                let message = format!("the case `{name}` sets `{key}`, which `{DEFAULTS}` lacks");
                warnings.push(Finding::warning(message).at(place).help(help));
            }
        }
    }
    Ok((cases, warnings))
}

/// Empty without the file. None if it does not load, which is for the rules to say.
fn defaults(repo: &Repo) -> Option<Config> {
    match repo.document(&repo.plugin_path(DEFAULTS)?).ok()? {
        Some(document) => Some(document.parse_loosely::<Option<_>>().ok()?.unwrap_or_default()),
        None => Some(Config::new()),
    }
}

/// The path of each key that the defaults lack, with the next step. A mapping that is empty in the
/// defaults is the user's to fill, so it takes any key.
fn lacking<'a>(config: &'a Config, defaults: &Config) -> Vec<(Vec<&'a str>, String)> {
    let in_key = |(key, value): (&'a String, &'a Value)| match (value, defaults.get(key)) {
        (_, None) => {
            let known = defaults.keys().map(String::as_str);
            let otherwise = format!("remove it, or add it to `{DEFAULTS}` if the plugin reads it");
            vec![(vec![key.as_str()], did_you_mean(key, known, &otherwise))]
        }
        (Value::Object(config), Some(Value::Object(defaults))) if !defaults.is_empty() => {
            let mut below = lacking(config, defaults);
            below.iter_mut().for_each(|(keys, _)| keys.insert(0, key));
            below
        }
        _ => Vec::new(),
    };
    config.iter().flat_map(in_key).collect()
}
