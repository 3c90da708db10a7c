//! When a name that A0 lacks is an error, and what `--fix` makes of it.

use a0kit_sdk::testing::Fixture;

use super::{Judged, facts, plugin, rule, tool};

const IMPORT: &str = "python/unresolved-import";
const POINT: &str = "extension/unknown-point";
const HOOK: &str = "python/unknown-hook";
const EXTENSION: &str =
    "from helpers.extension import Extension\nclass X(Extension):\n  def execute(self): ...";

/// Whether a rule's one finding is an error: with no target named, with 2.6, and with a later one.
fn is_error(id: &str, path: &str, code: &str) -> [bool; 3] {
    let unnamed = facts().files(&[("plugin.yaml", "name: demo"), (path, code)]);
    [unnamed.clone(), unnamed.clone().release("2.6"), unnamed.release("2.16")].map(|plugin| {
        let places = plugin.places(id);
        assert_eq!(places.len(), 1, "{path}: {code}");
        !places[0].ends_with('?')
    })
}

#[test]
fn a_name_that_may_be_new_is_an_error_only_on_a_named_target() {
    let maybe_new = [false, true, false];
    assert_eq!(is_error(IMPORT, "tools/t.py", "from helpers import sandbox"), maybe_new);
    assert_eq!(is_error(POINT, "extensions/python/chat_opened/a.py", EXTENSION), maybe_new);
    assert_eq!(is_error(POINT, "extensions/webui/body-end/a.html", ""), maybe_new);
    assert_eq!(is_error(HOOK, "hooks.py", "def on_install(): set_up()"), maybe_new);
    assert_eq!(
        is_error("prompt/missing", "tools/t.py", "agent.read_prompt('fw.later_on.md')"),
        maybe_new
    );
}

#[test]
fn a_typo_and_a_removed_name_are_errors_on_any_target() {
    assert_eq!(is_error(IMPORT, "tools/t.py", "from helpers import setings"), [true; 3]);
    assert_eq!(is_error(IMPORT, "tools/t.py", "from helpers import whisper"), [true; 3]);
    assert_eq!(is_error(POINT, "extensions/python/system_promt/a.py", EXTENSION), [true; 3]);
    assert_eq!(is_error(POINT, "extensions/system_prompt/a.py", EXTENSION), [true; 3]);
    assert_eq!(is_error(POINT, "extensions/webui/sidebar_end/a.html", ""), [true; 3]);
    assert_eq!(is_error(HOOK, "hooks.py", "def instal(): set_up()"), [true; 3]);
}

#[test]
fn code_for_an_older_release_may_stay_beside_the_new() {
    let old = "from helpers import whisper";
    let behind = |user: &str| tool(user).file("helpers/old.py", old);
    let import = "import usr.plugins.demo.helpers.old";
    assert_eq!(behind(import).places(IMPORT), ["helpers/old.py:1"]);
    for plugin in [
        behind(&format!("try: {import}\nexcept ImportError: pass")),
        behind(""),
        tool(&format!("if is_old: {old}")),
        tool(&format!("def load(): {old}\ntry: load()\nexcept ImportError: pass")),
    ] {
        assert!(plugin.places(IMPORT)[0].ends_with('?') && plugin.bounds(IMPORT).is_empty());
    }
    let both = plugin(&[
        ("extensions/agent_init/a.py", EXTENSION),
        ("extensions/python/agent_init/a.py", EXTENSION),
    ]);
    assert_eq!(both.places(POINT), ["extensions/agent_init/a.py:1?"]);
}

#[test]
fn a_plugin_whose_code_all_sits_at_dead_points_fails() {
    const LOADABLE: &str = "layout/nothing-loadable";
    assert_eq!(is_error(LOADABLE, "extensions/webui/body-end/a.html", ""), [true, true, false]);
    let dead =
        plugin(&[("extensions/python/chat_opened/a.py", EXTENSION), ("webui/config.html", "")]);
    assert_eq!(dead.places(LOADABLE), ["extensions/python/chat_opened/a.py:1"]);
    assert!(dead.file("extensions/webui/sidebar-end/a.html", "").passes(LOADABLE));
}

#[test]
fn a_missing_name_hides_no_import() {
    let files = [("helpers/words.py", "A = 1"), ("api/a.py", "from helpers.words import A")];
    let nameless = plugin(&files).file("plugin.yaml", "title: Demo");
    assert_eq!(nameless.places("python/wrong-own-name"), ["api/a.py:1"]);
    assert_eq!(nameless.fixed(rule("python/wrong-own-name"), "api/a.py"), files[1].1);
}

#[test]
fn fix_does_what_the_help_says() {
    let fixed = |id, code| -> String {
        let plugin: Fixture = tool(code).files(&[("helpers/own.py", "a = 1"), ("api/list.py", "")]);
        plugin.fixed(rule(id), "tools/t.py")
    };
    for (before, after) in [
        (
            "from python.helpers.tool import Tool, Response",
            "from helpers.tool import Tool, Response",
        ),
        ("import python.helpers.files as f", "import helpers.files as f"),
        ("from ..helpers.own import a", "from usr.plugins.demo.helpers.own import a"),
        ("from helpers.tools import Tool", "from helpers.tool import Tool"),
        (
            "from helpers.tool import Respones\nResponse",
            "from helpers.tool import Response\nResponse",
        ),
    ] {
        assert_eq!(fixed(IMPORT, before), after);
    }
    for code in [
        "import python.helpers.files",
        "from python.helpers.tool import Tool, Gone",
        "from helpers.tool import Respones\nRespones",
        "from .. helpers.own import a",
    ] {
        assert_eq!(fixed(IMPORT, code), code);
    }
    let own = "from helpers import plugins\nplugins.get_plugin_config('a0_demo'), '/api/plugins/a0-demo/list'";
    assert_eq!(fixed("python/wrong-own-name", own), own.replace("a0_", "").replace("a0-", ""));
    assert_eq!(
        plugin(&[("hooks.py", "def instal(): ...")]).fixed(rule(HOOK), "hooks.py"),
        "def install(): ..."
    );
}
