//! The HTML page, in a real Chromium.

use std::process::Command;

use serde_json::{Value, json};

use crate::stored::{frozen, with_report};
use crate::support::{Output, Sandbox};

/// Opens `page.html` in a frame, clicks each filter, and writes down what it then shows.
const VISITOR: &str = r#"<!DOCTYPE html>
<iframe src="page.html" width="1200" height="800"></iframe>
<script>
onload = () => {
  const all = (selector) => [...frames[0].document.querySelectorAll(selector)];
  const seen = {
    pictures: all("img").map((picture) => picture.naturalWidth),
    marked: all("mark").map((mark) => mark.textContent),
    stages: all(".stage").length,
    heading: all("h1")[0].textContent,
    filters: all("nav label").map((label) => label.textContent.trim()),
    rules: all("[data-status]:not(.feature *)").length,
    snippets: all(".remark + pre").map((snippet) => snippet.innerText),
    active: all("script, a, iframe, link").length,
  };
  for (const choice of all("nav input")) {
    choice.closest("label").click();
    const shown = all("[data-status]").filter((item) => item.checkVisibility());
    seen[choice.id] = [...new Set(shown.map((item) => item.dataset.status))].sort();
  }
  document.body.textContent = JSON.stringify(seen);
};
</script>"#;

fn visit(folder: &Sandbox) -> Value {
    folder
        .a0kit("report convert report.json --format html -o alone/page.html --exit-zero")
        .exits(0);
    folder.write("alone/visitor.html", VISITOR);
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    chromium.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    let page = Output::of(chromium.arg(folder.path("alone/visitor.html"))).exits(0).stdout;
    let seen = page.split_once("<body>").and_then(|(_, body)| body.split_once("</body>"));
    serde_json::from_str(seen.unwrap().0).unwrap_or_else(|error| panic!("{error}: {page}"))
}

fn picture(folder: &Sandbox, path: &str, width: u32) {
    folder.write(path, "");
    image::RgbImage::new(width, 2).save(folder.path(path)).unwrap();
}

#[test]
fn it_shows_stages_sources_and_pictures_and_filters_by_status() {
    let mut report = frozen();
    report["plugins"][0]["artifacts"] = json!("/on/the/runner/artifacts");
    report["plugins"][0]["scenarios"][0]["evidence"] = json!(["shots/one.png", "absent.png"]);
    report["plugins"][0]["evidence"] = json!(["log.png", "../outside.png"]);
    let results = report["plugins"][0]["results"].as_array_mut().unwrap();
    let mut again = results.iter().find(|it| it["case"] == "default").unwrap().clone();
    again["case"] = json!("second");
    results.push(again);
    let warned = results.iter_mut().find(|it| it["status"] == "warn").unwrap();
    warned["findings"][0]["help"] = json!("paste this:\ndef step():\n    pass");
    let folder = with_report(&report).with("artifacts/log.png", "no picture");
    picture(&folder, "artifacts/shots/one.png", 3);
    picture(&folder, "outside.png", 5);

    let seen = visit(&folder);
    assert_eq!(seen["pictures"], json!([3]));
    assert_eq!(seen["stages"], report["plugins"][0]["stages"].as_array().unwrap().len());
    assert!(seen["marked"].as_array().unwrap().contains(&json!("playbooks")), "{seen}");
    assert_eq!(seen["snippets"], json!(["def step():\n    pass"]));
    assert_eq!(seen["heading"], "pass demo: 54 rules: 2 warned, 1 waived, 42 passed, 9 skipped");
    let filters = [
        "warn (2 rules)",
        "waived (1 rule)",
        "skipped (9 rules, 1 scenario)",
        "pass (42 rules, 1 scenario)",
    ];
    assert_eq!(seen["filters"].as_array().unwrap()[1..], filters);
    assert_eq!(seen["rules"], 54);
    assert_eq!(seen["show-all"], json!(["pass", "skipped", "waived", "warn"]));
    for status in ["pass", "skipped", "waived", "warn"] {
        assert_eq!(seen[format!("show-{status}")], json!([status]));
    }
}

#[test]
fn markup_in_a_report_makes_no_element() {
    let seen = visit(&with_report(&crate::escaping::odd_report()));
    assert_eq!([&seen["active"], &seen["pictures"]], [&json!(0), &json!([])]);
    assert_eq!([&seen["show-fail"], &seen["show-error"]], [&json!(["fail"]), &json!(["error"])]);
}

#[test]
fn a_stored_report_shows_no_picture_from_outside_its_folder() {
    let private = Sandbox::empty();
    picture(&private, "photo.png", 3);
    let mut report = frozen();
    report["plugins"][0]["artifacts"] = json!(private.path(""));
    report["plugins"][0]["evidence"] = json!(["photo.png", private.path("photo.png")]);
    let page = with_report(&report).a0kit("report convert report.json --format html").exits(0);
    assert!(!page.says("photo.png").stdout.contains("<img"));
}
