//! Bundled steps, and a plugin's own in Wasm.

use super::{FEATURE, assert_findings, assert_red_at, demo, run, scenario};
use crate::support::Sandbox;
use crate::support::test_guests::component;

fn with_own_steps(feature: &str) -> Sandbox {
    demo(feature).with("tests/e2e/steps/own.wasm", component("own-steps"))
}

#[test]
fn sound_scenarios_pass_go_red_and_leave_evidence() {
    let saved_on_windows =
        format!("\u{feff}{}", include_str!("sound.feature").replace('\n', "\r\n"));
    let plugin = with_own_steps(&saved_on_windows)
        .with("tests/e2e/hooks/verify-installed.wasm", component("own-steps"))
        .with("default_config.yaml", "style: { tone: warm }\n");
    let output = run(&plugin, "--only behaviour,install,hook").exits(0);
    for rule in ["scenario", "undefined-step", "fake-green", "weak-then"] {
        assert_eq!(output.result(&format!("behaviour/{rule}"))["status"], "pass");
    }
    assert_eq!(output.result("hook/verify-installed")["status"], "pass");
    // The stand-in throws an error of its own.
    assert_eq!(output.result("install/page-errors")["status"], "pass");
    assert!(plugin.read("artifacts/default/console.log").contains("bootstrap is not defined"));

    assert_red_at(&output, "Ada is greeted", "When I fill in:");
    assert_red_at(&output, "Bo is greeted", "When I fill in:");
    assert_red_at(&output, "It can be set and switched off", "Then I see:");
    assert_red_at(
        &output,
        "The next scenario finds it as it was",
        r#"Then the plugin's setting "style.tone" is "warm""#,
    );
    for (name, reason) in
        [("It hears the user", "Needs a microphone, see #12"), ("It answers", "there is no model")]
    {
        let skipped = scenario(&output, name);
        assert!(skipped["status"] == "skipped" && skipped["reason"] == reason, "{skipped:#}");
    }
    for file in
        ["installed.png", "own.png", "scenarios/ada-is-greeted.png", "scenarios/bo-is-greeted.gif"]
    {
        let size = image::image_dimensions(plugin.path(&format!("artifacts/default/{file}")));
        assert_eq!(size.unwrap(), (1280, 720), "{file}");
    }
    plugin
        .a0kit("report convert artifacts/report.json --format human")
        .says("[coverage] Greeting: asserted=4 skipped=2");
    plugin.a0kit("steps").exits(0).says("this is count {int}").says("I press the {string} button");
}

#[test]
fn each_unsound_scenario_fails_its_own_rule() {
    let plugin = with_own_steps(include_str!("unsound.feature"))
        .with("a0kit.yml", "browser: { wait_seconds: 8 }\n")
        .with(
            "tests/e2e/features/torn.feature",
            "Feature: Torn\n  Scenario: One\n    Given a\n    | b |\n    Nonsense\n",
        )
        .with(
            "extensions/webui/initFw_end/broken.js",
            "export default () => { throw new Error('no start'); };\n",
        )
        .with(
            "extensions/webui/page-head/broken.html",
            "<script>console.log('Probe disabled'); greet();</script>\n",
        );
    let output = run(&plugin, "--keep-going --only behaviour,install").exits(1);
    assert_findings(
        &output,
        "behaviour/scenario",
        &[
            &["line 5: `tests/e2e/features/torn.feature` does not load"],
            &[
                "line 5: ",
                r#"expected the field "Name" to hold "Bo", found "Ada""#,
                &format!("--scenario {FEATURE}:2"),
            ],
            &["line 25: ", "out of greetings"],
            &["test seam that is off", "Probe disabled"],
        ],
    );
    let steps = scenario(&output, "Failing")["steps"].take();
    let statuses: Vec<_> = steps.as_array().unwrap().iter().map(|step| &step["status"]).collect();
    assert_eq!(statuses, ["pass", "pass", "fail", "skipped"]);
    assert_findings(
        &output,
        "behaviour/undefined-step",
        &[
            &["line 16: ", "did you mean `I press the {string} button`?"],
            &["line 17: ", r#"Definition::new("I get {int} greetings \\(at most\\)""#],
            &["line 21: ", "has 2 definitions", "`I wave {word}` in tests/e2e/steps/own.wasm"],
        ],
    );
    assert_findings(
        &output,
        "behaviour/fake-green",
        &[
            &["line 8: ", "\"Vacuous\" passes without"],
            &["line 12: ", "\"Slow and vacuous\" passes without"],
        ],
    );
    let errors = output.result("install/page-errors");
    assert!(
        errors["status"] == "fail" && errors["findings"].as_array().unwrap().len() == 2,
        "{errors:#}"
    );
    assert!(errors.to_string().contains("ReferenceError: greet is not defined"));
    assert!(errors.to_string().contains(r#""path":"extensions/webui/initFw_end/broken.js""#));
}
