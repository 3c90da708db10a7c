//! Text from a plugin or a guest stays text in every output.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::stored::{FORMATS, convert, frozen, with_report};
use crate::support::{Output, Sandbox};

const ODD: &str = "::odd::a\n  ::odd::b\r::odd::c ##[odd]d \u{1b}[31m\u{9b}\u{7}\u{202e}\u{ffff} \
    <script>odd()</script>]]> `<img src=x>` ![e](f) | {0} %0A, \"&\n```\n# g\n\\";

/// The frozen report with a failure, and with [`ODD`] in every text that is free.
pub fn odd_report() -> Value {
    const FIXED: [&str; 7] = ["kind", "verdict", "status", "level", "profile", "world", "grants"];
    fn fill(value: &mut Value) {
        match value {
            Value::String(text) if !text.starts_with("sha256:") => *text = format!("{ODD}{text}"),
            Value::Array(items) => items.iter_mut().for_each(fill),
            Value::Object(members) => {
                members
                    .iter_mut()
                    .filter(|(key, _)| !FIXED.contains(&key.as_str()))
                    .for_each(|(_, it)| fill(it));
            }
            _ => {}
        }
    }
    let mut report = frozen();
    let result = &mut report["plugins"][0]["results"][0];
    result["status"] = json!("fail");
    result["findings"] = json!([{
        "message": "m", "help": "h", "lowered": "l", "level": "error",
        "path": "p", "line": 1, "column": 30, "end_column": 60, "excerpt": {"text": "e", "column": 1},
    }]);
    report["plugins"][0]["error"] =
        json!({"kind": "no-verdict", "message": "m", "detail": "d", "help": "h"});
    report["plugins"][0]["verdict"] = json!("fail");
    report["verdict"] = json!("fail");
    fill(&mut report);
    report
}

#[track_caller]
fn assert_inert(output: &Output) {
    let ours = ["::error title=", "::warning title=", "::group::", "::endgroup::"];
    for line in output.stdout.split('\n').chain(output.stderr.split('\n')) {
        let is_command =
            line.trim_start().starts_with("::") && !ours.iter().any(|it| line.starts_with(it));
        let is_obeyed = |c: char| c.is_control() || ['\u{202e}', '\u{ffff}'].contains(&c);
        assert!(!is_command && !line.contains("##[") && !line.contains(is_obeyed), "{line:?}");
    }
}

fn assert_only_our_markup(markdown: &str) {
    let mut headings = 0;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let is_foreign = matches!(
            event,
            Event::Html(_)
                | Event::InlineHtml(_)
                | Event::Start(Tag::Link { .. } | Tag::Image { .. })
        );
        assert!(!is_foreign, "{event:?} in\n{markdown}");
        headings += usize::from(matches!(event, Event::Start(Tag::Heading { .. })));
    }
    assert_eq!(headings, 1 + markdown.matches("\n### Findings").count());
}

#[test]
fn in_any_field_of_a_report() {
    let (single, mut fleet) = (odd_report(), odd_report());
    fleet["plugins"] = json!([single["plugins"][0], single["plugins"][0]]);
    for report in [single, fleet] {
        for format in FORMATS {
            let output = convert(&report, format).exits(1).says("odd()");
            assert_inert(&output);
            match format {
                "json" => {
                    assert_eq!(
                        output.json()["plugins"][0]["results"],
                        report["plugins"][0]["results"]
                    )
                }
                "junit" => drop(quick_junit::Report::deserialize_from_str(&output.stdout).unwrap()),
                "markdown" => assert_only_our_markup(&output.stdout),
                "html" => {
                    assert!(!output.stdout.contains("<script") && !output.stdout.contains("<img"))
                }
                _ => {}
            }
        }
        let folder = with_report(&report);
        for flags in ["", "--package report.json", "--replay"] {
            assert_inert(&folder.a0kit(&format!("audit report.json {flags}")));
        }
    }
}

#[test]
fn in_a_real_file_and_its_name() {
    let name = "helpers/a,b %\n::odd::\u{1b}[0m<i>.py";
    let plugin = Sandbox::plugin().with(name, "def ( ##[odd] \u{1b}[31m \u{202e}\n");
    let check =
        |format| plugin.a0kit(&format!("check --only python/syntax --format {format}")).exits(1);
    FORMATS.iter().for_each(|format| assert_inert(&check(*format)));
    check("github").says("file=helpers/a%2Cb %25␊%3A%3Aodd%3A%3A\u{fffd}[0m<i>.py,line=1");
    check("sarif").says("helpers/a%2Cb%20%25%0A%3A%3Aodd%3A%3A%1B%5B0m%3Ci%3E.py");
    assert_inert(&Output::of(plugin.command("check").arg(ODD)).exits(2));
}
