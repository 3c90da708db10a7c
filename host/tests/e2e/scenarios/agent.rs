//! The bundled steps for a chat with the agent, and scenarios that need no browser.

use super::{FEATURE, SHORT_WAITS, assert_findings, assert_red_at, run, scenario};
use crate::support::Sandbox;

const TOOL: &str = "\
from helpers import plugins
from helpers.errors import RepairableException
from helpers.tool import Response, Tool

class Shout(Tool):
    async def execute(self, text, **kwargs):
        if not text:
            raise RepairableException('nothing to shout')
        self.agent.fails_late = text == 'late'
        mark = plugins.get_plugin_config('demo')['mark']
        return Response(message=text.upper() + mark, break_loop=False)
";

const STEPS: &str = "\
from a0kit.steps import a0, step

@step('Python has {string} shouted')
def shouted(page, text):
    assert a0.agent.call('shout', text=text) == text.upper()
";

fn extension(body: &str) -> String {
    format!(
        "from helpers.extension import Extension\n\nclass Demo(Extension):\n    \
         async def execute(self, **kwargs):\n        {body}\n"
    )
}

fn plugin(feature: &str) -> Sandbox {
    Sandbox::plugin()
        .with("tools/shout.py", TOOL)
        .with("default_config.yaml", "mark: ''\n")
        .with(
            "extensions/python/system_prompt/_40_demo.py",
            extension("kwargs['system_prompt'].append('Speak up.')"),
        )
        .with(
            "extensions/python/monologue_end/_40_demo.py",
            extension("assert not getattr(self.agent, 'fails_late', False), 'too late'"),
        )
        .with("tests/e2e/steps/steps.py", STEPS)
        .with(FEATURE, feature)
        .with("a0kit.yml", SHORT_WAITS)
}

const ALL: &str = include_str!("agent.feature");

#[test]
fn chats_are_played_and_proved_without_a_browser() {
    let output = run(&plugin(ALL), "--only behaviour --no-browser").exits(1);
    assert_red_at(&output, "A tool is called", r#"And the model calls "shout" with text="milk""#);
    assert_red_at(
        &output,
        "A refusal is expected",
        r#"When the model tries to call "shout" with text="""#,
    );
    assert_red_at(&output, "An own step chats", r#"Then Python has "tea" shouted"#);
    assert_eq!(scenario(&output, "The page shows the chat")["status"], "skipped");
    assert_findings(&output, "behaviour/fake-green", &[&["It finds its own message"]]);
    assert_findings(&output, "behaviour/weak-then", &[&["It finds its own answer"]]);
    assert_findings(
        &output,
        "behaviour/scenario",
        &[
            &["line 36: ", r#"the tool's result: expected text with "milk", found "MILK""#],
            &["line 39: ", "the turn failed: AttributeError", "tools/shout.py"],
            &["line 42: ", "the tool `shout` gave no result", "nothing to shout"],
            &["line 45: ", "A0 cannot find or import the tool `shuot`"],
            &["line 50: ", "the turn failed: AssertionError: too late"],
        ],
    );
}

#[test]
fn only_a_page_step_starts_the_browser_and_its_page_shows_the_chat() {
    let page = "<p id=chat></p><script>setInterval(() => { \
        chat.textContent = globalThis.getContext?.() ? 'A chat is open' : ''; }, 50);</script>";
    let plugin = plugin(ALL).with("extensions/webui/sidebar-end/chat.html", page);
    run(&plugin, "--only behaviour --scenario 'A tool is called' --chromium /nowhere").exits(0);
    let output = run(&plugin, "--only behaviour/scenario --scenario 'The page shows'").exits(0);
    assert_eq!(output.result("behaviour/scenario")["status"], "pass");
    assert!(plugin.path("artifacts/default/scenarios/the-page-shows-the-chat.gif").exists());
}
