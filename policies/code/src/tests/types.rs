use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin, tool};

const ATTRIBUTE: &str = "python/unknown-attribute";
const ARGUMENTS: &str = "python/wrong-arguments";
const TYPE: &str = "python/wrong-argument-type";
const UNAWAITED: &str = "python/unawaited-coroutine";
const OPERATION: &str = "python/unsupported-operation";
const NAME: &str = "python/undefined-name";

const HELPER: &str = "from dataclasses import dataclass
@dataclass
class Note:
    text: str
def load() -> list[Note]: return []
def pin(text: str) -> None: print(text)
async def fetch(): return {}
";

/// A tool whose `execute` has this body, from line 4 on.
fn executing(body: &str) -> Fixture {
    let head = "import asyncio, datetime, json, os, time; from helpers import files, plugins; \
        from helpers.tool import Response, Tool; from usr.plugins.demo.helpers import notes\n\
        class T(Tool):\n  async def execute(self, text: str = '', **kwargs):";
    let lines = body.lines().map(|line| format!("\n    {line}"));
    tool(&(head.to_owned() + &lines.collect::<String>())).file("helpers/notes.py", HELPER)
}

fn extension(point: &str, rest: &str) -> Fixture {
    let code = format!(
        "from helpers.extension import Extension\nclass E(Extension):\n  async def execute({rest}"
    );
    plugin(&[(&format!("extensions/python/{point}/_50_e.py"), &code)])
}

/// Each body has the findings given with it, as lines of the body. A warning ends in `?`.
#[track_caller]
fn assert_lines(id: &str, cases: &[(&str, &str)]) {
    let line = |place: &String| {
        let number = place.trim_start_matches("tools/t.py:").trim_end_matches('?');
        let mark = if place.ends_with('?') { "?" } else { "" };
        number.parse::<usize>().map_or(place.clone(), |line| format!("{}{mark}", line - 3))
    };
    let found = |body| executing(body).places(id).iter().map(line).collect::<Vec<_>>().join(" ");
    let wrong = cases.iter().map(|&(body, expected)| (body, expected, found(body)));
    assert_eq!(wrong.filter(|it| it.1 != it.2).collect::<Vec<_>>(), []);
}

#[test]
fn attributes_are_followed_from_the_agent_and_through_calls() {
    assert_lines(
        ATTRIBUTE,
        &[
            ("self.agent.get_setting('a')", "1"),
            ("self.agent.config.utility_model.name", "1"),
            ("log = self.agent.context.log\nlog.log(type='info').append('a')", "2"),
            ("self.loop_data.prompt", "1"),
            ("self.args.text", "1"),
            ("self.count += 1", "1"),
            ("text = text.trim()", "1"),
            ("notes.remove(text)", "1"),
            ("[note.title for note in notes.load()]", "1"),
            ("notes.load.sort()", "1"),
            ("datetime.now(), json.parse(text)", "1 1"),
            ("def name(agent): return agent.name\nname(self.agent)", "1"),
            ("self.agent.context.log.log(type='info').update(content=text.strip())", ""),
            ("self.agent.loop_data.current_tool, self.log.id, os.startfile", ""),
            ("self.args.get('options').get('a'), self.args['list'].append(1)", ""),
            ("self.agent._cache = {}\nself.agent._cache.clear()", ""),
            ("setattr(self.agent, 'mine', 1)\nself.agent.mine", ""),
            ("if isinstance(text, dict): text.get('a')", ""),
        ],
    );
    assert!(executing("self.agent.log").advice(ATTRIBUTE).ends_with("did you mean `context.log`?"));
}

#[test]
fn a_caught_attribute_error_counts_only_if_nothing_makes_up_for_it() {
    assert_lines(
        ATTRIBUTE,
        &[
            ("try: self.agent.label()\nexcept Exception: pass", "1"),
            ("try: self.agent.label()\nexcept Exception as e: print(e)", "1"),
            ("try: return self.agent.label()\nexcept Exception as e: return f'Error: {e}'", "1"),
            ("try: return self.agent.label()\nexcept Exception: return None", "1?"),
            ("try: self.agent.label()\nexcept: pass\ntry: other()\nexcept: pass", "1?"),
            ("try: a = self.agent.label()\nexcept Exception: a = 'none'", ""),
            ("a = 'none'\ntry: a = self.agent.label()\nexcept Exception: pass", ""),
            ("try: return self.agent.label()\nexcept Exception: pass\nreturn 'none'", ""),
            ("try: self.agent.label(); return\nexcept Exception: pass\nprint(text)", ""),
            ("try: self.agent.label()\nexcept AttributeError: pass", ""),
            ("if hasattr(self.agent, 'label'): self.agent.label()", ""),
            ("self.agent.context.id if hasattr(self.agent, 'context') else self.agent.id", "1?"),
        ],
    );
}

#[test]
fn classes_that_may_have_more_than_is_seen_are_left_alone() {
    for (code, is_reported) in [
        ("class A:\n  def f(self): self.b\nA()", true),
        ("class A:\n  def f(self): self.b", false),
        ("class A:\n  def f(self): self.b\nclass B(A): b = 1\nA()", false),
        ("from lib import Base\nclass A(Base): pass\nA().b", false),
        ("class A:\n  def __getattr__(self, name): ...\nA().b", false),
        ("class A:\n  def load(self, d): self.__dict__.update(d)\nA().b", false),
        ("class A:\n  def load(self, k): setattr(self, k, 1)\nA().b", false),
        ("class A:\n  def f(self): self.a, self.b = 1, 2\nA().b", false),
        ("class A:\n  a: str\n  def f(self): self.a = parse(self.a)\nA().a.b", false),
        ("class A:\n  def f(self): self.a = ''\nit = A(); it.a = make(); it.a.b", false),
        ("from lib import model\n@model\nclass A: pass\nA().b", false),
    ] {
        assert_eq!(!tool(code).passes(ATTRIBUTE), is_reported, "{code}");
    }
}

#[test]
fn a_fault_in_code_that_nothing_runs_is_a_warning() {
    let helper = |user: &str| tool(user).file("helpers/a.py", "def f(): return 'a'.trim()");
    assert_eq!(helper("").places(ATTRIBUTE), ["helpers/a.py:1?"]);
    let importing = "from usr.plugins.demo.helpers import a";
    assert_eq!(helper(importing).places(ATTRIBUTE), ["helpers/a.py:1?"]);
    assert_eq!(helper(&format!("{importing}; a.f()")).places(ATTRIBUTE), ["helpers/a.py:1"]);
}

#[test]
fn a_script_may_import_its_neighbour_under_a_name_that_a0_or_python_has() {
    let script = ("server/app.py", "import models, secrets\nmodels.User, secrets.load");
    let started = plugin(&[script, ("hooks.py", "start('server/app.py')")]);
    assert_eq!(started.places(ATTRIBUTE).len(), 2);
    assert!(
        started.files(&[("server/models.py", ""), ("server/secrets.py", "")]).passes(ATTRIBUTE)
    );
}

#[test]
fn an_extension_gets_the_types_that_a0_passes() {
    for rest in [
        "self, loop_data, **kwargs): loop_data.prompt",
        "self, loop_data: dict, **kwargs): loop_data.get('a')",
        "self, **kwargs): kwargs.get('loop_data').prompt",
    ] {
        assert_eq!(extension("monologue_start", rest).places(ATTRIBUTE).len(), 1, "{rest}");
    }
    let appending = |value| {
        extension(
            "system_prompt",
            &format!("self, system_prompt, **k): system_prompt.append({value})"),
        )
    };
    assert_eq!(appending("['a']").places(TYPE), ["extensions/python/system_prompt/_50_e.py:3"]);
    assert!(appending("'a'").passes(TYPE));
}

#[test]
fn a_name_that_no_release_has_may_be_new_unless_it_is_a_typo() {
    let unnamed = |attribute: &str| {
        let code = format!("from agent import Agent\ndef f(agent: Agent): agent.{attribute}");
        let facts = include_str!("../../../facts.tsv");
        Fixture::new().facts(facts).files(&[("plugin.yaml", "name: demo"), ("hooks.py", &code)])
    };
    assert_eq!(unnamed("get_setting").places(ATTRIBUTE), ["hooks.py:2?"]);
    assert_eq!(unnamed("read_promt").places(ATTRIBUTE), ["hooks.py:2"]);
    assert_eq!(unnamed("read_prompt('a').text").places(ATTRIBUTE), ["hooks.py:2"]);
}

#[test]
fn newer_attributes_and_arguments_bound_the_releases() {
    let newer = executing("self.loop_data.protocol_temporary");
    assert_eq!(newer.bounds(ATTRIBUTE), ["2.0..2.6"]);
    assert_eq!(newer.release("1.7").places(ATTRIBUTE), ["tools/t.py:4"]);
    let newer = executing("self.agent.hist_add_message(False, text, metadata={})");
    assert_eq!(newer.bounds(ARGUMENTS), ["2.0..2.6"]);
    assert!(newer.release("1.7").advice(ARGUMENTS).ends_with("works on A0 2.0 to 2.6"));
    let tried = executing("try: self.loop_data.protocol_temporary\nexcept Exception: pass");
    assert!(tried.bounds(ATTRIBUTE).is_empty());
}

#[test]
fn calls_must_fit_their_signature() {
    assert_lines(
        ARGUMENTS,
        &[
            ("Response(message=text)", "1"),
            ("self.agent.read_prompt()", "1"),
            ("self.agent.context.log.log('info', heading='a', type='b')", "1"),
            ("await super().set_progress('a', 'b')", "1"),
            ("notes.pin(), notes.Note(title=text)", "1 1"),
            ("os.makedirs(text, exists_ok=True), self.args.get('a', default=1)", "1 1"),
            ("class A:\n  def f(): ...\nA().f()", "3"),
            ("class A: pass\nA(1)", "2"),
            ("Response(text, False), Response(**kwargs), notes.pin(*kwargs)", ""),
            ("self.agent.read_prompt('a.md', name=text), Tool.add_progress(self, text)", ""),
            ("try: notes.pin(text, now=True)\nexcept TypeError: notes.pin(text)", ""),
            ("notes.pin = kwargs['pin']\nnotes.pin(1, 2)", ""),
            ("@kwargs['inject']\ndef f(a): ...\nf()", ""),
        ],
    );
    let advice = executing("Response(text='ok')").advice(ARGUMENTS);
    assert_eq!(
        advice,
        "`Response` takes no `text` and needs `message` and `break_loop` in A0 2.6, so this line \
         raises `TypeError`; call it as `Response(message, break_loop, additional=…)`"
    );
}

#[test]
fn a_wrong_type_is_an_error_only_where_it_must_fail() {
    assert_lines(
        TYPE,
        &[
            ("Response({'a': 1}, False)", "1"),
            ("Response(notes.load(), False)", "1"),
            ("if text: a = [text] or 'none'\nelse: a = ''\nResponse(a, False)", "3"),
            ("a = kwargs.get('a') or []\nif isinstance(a, str): json.loads(a)", ""),
            ("self.agent.hist_add_user_message('hello')", "1"),
            ("json.load(text), time.sleep('1')", "1 1"),
            ("notes.pin(['a']), Tool.add_progress('a', 'b')", "1? 1?"),
            ("plugins.get_plugin_config(self.agent)", "1?"),
            ("a = []\nif text: a = ', '.join(a)\nelse: a = ''\nResponse(a, False)", ""),
            ("notes.pin(None), time.sleep(1), Response(text, 0), json.loads(b'1')", ""),
            ("def f(a: str): isinstance(a, list)\nf([])", ""),
        ],
    );
}

#[test]
fn a_coroutine_must_go_where_it_can_be_awaited() {
    assert_lines(
        UNAWAITED,
        &[
            ("asyncio.sleep(1)\nasyncio.sleep(2)\nnotes.fetch()", "1 3"),
            ("self.set_progress(text)", "1?"),
            ("if notes.fetch(): pass", "1"),
            ("a = self.agent.call_utility_model('a', 'b')\nreturn Response(a, False)", "1"),
            ("a = notes.fetch()\nprint(f'{a}', a['b'], a.get('c'))", "1"),
            ("return notes.fetch()", "1"),
            ("a = notes.fetch()\nawait asyncio.wait_for(a, 1)", ""),
            ("a = notes.fetch()\nif asyncio.iscoroutine(a): a = await a", ""),
            ("asyncio.create_task(notes.fetch()), [notes.fetch()], notes.fetch().close()", ""),
            ("def later(): return notes.fetch()", ""),
            ("async def each(): yield 1\nasync for _ in each(): pass", ""),
        ],
    );
}

#[test]
fn a_value_must_support_what_is_done_to_it() {
    assert_lines(
        OPERATION,
        &[
            ("await notes.pin(text)", "1"),
            ("await self.agent.read_prompt('a.md'), await time.sleep(1)", "1 1"),
            ("await plugins.get_plugin_config('demo')", "1?"),
            ("for note in notes.load: pass", "1"),
            ("self.loop_data['a'] = self.agent.agent_name()", "1 1"),
            ("datetime(2026, 1, 1), 'Notes: ' + len(notes.load())", "1 1"),
            ("def later(): return notes.fetch()\nawait later()", ""),
            ("def later() -> dict: return notes.fetch()\nawait later()", ""),
            ("await self.set_progress(text[0]), [a for a in self.args]", ""),
        ],
    );
}

#[test]
fn a_name_needs_a_value_when_it_is_read() {
    assert_lines(
        NAME,
        &[
            ("print(entries, entries)", "1"),
            ("count += 1", "1"),
            ("json.dumps(1)\nimport json", "1"),
            ("try: a = conn.read()\nexcept Exception: a = ''", "1?"),
            ("for a in text:\n  if a: print(b)\n  b = a", ""),
            ("def f(): return later\nlater = [a := b for b in text], a", ""),
            ("a: Absent = 1\ndef f[U](b: U, c: 'Absent'): return __class__", ""),
            ("try: unicode\nexcept NameError: return\nunicode(text)", ""),
            ("if 'a' in locals(): print(a)\na = 1", ""),
        ],
    );
    let typing = "from typing import TYPE_CHECKING\nif TYPE_CHECKING: from agent import Agent\n";
    let postponed = format!("from __future__ import annotations\n{typing}def f(a: Agent): ...");
    for (code, is_reported) in [
        (format!("{typing}def f(a: Agent): ...").as_str(), true),
        (&postponed, false),
        ("f()\ndef f(): ...", true),
        ("def f(): global a; a = 1\ndef g(): return a", false),
        ("from helpers.files import *\nabsent", true),
        ("from helpers.files import *\nread_file", false),
        ("from os import *\nabsent", false),
        ("import builtins\nbuiltins.mine = 1\nmine", false),
    ] {
        assert_eq!(!tool(code).passes(NAME), is_reported, "{code}");
    }
    assert!(tool("class Colour: ...\ncolour = 1\ncolor").advice(NAME).ends_with("mean `colour`?"));
    assert_eq!(tool("absent").bounds(NAME), ["none"]);
}

#[test]
fn a_tool_that_relies_on_its_method_ends_at_1_13() {
    const METHOD: &str = "tool/method-always-none";
    let relying = executing("if self.method == 'list': pass");
    assert_eq!(relying.places(METHOD), ["tools/t.py:4"]);
    let old = relying.release("1.13");
    assert!(old.passes(METHOD));
    assert_eq!(old.bounds(METHOD), ["1.7..1.13"]);
    let either = executing("a = self.method or kwargs.get('operation')");
    assert!(either.passes(METHOD) && executing("print(f'{self.method}')").passes(METHOD));
    let taught = either.file("prompts/agent.system.tool.t.md", r#"{"tool_name": "t:list"}"#);
    assert_eq!(taught.places(METHOD), ["tools/t.py:4"]);
}

#[test]
fn a_wrapper_of_the_chat_model_needs_the_method_that_the_loop_calls() {
    const BYPASSED: &str = "python/bypassed-method";
    let wrapping = |model: &str, more: &str| {
        let rest = format!("self, data): ...\nclass W:\n  def unified_call(self): ...\n  {more}");
        extension(&format!("_functions/agent/Agent/get_{model}_model/end"), &rest)
    };
    assert!(wrapping("chat", "").places(BYPASSED)[0].ends_with("_50_e.py:5"));
    assert_eq!(wrapping("chat", "").bounds(BYPASSED), ["1.7..1.20"]);
    assert!(wrapping("chat", "").release("1.20").passes(BYPASSED));
    assert!(wrapping("chat", "def unified_turn(self): ...").bounds(BYPASSED).is_empty());
    assert!(wrapping("utility", "").passes(BYPASSED));
    let patch = "from agent import Agent\nAgent.call_chat_model = mine";
    assert_eq!(tool(patch).places(BYPASSED), ["tools/t.py:2"]);
}

#[test]
fn a_tools_name_never_has_its_method() {
    let reports = |test: &str| {
        let guard = extension("tool_execute_before", &format!("self, tool_name, **k): {test}"));
        !guard.passes("extension/colon-in-tool-name")
    };
    assert!(reports("tool_name in ('a', 'b:read')") && reports("tool_name.startswith('b:')"));
    assert!(!reports("tool_name in ('b', 'b:read')") && !reports("':' in tool_name"));
    assert!(!reports("tool_name = f'{tool_name}:{k}'; tool_name == 'b:read'"));
}
