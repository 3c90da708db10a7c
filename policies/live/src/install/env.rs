use std::collections::BTreeMap;

use a0kit_sdk::live::Value;
use a0kit_sdk::{Outcome, Repo, Rule, skip};
use syntax::yaml::{self, Node};

use crate::script;

pub const RULE: Rule = Rule {
    id: "install/env",
    summary: "A `meta.yaml` variable is unset",
    explanation: "\
Each variable under `env` in `meta.yaml` must be set in A0's container, and one of `kind: config` \
must not be empty. a0kit sets those that have a `default`, and gives each secret a stub. The others \
come from `e2e_pod_env` in `a0kit.yml`.",
    enforces: &["REQ-VER-002", "DEC-030"],
    bad: &[("meta.yaml", "env:\n  - { name: DEMO_URL, kind: config }\n")],
    good: &[(
        "meta.yaml",
        "env:\n  - { name: DEMO_URL, kind: config, default: \"http://demo\" }\n",
    )],
    check,
    ..super::VERIFY
};

const IS_FILLED: &str =
    "import json, os; print(json.dumps({name: bool(it) for name, it in os.environ.items()}))";

fn check(repo: &Repo) -> Outcome {
    let path = repo.plugin_path("meta.yaml")?;
    if !repo.exists(&path) {
        return Ok(());
    }
    let Ok(meta) = yaml::load(repo, &path) else { return skip("`meta.yaml` does not load") };
    let declared = meta.root.get("env").and_then(Node::items).unwrap_or_default();
    if declared.is_empty() {
        return Ok(());
    }
    let is_filled: BTreeMap<String, bool> = script::run(IS_FILLED, &Value::Null)?;
    for variable in declared {
        let Some((node, name)) = variable.get("name").and_then(|it| Some((it, it.as_str()?)))
        else {
            continue;
        };
        let is_secret = variable.get("kind").and_then(Node::as_str) == Some("secret");
        let state = match is_filled.get(name) {
            None => "not set",
            Some(false) if !is_secret => "empty",
            Some(_) => continue,
        };
        let finding = meta.finding(node, format!("`{name}` is {state} in A0's container"));
        repo.report(finding.help("give it a `default` here, or a value under `e2e_pod_env`"));
    }
    Ok(())
}
