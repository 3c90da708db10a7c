//! Each live rule's manual is true: the rule fires on its bad example, and passes its good one.

use serde_json::{Map, json};

use super::*;

/// The examples that call pip ask for this package. The plugin ships it, so no index is needed.
const PACKAGE: &str = "cowsay";

fn live_rules() -> Vec<Value> {
    let catalogue = Sandbox::empty().a0kit("rules --format json").exits(0).json();
    list(&catalogue["rules"]).iter().filter(|rule| rule["stage"] != "check").cloned().collect()
}

/// Turns on one live rule, with some automatic use if it judges that. It only warns, because a fleet would run a failed plugin again in a
/// fresh A0.
fn config(id: &str, rules: &[Value]) -> String {
    let repeats_use = id.ends_with("/use") || id == "update/lost-data";
    let is_on =
        |other| other == id || (repeats_use && ["install/loads", "use/handler"].contains(&other));
    let level = |other| (String::from(other), json!(if is_on(other) { "warn" } else { "off" }));
    let levels = Map::from_iter(rules.iter().map(|rule| level(text(&rule["id"]))));
    format!(
        "rules: {}\nbrowser: {{ wait_seconds: 5 }}\n\
         e2e_pod_env: {{ PIP_NO_INDEX: '1', PIP_FIND_LINKS: /a0/usr/plugins/demo }}\n",
        Value::Object(levels)
    )
}

/// Lays an example over an ordinary plugin, which has a page, a setting and a case that saves it.
fn add_example(fleet: &Sandbox, folder: &str, example: &Value, config: &str) {
    let write = |path: &str, content: &str| fleet.write(&format!("{folder}/{path}"), content);
    write("plugin.yaml", MANIFEST);
    write("webui/main.html", "<p>Demo</p>\n");
    write("default_config.yaml", "size: 1\n");
    write(CASES, "- { name: larger, config: { size: 2 } }\n");
    add_wheel(fleet, folder, PACKAGE, "");
    for (path, content) in example.as_object().unwrap() {
        write(path, text(content));
    }
    write("a0kit.yml", &[config, text(&example["a0kit.yml"])].concat());
}

#[test]
fn each_live_rule_fires_on_its_bad_example() {
    assert_examples("bad", &["waived", "warn", "fail"]);
}

#[test]
fn each_live_rule_passes_its_good_example() {
    assert_examples("good", &["pass"]);
}

/// Each rule must give its example of this kind one of these statuses.
fn assert_examples(kind: &str, statuses: &[&str]) {
    let (fleet, rules) = (Sandbox::empty(), live_rules());
    let mut examples = Vec::new();
    for rule in &rules {
        let id = text(&rule["id"]);
        let folder = format!("{kind}/{id}");
        add_example(&fleet, &folder, &rule[format!("{kind}_example")], &config(id, &rules));
        examples.push((folder, id));
    }
    let folders = Vec::from_iter(examples.iter().map(|(folder, _)| folder.as_str())).join(" ");
    let ids = Vec::from_iter(rules.iter().map(|rule| text(&rule["id"]))).join(",");
    let report = fleet.run(&format!("--only {ids} --trace off {folders}")).json();
    let plugins = list(&report["plugins"]);
    assert!(!rules.is_empty() && plugins.len() == examples.len(), "{report:#}");

    let mut untrue = Vec::new();
    for ((folder, id), plugin) in examples.iter().zip(plugins) {
        let results =
            Vec::from_iter(list(&plugin["results"]).iter().filter(|it| it["rule"] == *id));
        let has = |status: &&str| results.iter().any(|result| result["status"] == *status);
        // A rule may run in several stages or cases, and the worst result counts.
        let worst = ["error", "fail", "warn", "waived", "pass"].into_iter().find(has);
        if !worst.is_some_and(|status| statuses.contains(&status)) {
            untrue.push(format!("{folder}: {} {}", json!(results), plugin["error"]));
        }
    }
    assert!(untrue.is_empty(), "{}", untrue.join("\n\n"));
}
