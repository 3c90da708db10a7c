//! `a0kit component test`: a case passes only for the right reason.

use super::*;

fn policy() -> Sandbox {
    Sandbox::empty().with_copy("examples/policies/c", ".")
}

#[test]
fn each_difference_from_the_expected_findings_is_shown() {
    let sandbox = policy()
        .with("cases/finished/case.yml", "skipped: [house/todo]\n")
        .with("cases/no-readme/case.yml", "findings: []\n")
        .with("cases/nothing-runs/case.yml", "only: [other]\n")
        .with(
            "cases/unfinished/case.yml",
            "\u{feff}findings:\r\n  - { path: README.md, line: 2 }\r\n",
        );
    let shown = "\
FAIL cases/finished
     house/todo was not skipped
FAIL cases/no-readme
     house/todo was skipped: `README.md` cannot be read
FAIL cases/nothing-runs
     no rule runs in this case
FAIL cases/unfinished
     missing: README.md:2
     unexpected: house/todo: README.md:3:9: unfinished text
     finish it, or drop it
0 passed, 4 failed
";
    assert_eq!(sandbox.a0kit("component test").exits(1).stdout, shown);
}

#[test]
fn a_wrong_case_file_is_an_error_at_its_place() {
    let faults = [
        ("findings:\n  - mesage: x\n", "case.yml:2:5"),
        ("findings: 3\n", "case.yml:1:11"),
        ("stage: verify\n", "`verify` is not a stage"),
        ("format: 2\n", "upgrade a0kit"),
    ];
    for (case, fault) in faults {
        Sandbox::project("policy.c", "", case).a0kit("component test").exits(2).says(fault);
    }
    let sandbox = Sandbox::empty().with("policy.c", "").with("cases/bare/repo/README.md", "");
    sandbox.a0kit("component test").exits(2).says("cannot read `cases/bare/case.yml`");
}

#[test]
fn a_project_without_cases_does_not_pass() {
    let sandbox = policy();
    sandbox.sh("rm -r cases");
    sandbox.a0kit("component test").exits(2).says("has no test case");
}

#[test]
fn a_rules_own_examples_are_cases_and_its_options_come_from_the_case() {
    let source = "\
from a0kit import rule

@rule('a/b', bad={'x': ''}, good={'y': ''})
def b(repo):
    for path in repo.glob(repo.options.get('pattern', 'y')):
        repo.report('found', path=path)
";
    let case = "options: { a/b: { pattern: '**/*.md' } }\nfindings: [{ path: docs/z.md }]\n";
    Sandbox::project("policy.py", source, case)
        .with("cases/only/repo/docs/z.md", "")
        .a0kit("component test")
        .exits(1)
        .says("pass cases/only")
        .says("FAIL the bad example of a/b\n     the rule does not fire")
        .says("FAIL the good example of a/b\n     unexpected: a/b: y: found");
}

#[test]
fn a_call_that_the_case_does_not_answer_fails_it_even_if_the_hook_hides_that() {
    let source = "export default function a(a0) { try { a0.http.get('/x'); } catch {} }\n";
    let output = Sandbox::project("hook.js", source, "").a0kit("component test").exits(1);
    output.says("the case lists no answer to `GET /x` under `a0.http`");
}
