//! Calls, attributes and names, as `check` reports them.

use crate::support::Sandbox;

const TOOL: &str = r#"from helpers.tool import Response, Tool


class Colour(Tool):
    async def execute(self, **kwargs):
        self.set_progress("working")
        if self.method == "list":
            return Response(message=["red"], break_loop=False)
        try:
            colour = self.agent.get_setting("colour")
        except Exception:
            colour = "red"
        try:
            self.agent.set_data("label", self.agent.config.utility_model.name)
        except Exception:
            pass
        await self.agent.hist_add_warning(color)
        return Response(text=colour)
"#;

#[test]
fn each_mistake_is_named_at_its_line() {
    let plugin = Sandbox::plugin().with("tools/colour.py", TOOL);
    let output = plugin.a0kit("check --a0-version 2.6 --format json").exits(1);
    for (rule, status, line) in [
        ("python/unawaited-coroutine", "warn", 6),
        ("tool/method-always-none", "fail", 7),
        ("python/wrong-argument-type", "fail", 8),
        ("python/unknown-attribute", "fail", 14),
        ("python/undefined-name", "fail", 17),
        ("python/unsupported-operation", "fail", 17),
        ("python/wrong-arguments", "fail", 18),
    ] {
        let result = output.result(rule);
        let findings = result["findings"].as_array().unwrap();
        let lines: Vec<_> = findings.iter().map(|it| it["line"].as_u64().unwrap()).collect();
        assert_eq!((result["status"].as_str().unwrap(), lines), (status, vec![line]), "{rule}");
    }
    let releases = output.json()["plugins"][0]["a0"]["loads_on"]["releases"].take();
    assert_eq!(releases.as_array().unwrap().last().unwrap(), "1.13");
}
