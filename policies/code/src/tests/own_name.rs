use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin, rule};

const OWN_NAME: &str = "python/wrong-own-name";

fn with_store(path: &str, code: &str) -> Fixture {
    plugin(&[("helpers/store.py", "def load(): ..."), ("api/save.py", ""), (path, code)])
}

#[test]
fn each_wrong_spelling_is_one_finding_that_the_fix_removes() {
    for (wrong, right) in [
        (
            "from usr.plugins.a0_demo.helpers.store import load",
            "from usr.plugins.demo.helpers.store import load",
        ),
        (
            "from plugins.demo.helpers import store  # é",
            "from usr.plugins.demo.helpers import store  # é",
        ),
        (
            "from helpers.store import load, load as again",
            "from usr.plugins.demo.helpers.store import load, load as again",
        ),
        ("import helpers.store as store", "import usr.plugins.demo.helpers.store as store"),
    ] {
        let plugin = with_store("tools/t.py", wrong);
        assert_eq!(plugin.places(OWN_NAME), ["tools/t.py:1"], "{wrong}");
        assert!(plugin.passes("python/unresolved-import"), "{wrong} is reported twice");
        assert_eq!(plugin.fixed(rule(OWN_NAME), "tools/t.py"), right);
        assert!(with_store("tools/t.py", right).passes(OWN_NAME));
    }
}

#[test]
fn a_fix_that_could_change_the_meaning_is_not_made() {
    for code in [
        "from helpers import files, store",
        "import plugins.demo.helpers.store",
        "__import__('helpers.store')",
        "from usr.plugins.telegram.helpers.store import load",
        "from usr.plugins.memo.helpers.store import load",
        "from usr.plugins.demo2.helpers.store import load",
        "import usr.plugins.telegram.helpers.store as theirs",
        "from plugins.telegram.helpers.store import load",
        "from usr.plugins.a0_demo.helpers import store; import usr.plugins.demo.api.save",
        "try: from usr.plugins.a0_demo.helpers import store\nexcept ImportError: store = None",
        "from store import load",
    ] {
        let plugin = with_store("tools/t.py", code);
        assert_eq!(plugin.places(OWN_NAME), ["tools/t.py:1"], "{code}");
        assert_eq!(plugin.fixed(rule(OWN_NAME), "tools/t.py"), code);
    }
}

#[test]
fn a_file_that_knows_the_right_name_may_mean_another_plugin() {
    let code = "from usr.plugins.demo.helpers.store import load\n\
        from usr.plugins.telegram.helpers.store import load as theirs";
    let plugin = with_store("tools/t.py", code);
    assert_eq!(plugin.places(OWN_NAME), ["tools/t.py:2?"]);
    assert_eq!(plugin.fixed(rule(OWN_NAME), "tools/t.py"), code);
}

#[test]
fn no_fix_makes_a_module_import_itself() {
    let code = "from usr.plugins.a0_demo.helpers.client import connect";
    let plugin = plugin(&[("helpers/client.py", code)]);
    assert_eq!(plugin.fixed(rule(OWN_NAME), "helpers/client.py"), code);
}

#[test]
fn a_caught_failure_still_leaves_the_plugin_dead() {
    let code = "try: from usr.plugins._demo.helpers import store\nexcept Exception: pass";
    assert_eq!(with_store("tools/t.py", code).places(OWN_NAME), ["tools/t.py:1"]);
}

#[test]
fn a_neighbouring_module_is_the_plugins_own_and_no_package() {
    let plugin = with_store("helpers/user.py", "import store");
    assert!(plugin.advice(OWN_NAME).ends_with("`usr.plugins.demo.helpers.store`"));
    assert!(plugin.passes("python/undeclared-dependency"));
}

#[test]
fn scripts_and_path_edits_find_bare_names() {
    assert!(with_store("execute.py", "from helpers.store import load").passes(OWN_NAME));
    let edit = "import sys; sys.path.insert(0, here)\n";
    assert!(with_store("tools/t.py", &format!("{edit}import store")).passes(OWN_NAME));
    let merged = with_store("tools/t.py", &format!("{edit}from helpers import store"));
    assert_eq!(merged.places(OWN_NAME), ["tools/t.py:2?"]);
    assert_eq!(merged.file("helpers/__init__.py", "").places(OWN_NAME), ["tools/t.py:2"]);
}

#[test]
fn a_module_of_a0_wins_over_the_plugins_except_in_a_script() {
    let code = "import sys; sys.path.insert(0, here)\nfrom models import Row";
    let in_file = |path| plugin(&[("models.py", "class Row: ..."), (path, code)]);
    assert_eq!(in_file("tools/t.py").places(OWN_NAME), ["tools/t.py:2"]);
    assert!(in_file("execute.py").passes(OWN_NAME));
}

#[test]
fn a_wrapper_may_share_the_name_of_its_library() {
    assert!(
        plugin(&[("helpers/redis.py", "import redis"), ("tools/t.py", "import redis")])
            .passes(OWN_NAME)
    );
}

#[test]
fn another_plugins_code_is_a_dependency() {
    let plugin = with_store("tools/t.py", "from usr.plugins.mail.helpers.smtp import send");
    assert!(plugin.passes(OWN_NAME));
    assert_eq!(plugin.places("python/undeclared-dependency"), ["tools/t.py:1"]);
    assert!(plugin.setting("depends_on", r#"["mail"]"#).passes("python/undeclared-dependency"));
}

#[test]
fn settings_are_asked_for_under_the_manifests_name() {
    let asking = |name: &str| {
        let code = format!(
            "from helpers import plugins\nNAME = '{name}'\nplugins.get_plugin_config(NAME)"
        );
        plugin(&[("tools/t.py", &code)])
    };
    assert_eq!(asking("a0-demo").places(OWN_NAME), ["tools/t.py:3"]);
    assert_eq!(asking("mail").places(OWN_NAME), ["tools/t.py:3?"]);
    assert_eq!(
        asking("mail").file("default_config.yaml", "a: 1").places(OWN_NAME),
        ["tools/t.py:3"]
    );
    assert!(asking("demo").passes(OWN_NAME) && asking("_model_config").passes(OWN_NAME));
}

#[test]
fn urls_of_the_plugins_own_files_carry_its_name() {
    for code in ["call('/plugins/other/save')", "fetch(`/api/plugins/other/save?a=${a}`)"] {
        assert_eq!(with_store("webui/a.js", code).places(OWN_NAME), ["webui/a.js:1"], "{code}");
    }
    assert_eq!(
        with_store("tools/t.py", "'-'.join(['/plugins/other/save'])").places(OWN_NAME),
        ["tools/t.py:1"]
    );
    for code in [
        "call('/plugins/demo/save')",
        "call('/plugins/mail/send')",
        "call('/plugins/_memory/save')",
        "// was '/plugins/other/save'",
        "open('https://example.org/plugins/other/save')",
    ] {
        assert!(with_store("webui/a.js", code).passes(OWN_NAME), "{code}");
    }
}
