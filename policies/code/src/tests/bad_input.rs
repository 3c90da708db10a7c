use a0kit_sdk::testing::Fixture;
use a0kit_sdk::{Kind, Stop};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Judged, plugin, rule, tool};
use crate::rules::ALL;

const SYNTAX: &str = "python/syntax";

/// The places of all findings of all rules.
fn everything(plugin: &Fixture) -> Vec<String> {
    ALL.iter().flat_map(|rule| plugin.places(rule.id)).collect()
}

#[test]
fn a_broken_file_gives_one_located_finding_and_no_cascade() {
    let deep = format!("\nx = {}", "[".repeat(100_000));
    for (kind, content, line) in [
        (Kind::File, &b"import absent\ndef f(:"[..], 2),
        (Kind::File, b"import absent\nname = '\xe9'", 2),
        (Kind::File, b"import absent\nname = '\0'", 2),
        (Kind::File, deep.as_bytes(), 2),
        (Kind::Link, b"../../outside.py", 1),
        (Kind::Special, b"", 1),
    ] {
        let user = ("api/user.py", "from usr.plugins.demo.hooks import anything");
        let plugin = plugin(&[user]).entry("hooks.py", kind, content);
        assert_eq!(everything(&plugin), [format!("hooks.py:{line}")]);
    }
}

#[test]
fn what_parses_but_does_not_compile_is_refused() {
    for code in [
        "def f(): await g()",
        "return 1",
        "def f(a, a): ...",
        "break",
        "x = 1; from __future__ import annotations",
    ] {
        assert_eq!(tool(code).places(SYNTAX), ["tools/t.py:1"], "{code}");
    }
    let fine = "async def f():\n  for a in b:\n    if [await c for c in a]: break\n  def g(): nonlocal z\n  z = 1";
    assert!(tool(fine).passes(SYNTAX));
}

#[test]
fn a_long_table_hides_no_fault_in_it_or_after_it() {
    let rows = "    'ke,y': [-1.5e-3, b'\\'', None, (), {1, 2}],  # it's (\n".repeat(6_000);
    let table = |middle: &str| tool(&format!("T = {{\n{rows}{middle}\n{rows}}}\nprint(after)"));
    let undefined = |middle| table(middle).places("python/undefined-name");
    assert_eq!(undefined(""), ["tools/t.py:12004"]);
    assert_eq!(undefined("1: b,"), ["tools/t.py:6002", "tools/t.py:12004"]);
    for mistake in ["1: 2 3,", "4,", "5: 06,"] {
        assert_eq!(table(mistake).places(SYNTAX), ["tools/t.py:6002"], "{mistake}");
    }
}

#[test]
fn the_grammar_is_that_of_a0s_python() {
    assert!(tool("type Pair[T] = tuple[T, T]").passes(SYNTAX));
    assert_eq!(tool("t'{x}'").places(SYNTAX), ["tools/t.py:1"]);
    assert_eq!(tool("t'{x}'").release("9.0").places(SYNTAX), ["tools/t.py:1?"]);
}

#[test]
fn a_coding_line_makes_another_encoding_legal() {
    let with = |code: &[u8]| plugin(&[]).file("tools/t.py", code);
    let legal = with(b"#!/bin/python\n# -*- coding: latin-1 -*-\ncaf\xe9 = '\xe9'\nimport absent");
    assert!(legal.passes(SYNTAX));
    assert_eq!(legal.places("python/undeclared-dependency"), ["tools/t.py:4"]);
    for (code, place) in [
        (&b"# coding: latin-1\na = '\xe9' +"[..], "tools/t.py:2"),
        (b"# coding: utf-8\na = '\xe9'", "tools/t.py:2"),
        (b"a = 1\n# coding: latin-1\na = '\xe9'", "tools/t.py:3"),
        (b"# coding: shift_jis\na = '\x95\x5c'", "tools/t.py:2?"),
    ] {
        assert_eq!(with(code).places(SYNTAX), [place]);
    }
}

#[test]
fn requirements_count_in_any_encoding_and_unread_ones_give_no_verdict() {
    const DEPENDENCY: &str = "python/undeclared-dependency";
    let with =
        |kind, content: &[u8]| tool("import a\nimport b").entry("requirements.txt", kind, content);
    assert_eq!(with(Kind::File, b"\xff\xfea\0").places(DEPENDENCY), ["tools/t.py:2"]);
    let latin1 = with(Kind::File, b"a  # caf\xe9");
    assert_eq!(latin1.places(DEPENDENCY), ["requirements.txt:1", "tools/t.py:2"]);
    let checked = with(Kind::Special, b"").check(rule(DEPENDENCY));
    assert_eq!(checked.places, ["requirements.txt:1"]);
    assert!(matches!(checked.outcome, Err(Stop::Other(_))));
}

#[test]
fn names_that_run_in_circles_come_to_an_end() {
    let a = "from .b import *\nfrom .b import B\nclass A(B): ...\nx = y + y\ny = x + x\nsock.bind(('', x))";
    let user = "from usr.plugins.demo.helpers.a import A, absent\nclass Z(A): ...";
    let files = [
        ("helpers/a.py", a),
        ("helpers/b.py", "from .a import *\nfrom .a import A\nclass B(A): ..."),
        ("extensions/python/agent_init/_50_x.py", user),
    ];
    assert_eq!(everything(&plugin(&files)), [""; 0]);
}

const STATEMENTS: &[&str] = &[
    "import helpers.é as a",
    "from helpers import a, files",
    "from .... import a",
    "from . import *",
    "from usr.plugins import demo as a",
    "from usr.plugins.other.hooks import install",
    "from plugins.demo.api import a",
    "from python import helpers",
    "import subprocess as a",
    "a = a + f'{a}//localhost'",
    "a.run([a, '--port', a, 'pip', 'install', '/plugins/é/'])",
    "class a(a, files.a):\n  async def execute(self): a()\n  def process(self): return self.process(), a",
    "def install(a=a): return a.install(install())",
    "from helpers.tool import Tool as a\nclass b(a):\n  def execute(*é): return self.execute()",
    "def a(): return a()['é'] or plugins.get_plugin_config('demo').get(agent.read_prompt('é/'))",
    "try: import a\nexcept: from helpers import a",
    "(",
];
const PATHS: &[&str] = &[
    "hooks.py",
    "__init__.py",
    "api/a.py",
    "helpers/a.py",
    "tools/é.b.py",
    "extensions/python/agent_init/a.py",
];

fn files() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    let code = prop::collection::vec(select(STATEMENTS), 0..5).prop_map(|lines| lines.join("\n"));
    prop::collection::vec((select(PATHS), code), 1..4)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_mix_of_statements_makes_a_rule_panic(files in files()) {
        everything(&files.iter().fold(plugin(&[]), |all, (path, code)| all.file(path, code)));
    }

    #[test]
    fn a_second_fix_changes_nothing(files in files()) {
        let fix = |plugin: &Fixture| -> Vec<_> {
            files.iter().map(|(path, _)| (*path, plugin.fixed(rule("python/wrong-own-name"), path))).collect()
        };
        let of = |files: &[(&str, String)]| files.iter().fold(plugin(&[]), |all, (path, code)| all.file(path, code));
        let once = fix(&of(&files));
        prop_assert_eq!(fix(&of(&once)), once);
    }
}
