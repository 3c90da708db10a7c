//! Data runs one way in the host, in the order that its manual gives.

use std::fs;

use regex::Regex;

use crate::support::{Sandbox, checkout};

#[test]
fn each_module_uses_only_those_before_it() {
    let words = |pattern: &str, text: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
    };
    let page = fs::read_to_string(checkout("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("The host")).unwrap();
    let order = words(r"`(\w+)`", &words(r"(?m)^\|([^|]*)", section).concat());

    let mut listed = order.clone();
    listed.sort();
    let root = fs::read_to_string(checkout("host/src/lib.rs")).unwrap();
    assert_eq!(listed, words(r"mod (\w+);", &root));

    for (index, module) in order.iter().enumerate() {
        let find = format!("find . -path './{module}[./]*' -name '*.rs' -exec cat {{}} +");
        let source =
            Sandbox::empty().sh(&format!("cd '{}'; {find}", checkout("host/src").display()));
        let used = words(r"\b(\w+)\b", &words(r"crate::(\w+|\{[^;]*)", &source.stdout).join(" "));
        let later = used.iter().find(|&name| order[index + 1..].contains(name));
        assert_eq!(later, None, "`{module}` uses a module that comes after it");
    }
}
