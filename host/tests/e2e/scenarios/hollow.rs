//! What the bundled steps must not let pass.

use super::{assert_findings, assert_red_at, demo, run};

const STEPS: &str = r#"
import { expect, step } from "a0kit/steps";

step("nobody sees:", (page, texts) => {
  expect(texts.split("\n").filter((text) => page.text(text).count() > 0)).toEqual([]);
});
"#;

const SLOW_HANDLER: &str = "\
import asyncio
from helpers.api import ApiHandler

class Slow(ApiHandler):
    async def process(self, input, request):
        await asyncio.sleep(2.5)
        return {}
";

#[test]
fn hidden_text_late_errors_and_scenes_prove_nothing() {
    let plugin = demo(include_str!("hollow.feature"))
        .with("extensions/webui/sidebar-end/greeting.html", include_str!("hollow.html"))
        .with("tests/e2e/steps/steps.js", STEPS)
        .with("api/slow.py", SLOW_HANDLER)
        .with("webui/config.html", "<p>Demo settings</p>\n");
    let output = run(&plugin, "--only behaviour").exits(1);
    let appeared = "appeared while the page was settling";
    assert_findings(
        &output,
        "behaviour/scenario",
        &[
            &["After a timer", appeared],
            &["After a request", appeared],
            &["After polling", appeared],
            &["In a toast", appeared],
            &["In a frame", "not to be visible"],
        ],
    );
    assert_findings(
        &output,
        "behaviour/fake-green",
        &[&["\"Only opens the settings\" passes"], &["\"Only sets the scene\" passes"]],
    );
    assert_findings(
        &output,
        "behaviour/weak-then",
        &[&["\"Only presses\"", "first fails at `When I press the \"Save\" button`"]],
    );
    assert_red_at(&output, "A spinner goes", "When I press the \"Save\" button");
    assert_red_at(&output, "Checks the settings", "Then I see \"Demo settings\"");
}
