//! What A0's loaders demand of a tool, an API handler, an extension and a hook.

use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin, rule, tool};

const WRONG_CLASS: &str = "loader/wrong-class";
const MISSING: &str = "loader/missing-method";
const ASYNC: &str = "loader/async-mismatch";
const PARAMETERS: &str = "loader/wrong-parameters";
const RESULT: &str = "loader/wrong-result";

const EXTENSION: &str = "extensions/python/system_prompt/_50_x.py";
const PROMPT: &str = "prompts/agent.system.tool.t.md";
const BASE: (&str, &str) = (
    "helpers/base.py",
    "from helpers.tool import Tool\nclass Shared(Tool):\n  async def execute(self, **kwargs):\n    \
     return await self.run()\n  async def run(self): ...",
);

/// In each of these, the members start on line 3.
fn class(header: &str, members: &str) -> String {
    format!("{header}\n  {}", members.replace('\n', "\n  "))
}

fn tool_with(members: &str) -> Fixture {
    tool(&class("from helpers.tool import Tool, Response\nclass T(Tool):", members))
}

fn handler_with(members: &str) -> Fixture {
    let header = "from helpers.api import ApiHandler, Response\nclass H(ApiHandler):";
    plugin(&[("api/h.py", &class(header, members))])
}

fn extension_with(members: &str) -> Fixture {
    let header = "from helpers.extension import Extension\nclass X(Extension):";
    plugin(&[(EXTENSION, &class(header, members))])
}

fn importing_base(code: &str) -> Fixture {
    tool(&format!("from usr.plugins.demo.helpers.base import Shared\n{code}")).files(&[BASE])
}

#[test]
fn a_file_that_is_meant_as_a_tool_or_a_handler_needs_a_subclass() {
    assert_eq!(
        tool("\nclass T:\n  def execute(self): ...").places("tool/no-class"),
        ["tools/t.py:2"]
    );
    let described = tool("def greet(): ...").file(PROMPT, "### t");
    assert_eq!(described.places("tool/no-class"), ["tools/t.py:1"]);
    assert!(tool("def greet(): ...").passes("tool/no-class"));

    let api = |code| plugin(&[("api/h.py", code)]);
    assert_eq!(api("def process(): ...").places("api/no-class"), ["api/h.py:1"]);
    assert_eq!(api("def route(): ...").places("api/no-class"), ["api/h.py:1?"]);
    let called = api("def route(): ...").file("webui/a.js", "call('/plugins/demo/h')");
    assert_eq!(called.places("api/no-class"), ["api/h.py:1"]);
    for code in [
        "from helpers.ws import WsHandler\nclass H(WsHandler):\n  async def process(self): ...",
        "from helpers.api import *\nclass H(ApiHandler):\n  async def process(self): ...",
        "class H(find_base()):\n  async def process(self): ...",
    ] {
        assert!(api(code).passes("api/no-class"), "{code}");
    }
}

#[test]
fn only_an_import_makes_a_file_a_helper() {
    let file = plugin(&[(EXTENSION, "def execute(): ...")]);
    let named = file.clone().file("hooks.py", "print('_50_x.py')");
    assert_eq!(named.places("extension/no-class"), [format!("{EXTENSION}:1")]);
    let import = "import usr.plugins.demo.extensions.python.system_prompt._50_x";
    assert!(file.file("hooks.py", import).passes("extension/no-class"));
}

#[test]
fn the_class_whose_name_sorts_last_wins() {
    let body = "\n  async def run(self): ...";
    for heir in ["class Greet(Shared):", "class Sh(Shared):"] {
        assert_eq!(importing_base(&format!("{heir}{body}")).places(WRONG_CLASS), ["tools/t.py:2"]);
    }
    for code in [
        "class Welcome(Shared):{}",
        "class Greet(Shared):{}\ndel Shared",
        "class Greet(Shared):{}\nZ = Greet",
        "class Greet(Shared): pass",
    ] {
        assert!(importing_base(&code.replace("{}", body)).passes(WRONG_CLASS), "{code}");
    }
    let own =
        |code: &str| tool(&format!("from helpers.tool import Tool\n{code}")).places(WRONG_CLASS);
    assert_eq!(own("class _Base(Tool): a = 1\nclass Greet(_Base): a = 2"), ["tools/t.py:3"]);
    assert_eq!(own("class One(Tool): a = 1\nclass Two(Tool): a = 2"), ["tools/t.py:2"]);
    assert_eq!(own("class Old(Tool): a = 1\nclass T(Tool): a = 2"), ["tools/t.py:2?"]);
    assert!(own("class Base(Tool): a = 1\nclass Greet(Base): a = 2").is_empty());
    let replacing = "from tools.response import ResponseTool\nclass Mine(ResponseTool): a = 1";
    assert_eq!(tool(replacing).places(WRONG_CLASS), ["tools/t.py:2"]);
}

#[test]
fn the_method_may_be_inherited_but_must_exist() {
    assert_eq!(tool_with("async def run(self): ...").places(MISSING), ["tools/t.py:3"]);
    assert_eq!(handler_with("limit = 1").places(MISSING), ["api/h.py:2"]);
    assert_eq!(
        extension_with("def __init__(self, agent): ...").places(MISSING),
        [format!("{EXTENSION}:2?")]
    );
    let typo = tool_with("async def exectue(self): ...");
    assert!(typo.fixed(rule(MISSING), "tools/t.py").ends_with("def execute(self): ..."));

    let mixed = |bases: &str| {
        let mixin = "class Mixin:\n  async def execute(self): ...";
        tool(&format!("from helpers.tool import Tool\n{mixin}\nclass T({bases}): ..."))
    };
    assert_eq!(mixed("Tool, Mixin").places(MISSING), ["tools/t.py:4"]);
    for sound in [
        mixed("Mixin, Tool"),
        importing_base("class T(Shared): a = 1"),
        tool("from tools import response\nclass T(response.ResponseTool): ..."),
        tool_with("execute = make()"),
        handler_with("async def handle_request(self, request): ..."),
    ] {
        assert!(sound.passes(MISSING));
    }
}

#[test]
fn a_method_is_async_as_its_base_is() {
    let plain = handler_with("def process(self, input, request): return {}");
    assert_eq!(plain.places(ASYNC), ["api/h.py:3"]);
    assert!(plain.fixed(rule(ASYNC), "api/h.py").contains("  async def process"));
    assert_eq!(
        tool_with("def after_execution(self, response): pass").places(ASYNC),
        ["tools/t.py:3"]
    );
    assert_eq!(tool_with("def execute(self): return go()").places(ASYNC), ["tools/t.py:3?"]);
    let awaited = handler_with("@classmethod\nasync def get_methods(cls): return ['GET']");
    assert!(awaited.fixed(rule(ASYNC), "api/h.py").contains("  def get_methods"));
    for sound in [
        tool_with("def execute(self): return self.go()\nasync def go(self): ..."),
        tool_with("@in_thread\ndef execute(self): return 1"),
        extension_with("def execute(self, **kwargs): ..."),
    ] {
        assert!(sound.passes(ASYNC));
    }
}

#[test]
fn an_extension_takes_what_its_point_passes() {
    let taking =
        |parameters: &str| extension_with(&format!("async def execute({parameters}): ..."));
    for parameters in [
        "self",
        "self, system_prompt=[]",
        "self, prompt, **kwargs",
        "self, agent, **kwargs",
        "self, system_prompts=[], **kwargs",
        "**kwargs",
    ] {
        assert_eq!(
            taking(parameters).places(PARAMETERS),
            [format!("{EXTENSION}:3")],
            "{parameters}"
        );
    }
    for parameters in ["self, **it", "self, loop_data, system_prompt", "self, *, other=1, **it"] {
        assert!(taking(parameters).passes(PARAMETERS), "{parameters}");
    }
    let fixed = taking("self, system_prompt=([]),").fixed(rule(PARAMETERS), EXTENSION);
    assert!(fixed.ends_with("(self, system_prompt=([]), **kwargs,): ..."), "{fixed}");

    let reading = |code: &str| extension_with(&format!("def execute(self, **kw): {code}"));
    assert!(!reading("kw['agent']").passes(PARAMETERS));
    assert!(reading("kw['loop_data'], kw.get('agent')").passes(PARAMETERS));
    assert!(reading("'agent' in kw and kw['agent']").passes(PARAMETERS));

    let code =
        "from helpers.extension import Extension\nclass X(Extension):\n  def execute(self): ...";
    let around = plugin(&[("extensions/python/_functions/agent/Agent/monologue/start/a.py", code)]);
    assert!(around.advice(PARAMETERS).contains("passes `data`"));
}

#[test]
fn a_tool_takes_what_its_examples_pass() {
    let taking = |parameters: &str| {
        let example = r#"{"tool_name": "t", "tool_args": {"text": "a"}}"#;
        let tool = tool_with(&format!("async def execute({parameters}): ..."));
        tool.file(PROMPT, example).places(PARAMETERS)
    };
    assert_eq!(taking("self"), ["tools/t.py:3"]);
    assert_eq!(taking("self, args, **kwargs"), ["tools/t.py:3"]);
    assert_eq!(taking("self, text"), ["tools/t.py:3?"]);
    assert!(taking("self, text, **kwargs").is_empty());
}

#[test]
fn other_methods_and_hooks_take_what_a0_passes() {
    for members in [
        "async def process(self, input): ...",
        "async def process(self, input, request, user): ...",
        "def get_methods(self): ...",
        "def __init__(self): ...",
    ] {
        assert_eq!(handler_with(members).places(PARAMETERS), ["api/h.py:3"], "{members}");
    }
    assert!(!tool_with("def __init__(self, agent): ...").passes(PARAMETERS));
    for members in [
        "async def process(self, data, _): ...",
        "@staticmethod\ndef get_methods(): ...",
        "def requires_auth(): ...",
        "def __init__(self, *args): ...",
    ] {
        assert!(handler_with(members).passes(PARAMETERS), "{members}");
    }
    let hooks = |code| plugin(&[("hooks.py", code)]).places(PARAMETERS);
    assert_eq!(hooks("def install(plugin_dir): ..."), ["hooks.py:1"]);
    assert!(hooks("def install(): ...\nasync def save_plugin_config(settings): ...").is_empty());
}

#[test]
fn a_tool_returns_a_response_on_every_path() {
    let running = |body: &str| {
        let body = body.replace('\n', "\n  ");
        tool_with(&format!(
            "async def execute(self):\n  {body}\nasync def text(self): return f'{{1}}'"
        ))
    };
    for (body, line) in [
        ("return {'ok': True}", "4"),
        ("text = 'a'\ntext += more\nreturn text", "6"),
        ("return ', '.join(notes) or 'None'", "4"),
        ("if a: return\nreturn Response('', False)", "4"),
        ("return await self.text()", "4"),
        ("return self.text()", "4"),
        ("Response('', False)", "3"),
        ("yield Response('', False)", "3"),
        ("if a: return Response('', False)", "3?"),
    ] {
        assert_eq!(running(body).places(RESULT), [format!("tools/t.py:{line}")], "{body}");
    }
    for body in [
        "return await other()",
        "it = None\nif a: it = Response('', False)\nreturn it",
        "try: return Response('', False)\nexcept Exception: raise",
        "while True:\n  if a: return Response('', False)",
        "def inner(): return 1\nreturn Response(inner(), False)",
    ] {
        assert!(running(body).passes(RESULT), "{body}");
    }
    assert!(
        importing_base("class T(Shared):\n  async def run(self): return make()").passes(RESULT)
    );
}

#[test]
fn a_base_class_among_the_tools_is_judged_through_its_heirs() {
    let base = "from helpers.tool import Tool\nclass Common(Tool):\n  async def execute(self): ...";
    let heir = "from usr.plugins.demo.tools.common import Common\nclass T(Common):\n  ";
    let with = |member: &str| tool(&format!("{heir}{member}")).file("tools/common.py", base);
    assert!(with("async def execute(self): return make()").passes(RESULT));
    assert_eq!(with("limit = 1").places(RESULT), ["tools/common.py:3"]);
}

#[test]
fn a_handler_returns_what_json_can_hold_and_a_hook_the_settings() {
    let notes = "from dataclasses import dataclass\n@dataclass\nclass Note: ...\ndef load() -> list[Note]: ...";
    let returning = |value: &str| {
        let body = format!("from usr.plugins.demo.helpers import notes; return {value}");
        let handler = handler_with(&format!("async def process(self, input, request): {body}"));
        handler.file("helpers/notes.py", notes).places(RESULT)
    };
    for value in ["{'a': {1}}", "{'notes': notes.load()}", "b'bytes'"] {
        assert_eq!(returning(value), ["api/h.py:3"], "{value}");
    }
    assert_eq!(returning("{}, 400"), ["api/h.py:3?"]);
    for value in ["Response('no', 400)", "{'n': len(notes.load())}", "[1]", "None"] {
        assert!(returning(value).is_empty(), "{value}");
    }
    let hook =
        |body: &str| plugin(&[("hooks.py", &format!("def get_plugin_config(default): {body}"))]);
    assert_eq!(hook("default['a'] = 1").places(RESULT), ["hooks.py:1"]);
    assert!(hook("return default").passes(RESULT));
}
