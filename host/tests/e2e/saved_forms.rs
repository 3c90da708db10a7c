//! Every static rule finds the same in a file that was saved with a byte order mark and CRLF.

use crate::support::{MANIFEST, Sandbox};

fn as_on_windows(path: &str, text: &str) -> String {
    match path {
        _ if path.ends_with(".gif") => text.into(),
        // A0 drops a skill that has a byte order mark, so there it is a fault.
        _ if path.ends_with("SKILL.md") => text.replace('\n', "\r\n"),
        _ => format!("\u{feff}{}", text.replace('\n', "\r\n")),
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_no_result_of_any_rule() {
    let catalogue = Sandbox::empty().a0kit("rules --format json").exits(0).json();
    let rules = catalogue["rules"].as_array().unwrap().iter();
    let rules: Vec<_> = rules.filter(|rule| rule["stage"] == "check").collect();
    let mut silent = Vec::new();
    for rule in &rules {
        let id = rule["id"].as_str().unwrap();
        for example in ["bad_example", "good_example"] {
            let check = |save: fn(&str, &str) -> String| {
                let repo = Sandbox::empty();
                let files = rule[example].as_object().unwrap();
                if !files.keys().any(|path| path.contains("plugin.y")) {
                    repo.write("plugin.yaml", save("plugin.yaml", MANIFEST));
                }
                for (path, text) in files {
                    repo.write(path, save(path, text.as_str().unwrap()));
                }
                let profile = if rule["levels"]["strict"] == "off" { "hub" } else { "strict" };
                let report =
                    repo.a0kit(&format!("check --profile {profile} --only {id} --format json"));
                let mut result = report.result(id);
                (result["status"].take(), result["findings"].take())
            };
            let clean = check(|_, text| text.into());
            assert_eq!(check(as_on_windows), clean, "the {example} of {id}");
            if example == "bad_example" && clean.1.as_array().is_none_or(Vec::is_empty) {
                silent.push(id);
            }
        }
    }
    // Two results without findings would be equal however the files were read.
    assert!(!rules.is_empty());
    assert_eq!(silent, [""; 0], "these rules do not fire on their bad examples");
}
