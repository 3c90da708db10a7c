//! The Python and JavaScript SDKs.

use super::*;

const A0: &str = r#"
config: { tone: dry }
a0:
  default_config: { deep: { a: 1, b: 2 } }
  files: { /etc/motd: welcome }
  exec: { id -u: { exit_code: 3, stdout: "0" } }
  http: { POST /api/ping: { body: { pong: [1] } }, GET /page: { status: 500, body: oops } }
"#;

#[test]
fn a_python_hook_reaches_a0_and_its_asserts_say_expected_and_found() {
    let source = "\u{feff}import html.parser, xml.dom.minidom\r
from a0kit import Skip\r
from a0kit.hook import hook\r
from lib.words import pong

@hook
def reaches(a0):
    assert a0.http.post('/api/ping').json() == {pong(): [1]}
    assert (a0.container.run('id', '-u').exit_code, a0.container.read('/etc/motd')) == (3, b'welcome')
    a0.plugin.save_config({'deep': {'b': 5}})
    assert a0.plugin.config() == {'deep': {'a': 1, 'b': 5}}
    with a0.plugin.disabled():
        assert not a0.plugin.is_enabled()
    assert a0.plugin.is_enabled() and a0.stage == 'verify-installed'

@hook
def compares(a0):
    assert a0.case_config['tone'] == 'warm'

@hook
def contains(a0):
    assert 'x' in ['a'], 'the list'

@hook
def parses(a0):
    a0.http.get('/page').json()

@hook
def raises(a0):
    pong({})

@hook
def exits(a0):
    raise SystemExit(0)

@hook
def skips(a0):
    raise Skip('not today')
";
    let expected = r#"
skipped: [hook/skips]
findings:
  - { message: "`a0.case_config['tone'] == 'warm'`: expected 'warm', found 'dry'", path: hook.py, line: 18 }
  - { message: "the list: expected something with 'x', found ['a']" }
  - { message: "expected JSON, found the status 500 with 'oops'", line: 26 }
  - { message: "KeyError: 'word'", path: lib/words.py, line: 2, help: "line 30, in raises\n    pong({})" }
  - { message: "SystemExit: 0" }
"#;
    Sandbox::project("hook.py", source, &format!("{A0}{expected}"))
        .with("lib/words.py", "def pong(words={'word': 'pong'}):\n    return words['word']\n")
        .a0kit("component test")
        .exits(0);
}

#[test]
fn a_typescript_hook_reaches_a0_and_its_expectations_say_expected_and_found() {
    let source = "\u{feff}import { Skip } from 'a0kit';\r
import { type A0, expect, hook } from 'a0kit/hook';\r
import { pong } from './lib/words.js';

hook('reaches', async ({ http, container, plugin }: A0) => {
  expect((await http.post('/api/ping')).json()).toEqual({ [pong()]: [1] });
  expect(container.run(['id', '-u']).exitCode).toBe(3);
  expect(container.read('/etc/motd')?.length).toBe(7);
  plugin.saveConfig({ deep: { b: 5 } });
  expect(plugin.config()).toEqual({ deep: { a: 1, b: 5 } });
  plugin.setEnabled(false);
  expect(plugin.isEnabled()).not.toBeTruthy();
});
hook('compares', async (a0) => expect(await a0.caseConfig.tone, 'the tone').toBe('warm'));
hook('tells sets apart', () => expect(new Set([1])).toEqual(new Set([2])));
hook('parses', (a0) => void a0.http.get('/page').json());
hook('throws', () => void pong(null));
hook('fetches', async () => void (await fetch('/')));
hook('skips', () => { throw new Skip('not today'); });
export default function plain() { expect(['a']).toContain('x'); }
";
    let expected = r#"
skipped: [hook/skips]
findings:
  - { message: 'the tone: expected "warm", found "dry"', path: hook.ts, line: 14 }
  - { message: "expected [2], found [1]" }
  - { message: 'expected JSON, found the status 500 with "oops"', line: 16 }
  - { message: TypeError, path: lib/words.js, line: 2, help: "(hook.ts:17)" }
  - { message: a guest has no network }
  - { rule: hook/plain, message: 'expected something with "x", found ["a"]' }
"#;
    Sandbox::project("hook.ts", source, &format!("{A0}{expected}"))
        .with(
            "lib/words.js",
            "export function pong(words = { word: 'pong' }) {\n  return words.word;\n}\n",
        )
        .a0kit("component test")
        .exits(0);
}

#[test]
fn a_check_that_is_written_amiss_still_fails_when_it_is_false() {
    let python = "from a0kit.hook import hook
@hook
def holds(a0):
    assert (1 == 1, 'one')
    return a0.plugin.is_enabled()
@hook
def in_brackets(a0):
    assert (1 == 2, 'one')
@hook
def returns(a0):
    return not a0.plugin.is_enabled()
";
    let expected = "findings:
  - { message: 'one: expected 2, found 1', line: 8 }
  - { message: '`returns` returned False' }
";
    Sandbox::project("hook.py", python, expected).a0kit("component test").exits(0);
    let js = "import { expect, hook } from 'a0kit/hook';
hook('holds', (a0) => a0.plugin.isEnabled());
hook('absent', () => expect(undefined).not.toContain('secret'));
hook('bytes', (a0) => expect(a0.container.read('/etc/motd')).not.toContain('welcome'));
hook('method', (a0) => expect(a0.http.get('/page').text).not.toMatch(/oops/));
hook('returns', async (a0) => !a0.plugin.isEnabled());
";
    let expected = "findings:
  - { message: 'expected a string, found a value of the type Uint8Array' }
  - { message: 'expected a string, found a value of the type Function' }
  - { message: '`returns` returned false' }
";
    Sandbox::project("hook.js", js, &format!("{A0}{expected}")).a0kit("component test").exits(0);
}

#[test]
fn a_rule_that_throws_gives_no_verdict_and_shows_its_own_traceback() {
    let python = "from a0kit import rule\n\n@rule('a/b')\ndef b(repo):\n    repo.options['x']\n";
    Sandbox::project("policy.py", python, "")
        .a0kit("component test")
        .exits(1)
        .says("a/b gave no verdict: Traceback")
        .says("File \"policy.py\", line 5, in b");
    let js = "import { rule } from 'a0kit';\nrule({ id: 'a/b', summary: '' }, function b() {\n  null.x;\n});\n";
    Sandbox::project("policy.js", js, "")
        .a0kit("component test")
        .exits(1)
        .says("a/b gave no verdict: TypeError")
        .says("at b (policy.js:3)");
}

#[test]
fn a_script_that_does_not_load_says_where() {
    let faults = [
        ("hook.py", "x = 1\ndef broken(:\n", "File \"hook.py\", line 2"),
        ("hook.py", "import requests\n", "No module named 'requests'"),
        (
            "hook.py",
            "from a0kit.hook import hook\n@hook\nasync def a(a0): ...\n",
            "without `async`",
        ),
        ("hook.py", "x = 1\n", "has no rule or hook"),
        ("hook.js", "let x;\nfunction (\n", "hook.js: Unexpected token"),
        ("hook.js", "import fs from 'node:fs';\n", "cannot import `node:fs`"),
        ("hook.js", "import '../outside.js';\n", "has no `../outside.js`"),
    ];
    for (file, source, fault) in faults {
        Sandbox::project(file, source, "").a0kit("component test").exits(2).says(fault);
    }
}

#[test]
fn a_run_takes_scripts_as_they_are_saved_and_needs_no_host_code_for_them() {
    let hook = |word: &str| {
        format!(
            "from a0kit.hook import hook\n@hook\ndef a(a0):\n    assert a0.plugin.name == '{word}'\n"
        )
    };
    let sandbox = Sandbox::plugin().with(&format!("{HOOK}.py"), hook("demo")).with(
        "tests/e2e/hooks/verify-uninstalled.js",
        "export default (a0) => a0.http.get('/');\n",
    );
    let output = sandbox.run("--no-check --only hook --no-host-code").exits(0);
    assert_eq!(output.rules_that("pass"), ["hook/verify-installed", "hook/verify-uninstalled"]);

    sandbox.write(&format!("{HOOK}.py"), hook("other"));
    let output = sandbox.run("--no-check --only hook").exits(1);
    assert!(!output.stderr.contains("building"), "{}", output.stderr);
    let finding = &output.result("hook/verify-installed")["findings"][0];
    assert_eq!((&finding["path"], &finding["line"]), (&format!("{HOOK}.py").into(), &4.into()));
}

#[test]
fn the_helper_of_an_executable_hook_stays_on_the_host() {
    let sandbox = Sandbox::plugin()
        .with(HOOK, format!("python3 {HOOK}.py\n"))
        .with(&format!("{HOOK}.py"), "open('ran', 'w').write('on the host')\n");
    sandbox.run("--no-check --only hook").exits(0);
    assert_eq!(sandbox.read("ran"), "on the host");
}
