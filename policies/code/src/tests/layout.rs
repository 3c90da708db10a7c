use super::{Judged, plugin};

const LOADABLE: &str = "layout/nothing-loadable";
const UNDESCRIBED: &str = "tool/undescribed";
const TOOL: &str = "from helpers.tool import Tool\nclass Greet(Tool): ...";

#[test]
fn any_one_thing_that_a0_reads_is_enough() {
    for file in [
        ("conf/model_providers.yaml", ""),
        ("agents/poet/agent.yaml", ""),
        ("webui/config.html", ""),
        ("prompts/agent.system.main.role.md", ""),
        ("hooks.py", "def install(): shutil.copy(a, b)"),
    ] {
        assert!(plugin(&[file]).passes(LOADABLE), "{file:?}");
    }
}

#[test]
fn files_that_a0_ignores_are_not() {
    for file in [
        ("helpers/a.py", ""),
        ("tools/__init__.py", ""),
        ("hooks.py", "def install(): print('Done')"),
    ] {
        assert_eq!(plugin(&[file]).places(LOADABLE), ["plugin.yaml:1"], "{file:?}");
    }
    assert_eq!(plugin(&[("webui/panel.html", "")]).places(LOADABLE), ["plugin.yaml:1?"]);
}

#[test]
fn a_tool_may_be_described_in_several_ways() {
    let reader = ("extensions/python/system_prompt/_50_x.py", "agent.read_prompt('hints.md')");
    for files in [
        &[("prompts/agent.system.tool.all.md", "### greet")][..],
        &[("skills/manners/SKILL.md", "Call `greet` first.")],
        &[("prompts/hints.md", "### greet"), reader],
        &[("extensions/python/system_prompt/_50_x.py", "prompt.append('Use the greet tool.')")],
    ] {
        assert!(plugin(files).file("tools/greet.py", TOOL).passes(UNDESCRIBED), "{files:?}");
    }
}

#[test]
fn an_undescribed_tool_is_placed_on_the_prompt_that_was_meant_for_it() {
    let plugin = plugin(&[
        ("tools/greet.py", TOOL),
        ("README.md", "greet"),
        ("prompts/agent.system.tool.a.md", "greeting"),
    ]);
    assert_eq!(plugin.places(UNDESCRIBED), ["tools/greet.py:1"]);
    assert_eq!(
        plugin.file("prompts/greet.prompt.md", "").places(UNDESCRIBED),
        ["prompts/greet.prompt.md:1"]
    );
}

#[test]
fn helpers_and_replacements_need_no_description() {
    assert!(
        plugin(&[("tools/util.py", "def f(): ..."), ("tools/response.py", TOOL)])
            .passes(UNDESCRIBED)
    );
}
