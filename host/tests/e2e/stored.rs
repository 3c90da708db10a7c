//! Reports that users kept: old, damaged or edited.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, checkout, custom_rules};

pub const FORMATS: [&str; 7] = ["human", "json", "sarif", "junit", "github", "markdown", "html"];

/// A report of format 1: a pass on a real A0, with two scenarios written in. Never write it anew.
pub fn frozen() -> Value {
    serde_json::from_slice(&std::fs::read(checkout("host/tests/frozen/report-1.json")).unwrap())
        .unwrap()
}

/// A folder whose `report.json` is this.
pub fn with_report(report: &Value) -> Sandbox {
    Sandbox::empty().with("report.json", format!("{report:#}"))
}

pub fn convert(report: &Value, format: &str) -> Output {
    with_report(report).a0kit(&format!("report convert report.json --format {format}"))
}

#[test]
fn format_1_is_read_for_ever_however_it_was_saved() {
    for format in FORMATS {
        convert(&frozen(), format).exits(0);
    }
    assert_eq!(
        convert(&frozen(), "json").json()["plugins"][0]["results"],
        frozen()["plugins"][0]["results"]
    );
    let mut later = frozen();
    later["plugins"][0]["a key of a later release"] = json!(1);
    let saved = format!("\u{feff}{later:#}").replace('\n', "\r\n");
    let output = Sandbox::empty().with("report.json", saved).a0kit("report convert report.json");
    assert_eq!(output.exits(0).stdout, convert(&frozen(), "human").stdout);
}

#[test]
fn damage_is_an_error_with_its_place() {
    let whole = format!("{:#}", frozen());
    for (content, said) in [
        (whole[..whole.len() / 2].into(), "is damaged: EOF"),
        (whole.replacen("\"pass\"", "\"fine\"", 1).into_bytes(), "report.json:3:"),
        (whole.replacen("\"format\": 1", "\"format\": 2", 1).into_bytes(), "upgrade a0kit"),
        (b"\xff\xfe{\0}\0".to_vec(), "is not UTF-8"),
        (b"[".repeat(100_000), "is damaged"),
        (b"{}".to_vec(), "missing field"),
        (Vec::new(), "is damaged"),
    ] {
        let folder = Sandbox::empty().with("report.json", content);
        for command in ["audit", "report convert", "report merge"] {
            folder.a0kit(&format!("{command} report.json")).exits(2).says(said).says("help:");
        }
    }
    Sandbox::empty().a0kit("audit absent.json").exits(2).says("cannot read `absent.json`");
}

#[test]
fn a_verdict_that_contradicts_its_results_is_not_believed() {
    let mut report = custom_rules::check(&custom_rules::plugin("TODO\n")).exits(1).json();
    let results = report["plugins"][0]["results"].as_array().unwrap();
    let failed = results.iter().position(|result| result["status"] == "fail").unwrap();
    for (pointer, said) in [
        ("/verdict".into(), "its plugins give `fail`"),
        ("/plugins/0/verdict".into(), "its results give `fail`"),
        (format!("/plugins/0/results/{failed}/status"), "its findings give `fail`"),
    ] {
        *report.pointer_mut(&pointer).unwrap() = json!("pass");
        convert(&report, "human").exits(2).says(said);
    }
    report["plugins"] = json!([]);
    convert(&report, "human").exits(2).says("its plugins give `error`");
}

#[test]
fn trouble_anywhere_in_a_report_rules_out_a_pass() {
    let results = frozen()["plugins"][0]["results"].take();
    let warned = results.as_array().unwrap().iter().position(|it| it["status"] == "warn").unwrap();
    for (parent, key, trouble) in [
        (format!("/plugins/0/results/{warned}"), "status", json!("error")),
        ("/plugins/0/stages/2".into(), "status", json!("error")),
        ("/plugins/0/stages/3".into(), "status", json!("error")),
        ("/plugins/0".into(), "error", json!({ "kind": "no-verdict", "message": "A0 died" })),
    ] {
        let mut report = frozen();
        report.pointer_mut(&parent).unwrap()[key] = trouble;
        convert(&report, "human").exits(2).says("its results give `error`");
        report["verdict"] = json!("error");
        report["plugins"][0]["verdict"] = json!("error");
        convert(&report, "human").exits(3);
    }
}

#[test]
fn no_number_in_a_report_breaks_a_format() {
    fn set_numbers(value: &mut Value, whole: u32, seconds: f64) {
        match value {
            Value::Number(number) if number.is_f64() => *value = json!(seconds),
            Value::Number(_) => *value = json!(whole),
            Value::Array(items) => items.iter_mut().for_each(|it| set_numbers(it, whole, seconds)),
            Value::Object(members) => {
                members.values_mut().for_each(|it| set_numbers(it, whole, seconds))
            }
            _ => {}
        }
    }
    for (whole, seconds) in [(0, -1.0), (u32::MAX, 1e19), (7, f64::MAX)] {
        let mut report = frozen();
        set_numbers(&mut report["plugins"], whole, seconds);
        FORMATS.iter().for_each(|format| drop(convert(&report, format).exits(0)));
    }
}
