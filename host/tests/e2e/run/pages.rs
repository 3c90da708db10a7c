//! The automatic visits of a plugin's pages, in real Chromium.

use super::*;

const SETTINGS: &str = "webui/config.html";
const DEFAULTS: (&str, &str) =
    ("default_config.yaml", "city: Oslo\nmax_notes: 3\nloud: true\nunit: C\n");
const PER_AGENT: &str =
    "name: NAME\ntitle: Demo\ndescription: A demo.\nversion: 1.0.0\nper_agent_config: true\n";

/// Adds a plugin from a file of `pages/`, in which `==> PATH` starts each of the plugin's files.
fn add(fleet: &Sandbox, name: &str, files: &str) {
    let files = files.replace("NAME", name);
    let files = files.split("==> ").skip(1).map(|file| file.split_once('\n').unwrap());
    let manifest = PER_AGENT.replace("NAME", name);
    add_plugin(
        fleet,
        name,
        &[("plugin.yaml", &*manifest), DEFAULTS].into_iter().chain(files).collect::<Vec<_>>(),
    );
    // A fleet would run a plugin that fails again, in a fresh A0.
    fleet.write(
        &format!("{name}/a0kit.yml"),
        "rules: { use/pages: warn }\nbrowser: { wait_seconds: 20 }\n",
    );
}

fn findings(plugin: &Value) -> String {
    let results = list(&plugin["results"]).iter().filter(|it| it["rule"] == "use/pages");
    let describe = |it: &Value| {
        let level =
            it["lowered"].as_str().map_or("error".into(), |why| format!("warning, as {why}"));
        format!(
            "{}:{}: {level}\n  {}\n  help: {}\n",
            text(&it["path"]),
            it["line"],
            text(&it["message"]).replace('\n', "\n  "),
            text(&it["help"])
        )
    };
    results.flat_map(|result| list(&result["findings"])).map(describe).collect()
}

#[test]
fn each_kind_of_broken_page_is_named_at_its_line() {
    let fleet = Sandbox::empty();
    add(&fleet, "broken", include_str!("pages/broken.txt"));
    let stale =
        r#"<div x-data="{ copy: config }"><label>City <input x-model="copy.city" /></label></div>"#;
    add(&fleet, "stale", &format!("==> {SETTINGS}\n{stale}"));
    let hook = "def save_plugin_config(settings, **_):\n    return setings\n";
    add(
        &fleet,
        "hooked",
        &format!("==> {SETTINGS}\n<input x-model=\"config.city\" />\n==> hooks.py\n{hook}"),
    );
    let report =
        fleet.run("--no-check --offline --only use/pages broken stale hooked").exits(0).json();
    insta::assert_snapshot!(
        Vec::from_iter(list(&report["plugins"]).iter().map(findings)).join("\n")
    );
}

#[test]
fn sound_pages_pass_and_their_save_leaves_nothing() {
    let sandbox = Sandbox::empty();
    add(&sandbox, "sound", include_str!("pages/sound.txt"));
    let output = sandbox
        .run("--no-check --offline --only use/pages --only residue --only hook sound")
        .exits(0);
    assert_eq!(faults(&output.json()["plugins"][0]), [""; 0]);
    assert_eq!(output.result("residue/files")["status"], "pass");
    let pages = output.result("use/pages");
    assert!(text(&pages["reason"]).starts_with("nothing is wrong as far as"), "{pages:#}");
    let calls = output.json()["plugins"][0]["calls"].to_string();
    assert!(calls.contains("chooseScope"), "the visit ended early: {calls}");
}

#[test]
fn form_steps_find_each_kind_of_field_by_its_title() {
    let sandbox = Sandbox::empty();
    add(&sandbox, "titled", include_str!("pages/titled.txt"));
    let output =
        sandbox.run("--no-check --only behaviour/scenario --only use/pages titled").exits(0);
    assert_eq!(output.result("behaviour/scenario")["status"], "pass");
    assert_eq!(output.result("use/pages")["status"], "pass");
}
