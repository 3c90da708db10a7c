//! `a0kit run` and its stages, against the stand-in.

mod agent;
mod audit;
mod automatic_use;
mod check_image;
mod debugging;
mod examples;
mod faults;
mod fleets;
mod hook_files;
mod hooks;
mod lifespan;
mod locks;
mod network;
mod offline;
mod package;
mod pages;
mod process;
mod pytest;
mod residue;
mod rules;
mod secrets;
mod stages;
mod third_party;
mod tracer;
mod tutorial;
mod user_data;

use serde_json::Value;

use crate::support::a0::zip;
use crate::support::podman::container_exists;
use crate::support::{MANIFEST, Output, SHORT_WAITS, Sandbox};

const HOOK: &str = "tests/e2e/hooks/verify-installed";
const CASES: &str = "tests/e2e/cases.yaml";

const PING: &str = "\
from helpers.api import ApiHandler

class Ping(ApiHandler):
    async def process(self, input, request):
        return {'pong': True}
";

/// The plugin `demo`, with one handler and nothing for a browser to look at.
fn plugin() -> Sandbox {
    Sandbox::empty().with("plugin.yaml", MANIFEST).with("api/ping.py", PING)
}

/// Adds such a plugin in the folder `name`, with more files.
fn add_plugin(sandbox: &Sandbox, name: &str, files: &[(&str, &str)]) {
    sandbox.write(&format!("{name}/plugin.yaml"), MANIFEST.replace("demo", name));
    for (path, text) in [("api/ping.py", PING)].iter().chain(files) {
        sandbox.write(&format!("{name}/{path}"), text);
    }
}

/// Adds a wheel of an empty package. `requires` is more lines of its metadata.
fn add_wheel(sandbox: &Sandbox, folder: &str, name: &str, requires: &str) {
    let info = format!("{name}-1.0.dist-info");
    let metadata = format!("Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{requires}");
    let files = [
        (&*format!("{name}/__init__.py"), ""),
        (&format!("{info}/METADATA"), &metadata),
        (
            &format!("{info}/WHEEL"),
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        (&format!("{info}/RECORD"), ""),
    ];
    sandbox.write(&format!("{folder}/{name}-1.0-py3-none-any.whl"), zip(&files));
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Each result that is not a pass or a skip, as `case: status rule: message`, one line per finding.
fn faults(plugin: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for result in list(&plugin["results"]).iter().filter(|it| it["case"].is_string()) {
        let head = format!(
            "{}: {} {}",
            text(&result["case"]),
            text(&result["status"]),
            text(&result["rule"])
        );
        let said = list(&result["findings"]).iter().map(|finding| &finding["message"]);
        let broke = (result["status"] == "error").then_some(&result["reason"]);
        lines.extend(
            said.chain(broke).map(|it| format!("{head}: {}", text(it).replace('\n', " | "))),
        );
    }
    lines
}

/// Asserts one line for each pattern, in order. A `*` stands for any text.
#[track_caller]
fn assert_lines(lines: &[String], patterns: &[&str]) {
    let fits = |(line, pattern): (&String, &&str)| {
        regex::Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*", ".*")))
            .unwrap()
            .is_match(line)
    };
    assert!(
        lines.len() == patterns.len() && lines.iter().zip(patterns).all(fits),
        "{lines:#?}\n{patterns:#?}"
    );
}

fn stages(plugin: &Value) -> Vec<String> {
    let line = |it: &Value| {
        format!("{} {} {}", text(&it["case"]), text(&it["stage"]), text(&it["status"]))
    };
    list(&plugin["stages"]).iter().map(|stage| line(stage).trim().into()).collect()
}

#[test]
fn the_example_passes_with_its_wasm_hook_and_every_rule_is_in_the_report() {
    let sandbox = Sandbox::empty().with_copy("examples/plugins/greeter", ".");
    sandbox.write("a0kit.yml", SHORT_WAITS);
    sandbox.add_rust_sdk(HOOK);
    sandbox.add_rust_sdk("tests/e2e/steps/greeting");
    let output = sandbox.run_in_full("").exits(0).says("french: verify-uninstalled: pass");
    let report = output.json();
    let plugin = &report["plugins"][0];
    assert_eq!(faults(plugin), [""; 0]);
    assert_eq!(plugin["target"]["stand_in"], true);
    assert_eq!(output.result("hook/verify-installed")["status"], "pass");
    assert_eq!(output.result("install/doctor")["status"], "pass");
    let each = [
        "install pass",
        "execute skipped",
        "verify-installed pass",
        "uninstall pass",
        "verify-uninstalled pass",
    ];
    let once = ["git-install pass", "update pass", "partial-config pass", "recreate skipped"];
    let cases = [("default", &each[..]), ("french", &each), ("default", &once)]
        .map(|(case, stages)| Vec::from_iter(stages.iter().map(|it| format!("{case} {it}"))));
    assert_eq!(stages(plugin)[..3], ["package pass", "check pass", "up pass"]);
    assert_eq!(stages(plugin)[3..], cases.concat());
    let residue = list(&plugin["results"]).iter().filter(|it| it["rule"] == "residue/files");
    assert_eq!(residue.map(|it| text(&it["case"])).collect::<Vec<_>>(), ["default", "french"]);

    assert_eq!(
        serde_json::from_str::<Value>(&sandbox.read("artifacts/report.json")).unwrap(),
        report
    );
    assert!(sandbox.read("artifacts/report.html").contains("greeter"));
    assert!(sandbox.read("artifacts/a0.log").contains("Starting UI/API server"));
    assert_eq!(sandbox.read("artifacts/.gitignore"), "*\n");
}
