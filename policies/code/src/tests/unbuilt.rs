//! What `build` has yet to make, and links that lead to nothing that ships.

use a0kit_sdk::Kind;

use super::*;

const IMPORT: &str = "python/unresolved-import";

fn before_build(code: &str, output: &str) -> Fixture {
    tool(code).setting("a0kit:unbuilt", &format!("[\"{output}\"]"))
}

#[test]
fn a_module_that_the_build_will_make_is_not_missing() {
    for code in [
        "from usr.plugins.demo.helpers.made import TEXT",
        "from usr.plugins.demo.helpers import made",
        "import usr.plugins.demo.helpers.made",
    ] {
        for output in ["helpers/made.py", "helpers/made", "helpers", "helpers/*.py", "*/made.py"] {
            assert!(before_build(code, output).passes(IMPORT), "{code} with {output}");
        }
        for output in ["helpers/other.py", "help", "helpers/*.js", "webui"] {
            assert_eq!(before_build(code, output).places(IMPORT), ["tools/t.py:1"], "{output}");
        }
    }
}

#[test]
fn a_module_that_exists_is_judged_even_before_the_build() {
    let plugin = before_build("from usr.plugins.demo.helpers.own import b", "helpers/*.py");
    assert_eq!(plugin.file("helpers/own.py", "a = 1").places(IMPORT), ["tools/t.py:1"]);
}

#[test]
fn nothing_is_imported_through_a_link_that_the_package_lacks() {
    let plugin = tool("from usr.plugins.demo.lib.a import b").entry("lib", Kind::Link, "../away");
    assert_eq!(plugin.places(IMPORT), ["tools/t.py:1"]);
}
