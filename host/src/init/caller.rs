//! The thin workflows that call a shared one.

use serde_json::{Map, Value};

use super::template::{File, PROJECT, RELEASE};
use super::{Plan, workflow};
use crate::error::Result;

const DEVKIT: &str = "agent-zero-plugins/agent-zero-plugin-development-testkit/.github/workflows/";

/// Moves a caller of the devkit to a0kit, whose workflows take the same inputs and secrets.
pub fn migrate(plan: &mut Plan, caller: &File) -> Result<()> {
    let mut file = caller.open(plan)?;
    let name = caller.0.rsplit('/').next().unwrap_or_default();
    let call = format!("{DEVKIT}{name}@");
    let calls = |line: &&str| !line.trim_start().starts_with('#');
    let found = file.lines().filter(|(_, line)| calls(line)).find_map(|(start, line)| {
        let at = line.find(&call)?;
        let target = line[at..].split([' ', '\t', '"', '\'', ',', '}']).next()?;
        Some(start + at..start + at + target.len())
    });
    let Some(target) = found else { return Ok(()) };
    match workflow::parse(file.text()).is_some_and(|parsed| is_unmodified(&parsed)) {
        true => file.overwrite(&caller.at(RELEASE)),
        false => file.splice(target, &format!("{PROJECT}/.github/workflows/{name}@{RELEASE}")),
    }
    plan.save(file);
    Ok(())
}

/// Whether a caller of the devkit has nothing of the author's that a0kit's template would lose.
fn is_unmodified(workflow: &Value) -> bool {
    let only = |value: &Value, known: &[&str]| names(value).iter().all(|it| known.contains(it));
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

/// The names in `a`, `[a]` or `{a: …}`. One that is no string is empty.
fn names(value: &Value) -> Vec<&str> {
    match value {
        Value::Null => Vec::new(),
        Value::Object(keys) => keys.keys().map(String::as_str).collect(),
        Value::Array(items) => items.iter().map(|it| it.as_str().unwrap_or_default()).collect(),
        scalar => vec![scalar.as_str().unwrap_or_default()],
    }
}
