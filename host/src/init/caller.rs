//! The thin workflows that call a shared one.

use serde_json::{Map, Value};

use super::Plan;
use super::template::{File, PROJECT, RELEASE};
use crate::error::Result;
use crate::util::yaml::{DEFAULT_DEPTH, Document};

const DEVKIT: &str = "agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/";

/// Moves a caller of the devkit to a0kit, whose workflows take the same inputs and secrets.
pub fn take_over(plan: &mut Plan, caller: &File) -> Result<()> {
    let mut file = caller.open(plan)?;
    let workflow = caller.0.rsplit('/').next().unwrap_or_default();
    let call = format!("{DEVKIT}{workflow}@");
    let calls = |line: &&str| !line.trim_start().starts_with('#');
    let found = file.lines().filter(|(_, line)| calls(line)).find_map(|(start, line)| {
        let at = line.find(&call)?;
        let target = line[at..].split([' ', '\t', '"', '\'', ',', '}']).next()?;
        Some(start + at..start + at + target.len())
    });
    let Some(target) = found else { return Ok(()) };
    match meaning(file.text()).is_some_and(|workflow| is_as_shipped(&workflow)) {
        true => file.overwrite(&caller.at(RELEASE)),
        false => file.splice(target, &format!("{PROJECT}/.github/workflows/{workflow}@{RELEASE}")),
    }
    plan.save(file);
    Ok(())
}

/// Whether a caller of the devkit has nothing of the author's that a0kit's template would lose.
fn is_as_shipped(workflow: &Value) -> bool {
    let only = |value: &Value, known: &[&str]| {
        value.as_object().is_none_or(|keys| keys.keys().all(|key| known.contains(&key.as_str())))
    };
    let jobs: Vec<_> = workflow["jobs"].as_object().into_iter().flat_map(Map::values).collect();
    let [job] = jobs[..] else { return false };
    let pull_request = &workflow["on"]["pull_request"];
    only(workflow, &["name", "on", "permissions", "jobs"])
        && only(&workflow["on"], &["pull_request", "workflow_dispatch"])
        && only(pull_request, &["branches"])
        && only(&pull_request["branches"], &["main", "master"])
        && only(job, &["uses", "with", "secrets"])
        && only(&job["with"], &["capture-all-traces", "devkit-submodule-path"])
}

/// A workflow in a form that is the same however it is written. None if it is not YAML.
pub fn meaning(text: &str) -> Option<Value> {
    let document = Document::new("", text.into(), DEFAULT_DEPTH).ok()?;
    document.parse_loosely().ok().map(plain_form)
}

/// Every collection becomes a mapping, so that `on: a`, `on: [a]` and `on: {a: }` are one.
fn plain_form(value: Value) -> Value {
    let key = |scalar: Value| match scalar {
        Value::String(text) if text.contains("${{") => text.split_whitespace().collect(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    let nothing = || Value::Object(Map::new());
    Value::Object(match value {
        Value::Null => Map::new(),
        Value::Object(keys) => keys.into_iter().map(|(key, it)| (key, plain_form(it))).collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            let steps = items.into_iter().enumerate();
            steps.map(|(index, step)| (index.to_string(), plain_form(step))).collect()
        }
        Value::Array(items) => items.into_iter().map(|item| (key(item), nothing())).collect(),
        scalar => Map::from_iter([(key(scalar), nothing())]),
    })
}
