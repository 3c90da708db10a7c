use a0kit_sdk::testing::Fixture;

use crate::{REQUIRED_FILES, extract};

/// The facts of one kind in a small A0, each as its name and any detail.
pub(crate) fn facts(kind: &str, files: &[(&str, &str)]) -> Vec<String> {
    let tree = REQUIRED_FILES.iter().fold(Fixture::new(), |tree, path| tree.file(path, ""));
    let facts = extract(&tree.files(files).repo()).unwrap_or_default();
    let of_kind = facts.iter().filter(|fact| fact.kind == kind);
    of_kind.map(|fact| format!("{} {}", fact.name, fact.detail).trim_end().to_owned()).collect()
}

#[test]
fn another_tree_is_refused() {
    let refusal = extract(&Fixture::new().file("agent.py", "").repo());
    assert!(refusal.is_err_and(|why| why.contains("helpers/extension.py")));
}

#[test]
fn symbols_hold_names_classes_and_where_more_may_come_from() {
    let code = "import os\nfrom .plugins import *\nfrom agent import Agent as Base\n\
        class Child(Base, os.PathLike):\n  LIMIT = 1\n  def make(cls): cls.cache = local = 1";
    let files = [
        ("helpers/a.py", code),
        ("helpers/lazy.py", "def __getattr__(name): ..."),
        ("helpers/unparsed.py", "("),
        ("tests/test_a.py", ""),
    ];
    let expected = [
        "agent module",
        "helpers module",
        "helpers.a module helpers.plugins",
        "helpers.a.Base alias agent.Agent",
        "helpers.a.Child class agent.Agent *",
        "helpers.a.Child.LIMIT",
        "helpers.a.Child.cache",
        "helpers.a.Child.make",
        "helpers.a.os",
        "helpers.extension module",
        "helpers.lazy module *",
        "helpers.plugins module",
        "helpers.unparsed module *",
    ];
    assert_eq!(facts("symbol", &files), expected);
}

#[test]
fn points_are_named_as_the_module_is_at_run_time() {
    let around = "@extension.extensible\nasync def f(): ...\nif __name__ == '__main__': f()";
    let calls = "call_extensions_sync('now')\nstart(call_extensions_async, 'later')\ncall_extensions_sync(name)";
    let files = [
        ("run_ui.py", around),
        ("helpers/a.py", around),
        ("api/b.py", around),
        ("agent.py", calls),
    ];
    let mut points = facts("python-point", &files);
    points.retain(|point| !point.contains("/start"));
    let expected = [
        "_functions/__main__/f/end async",
        "_functions/b/f/end async",
        "_functions/helpers/a/f/end async",
        "later async",
        "now sync",
    ];
    assert_eq!(points, expected);
}

#[test]
fn hooks_are_those_that_any_plugin_may_have() {
    let code = "call_plugin_hook(name, 'install')\ncall_plugin_hook('_office', 'private')";
    assert_eq!(facts("hook", &[("agent.py", code)]), ["install"]);
}

#[test]
fn files_give_assets_extensions_tools_and_prompts() {
    let files = [
        (
            "webui/index.html",
            "<x-extension id='top'></x-extension><script>callJsExtensions('ready')</script>",
        ),
        ("plugins/_a/plugin.yaml", ""),
        ("plugins/_a/webui/a.css", ""),
        ("plugins/_a/extensions/python/start/_10_a.py", "find('agent.system.tool.*.md', '*.md')"),
        ("tools/wait.py", ""),
        ("prompts/fw.error.md", ""),
    ];
    assert_eq!(facts("asset", &files), ["/index.html", "/plugins/_a/webui/a.css"]);
    assert_eq!(facts("webui-point", &files), ["ready js", "top html"]);
    assert_eq!(facts("extension", &files), ["start/_10_a.py _a"]);
    assert_eq!(facts("plugin", &files), ["_a"]);
    assert_eq!(facts("tool", &files), ["wait"]);
    assert_eq!(facts("prompt", &files), ["fw.error.md"]);
    assert_eq!(facts("tool-prompt", &files), ["agent.system.tool.*.md"]);
}

#[test]
fn the_web_ui_gives_endpoints_exports_stores_and_names() {
    let store = "const model = { open() { this.isOpen = true } };\n\
        export const store = createStore('panel', model); export default 1; globalThis.toast = 1;\n\
        export async function load() {}\n\
        createStore('mixed', { ...mixin, a: 1 });\n\
        Alpine.directive('create', (el, { expression }) => evaluateLater(expression));\n\
        Alpine.directive('move', (el, { expression }) => find(expression));";
    let settings = "<p x-data='(() => { return { context, get config() { return 1 } } })()'>";
    let files = [
        ("api/poll.py", ""),
        ("plugins/_a/api/v1/list.py", ""),
        ("plugins/_a/webui/a.js", "Alpine.store('own', { a: 1 })"),
        ("webui/js/panel.js", store),
        ("webui/vendor/lib.esm.js", "window.hidden = 1; export * from './more.js'"),
        ("webui/components/plugins/plugin-settings.html", settings),
    ];
    assert_eq!(facts("endpoint", &files), ["plugins/_a/v1/list", "poll"]);
    let exports = [
        "/js/panel.js#default",
        "/js/panel.js#load async",
        "/js/panel.js#store store panel",
        "/vendor/lib.esm.js#*",
    ];
    assert_eq!(facts("webui-export", &files), exports);
    assert_eq!(facts("webui-store", &files), ["mixed", "own _a", "panel"]);
    assert_eq!(facts("webui-member", &files), ["panel.isOpen", "panel.open"]);
    assert_eq!(facts("webui-global", &files), ["toast"]);
    assert_eq!(facts("webui-directive", &files), ["create"]);
    assert_eq!(facts("webui-settings-name", &files), ["config", "context"]);
}

#[test]
fn the_environment_comes_from_requirements_imports_and_installed_metadata() {
    let files = [
        ("requirements.txt", "Pillow>=10\npywinpty; sys_platform == 'win32'"),
        ("agent.py", "import os, yaml\ntry: import optional\nexcept ImportError: pass"),
        ("plugins/_chat/requirements.txt", "aiogram"),
        ("plugins/_chat/helpers/bot.py", "import aiogram"),
        (
            ".site-packages/zope_interface-7.dist-info/RECORD",
            "zope/a.py,,\nsix.py,,\n../../bin/a,,",
        ),
        (
            "docker/python.sh",
            "python3.13 -m venv /opt/venv\n/pyenv/3.12.4/bin/python -m venv /opt/venv-a0",
        ),
    ];
    assert_eq!(facts("import", &files), ["PIL", "pip", "six", "yaml", "zope"]);
    assert_eq!(facts("distribution", &files), ["pillow", "zope-interface"]);
    assert_eq!(facts("python", &files), ["3.12"]);
}
