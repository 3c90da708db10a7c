//! Every static rule finds the same in a file that was saved with a byte order mark and CRLF.

use serde_json::Value;

use crate::support::{MANIFEST, Sandbox};

fn as_on_windows(path: &str, text: &str) -> String {
    match path {
        _ if path.ends_with(".gif") => text.into(),
        // A0 drops a skill that has a byte order mark, so there it is a fault.
        _ if path.ends_with("SKILL.md") => text.replace('\n', "\r\n"),
        _ => format!("\u{feff}{}", text.replace('\n', "\r\n")),
    }
}

fn add_example(fleet: &Sandbox, folder: &str, example: &Value, save: fn(&str, &str) -> String) {
    let write = |path: &str, text: &str| fleet.write(&format!("{folder}/{path}"), save(path, text));
    let files = example.as_object().unwrap();
    if !files.keys().any(|path| path.contains("plugin.y")) {
        write("plugin.yaml", MANIFEST);
    }
    files.iter().for_each(|(path, text)| write(path, text.as_str().unwrap()));
}

#[test]
fn a_byte_order_mark_and_crlf_change_no_result_of_any_rule() {
    let catalogue = Sandbox::empty().a0kit("rules --format json").exits(0).json();
    let rules = catalogue["rules"].as_array().unwrap().iter();
    let rules: Vec<_> = rules.filter(|rule| rule["stage"] == "check").collect();
    let mut silent = Vec::new();
    for rule in &rules {
        let id = rule["id"].as_str().unwrap();
        let fleet = Sandbox::empty();
        for kind in ["bad", "good"] {
            let example = &rule[format!("{kind}_example")];
            add_example(&fleet, &format!("clean/{kind}"), example, |_, text| text.into());
            add_example(&fleet, &format!("windows/{kind}"), example, as_on_windows);
        }
        let profile = if rule["levels"]["strict"] == "off" { "hub" } else { "strict" };
        let folders = "clean/bad windows/bad clean/good windows/good";
        let args = format!("check --profile {profile} --only {id} --format json {folders}");
        let report = fleet.a0kit(&args).json();
        let [bad, windows_bad, good, windows_good] = [0, 1, 2, 3].map(|index| {
            let plugin = &report["plugins"][index];
            let result = plugin["results"].as_array().unwrap().iter().find(|it| it["rule"] == id);
            let result = result.unwrap_or_else(|| panic!("`{id}` is not in:\n{plugin:#}"));
            (&result["status"], &result["findings"])
        });
        assert_eq!(windows_bad, bad, "the bad example of {id}");
        assert_eq!(windows_good, good, "the good example of {id}");
        if bad.1.as_array().is_none_or(Vec::is_empty) {
            silent.push(id);
        }
    }
    // Two results without findings would be equal however the files were read.
    assert!(!rules.is_empty());
    assert_eq!(silent, [""; 0], "these rules do not fire on their bad examples");
}
