use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin};

const POINT: &str = "extension/unknown-point";
const CLASS: &str = "extension/no-class";
const ASYNC: &str = "extension/async-at-sync-point";
const AT_INIT: &str = "extensions/python/agent_init/_50_x.py";
const AWAITING: &str =
    "from helpers import extension as e\nclass X(e.Extension):\n  async def execute(self): ...";

fn at(point: &str, code: &str) -> Fixture {
    plugin(&[(&format!("extensions/python/{point}/_50_x.py"), code)])
}

#[test]
fn points_of_a0_and_its_plugins_are_known() {
    for point in [
        "agent_init",
        "embedding_model_changed",
        "_functions/__main__/init_a0/end",
        "_functions/agent/Agent/monologue/start",
    ] {
        assert!(at(point, "").passes(POINT), "{point}");
    }
    for path in ["modal-shell-end/a.html", "initFw_end/a.js", "sidebar-end/a.css"] {
        assert!(plugin(&[(&format!("extensions/webui/{path}"), "")]).passes(POINT), "{path}");
    }
}

#[test]
fn an_unknown_point_gets_the_likeliest_remedy() {
    for (path, remedy) in [
        ("python/agent_inti/a.py", "did you mean `agent_init`?"),
        (
            "python/_functions/run_ui/init_a0/end/a.py",
            "did you mean `_functions/__main__/init_a0/end`?",
        ),
        ("python/no_such_point/a.py", "or remove it"),
        ("system_prompt/a.py", "move it to `extensions/python/system_prompt/a.py`"),
        ("webui/sidebar-end/a.js", "loads `.html` files only"),
    ] {
        let advice = plugin(&[(&format!("extensions/{path}"), "")]).advice(POINT);
        assert!(advice.ends_with(remedy), "{path}: {advice}");
    }
}

#[test]
fn a_later_releases_point_bounds_the_range() {
    let plugin = at("workdir_file_mutation_after", "").release("1.7");
    assert!(plugin.advice(POINT).contains("only A0 1.10 to 2.6"));
    assert_eq!(plugin.bounds(POINT), ["1.10..2.6"]);
}

#[test]
fn the_plugin_may_offer_points_and_load_files_itself() {
    let caller = "from helpers.extension import call_extensions_sync as call\ncall('mine')";
    let own = at("mine", AWAITING).file("helpers/core.py", caller);
    assert!(own.passes(POINT) && !own.passes(ASYNC));
    let around = at("_functions/usr/plugins/demo/helpers/core/run/end", "");
    assert!(around.file("helpers/core.py", "@extensible\ndef run(): ...").passes(POINT));
    let page = "<x-extension id='mine'></x-extension><script src='../extensions/webui/lib/b.js'>";
    let files = [
        ("extensions/webui/mine/a.html", ""),
        ("extensions/webui/lib/b.js", ""),
        ("webui/main.html", page),
    ];
    assert!(plugin(&files).passes(POINT));
}

#[test]
fn a_file_needs_a_real_subclass() {
    for code in [
        "from helpers.extension import Extension\nasync def execute(): ...",
        "from helpers.extension import Extension\nclass X:\n  def execute(self): ...",
        "from helpers.tool import Tool\nclass X(Tool): ...",
        "class Extension: ...\nclass X(Extension): ...",
    ] {
        assert_eq!(at("agent_init", code).places(CLASS), [format!("{AT_INIT}:2")], "{code}");
    }
    assert_eq!(at("agent_init", "patch()").places(CLASS), [format!("{AT_INIT}:1?")]);
    assert!(at("no_such_point", "def execute(): ...").passes(CLASS));
}

#[test]
fn the_subclass_may_come_from_elsewhere() {
    let shared = format!("{AWAITING}\nComputed = find_base()");
    for code in [
        "from usr.plugins.demo.helpers.shared import X",
        "from usr.plugins.demo.helpers import shared\nclass Y(shared.X): ...",
        "from usr.plugins.demo.helpers.shared import Computed as Base\nclass Y(Base): ...",
        "from python.helpers.extension import Extension\nclass Y(Extension): ...",
        "try: from helpers.extension import Extension\nexcept ImportError: Extension = object\nclass Y(Extension): ...",
    ] {
        assert!(at("agent_init", code).file("helpers/shared.py", &shared).passes(CLASS), "{code}");
    }
}

#[test]
fn async_is_refused_only_where_a0_cannot_await() {
    for point in
        ["agent_init", "hist_add_before", "startup_migration", "_functions/__main__/init_a0/end"]
    {
        assert_eq!(at(point, AWAITING).places(ASYNC).len(), 1, "{point}");
        assert!(at(point, &AWAITING.replace("async ", "")).passes(ASYNC), "{point}");
    }
    assert!(at("_functions/agent/Agent/monologue/start", AWAITING).passes(ASYNC));
    assert_eq!(at("agent_init", AWAITING).bounds(ASYNC), ["none"]);
    assert_eq!(at("agent_init", AWAITING).release("9.0").places(ASYNC), [format!("{AT_INIT}:3?")]);
}

#[test]
fn an_inherited_execute_counts_unless_it_is_overridden() {
    let heir = |body: &str| {
        let code = format!("from usr.plugins.demo.helpers.shared import X\nclass Y(X):\n  {body}");
        at("agent_init", &code).file("helpers/shared.py", AWAITING)
    };
    assert_eq!(heir("pass").places(ASYNC), ["helpers/shared.py:3"]);
    assert!(heir("def execute(self): ...").passes(ASYNC));
}

#[test]
fn shadowing_names_the_owner_and_spares_profiles() {
    let path = "extensions/python/message_loop_prompts_after/_50_recall_memories.py";
    assert!(plugin(&[(path, "")]).advice("extension/shadows-builtin").contains("`_memory`"));
    assert!(plugin(&[(&format!("agents/mine/{path}"), "")]).passes("extension/shadows-builtin"));
}
