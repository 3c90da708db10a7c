//! `tests/e2e/cases.yaml`: the configurations that a plugin is tried in.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::Repo;
use crate::util::suggest::did_you_mean;

const FILES: [&str; 2] = ["tests/e2e/cases.yaml", "tests/e2e/cases.yml"];

/// One install, verified and removed again.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Case {
    pub name: String,
    /// Laid over the plugin's defaults, and saved after the install.
    #[serde(default)]
    pub config: Option<Map<String, Value>>,
    /// Whether A0 restarts once the plugin is installed and configured.
    #[serde(default)]
    pub requires_reboot: bool,
}

impl Default for Case {
    fn default() -> Self {
        Self { name: "default".into(), config: None, requires_reboot: false }
    }
}

/// The cases that `wanted` names, or all, in the file's order; and a warning for each unknown key.
pub fn load(repo: &Repo, wanted: &[String]) -> Result<(Vec<Case>, Vec<Finding>)> {
    let (mut cases, warnings) = read(repo)?;
    if cases.is_empty() {
        cases.push(Case::default());
    }
    let names = || cases.iter().map(|case| case.name.as_str());
    if let Some(unknown) = wanted.iter().find(|&wish| !names().any(|name| name == wish)) {
        let all = format!("the cases are: {}", names().collect::<Vec<_>>().join(", "));
        return Err(Error::usage(format!("`--case {unknown}` names no case")).help(did_you_mean(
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
    let (cases, unknown_keys) = document.parse::<Vec<Case>>()?;
    let warnings: Vec<_> = unknown_keys.into_iter().map(Finding::warning_of).collect();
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
    Ok((cases, warnings))
}
