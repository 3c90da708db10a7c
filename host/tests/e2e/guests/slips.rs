//! Hooks and steps that are written so that they could never fail, and their sound twins.

use super::*;

const A0: &str = r#"
a0:
  exec:
    broken: { exit_code: 2, stderr: no such file }
    silent: { exit_code: 1 }
    fine: {}
  http: { GET /page: { status: 500 } }
"#;

/// A project whose hooks must make exactly these findings on the mock above.
fn project(file: &str, source: &str, findings: &str) -> Sandbox {
    Sandbox::project(file, source, &format!("{A0}findings: [{findings}]\n"))
}

#[test]
fn each_slip_fails_a_python_hook_and_no_sound_twin_does() {
    let findings = r#"
  { message: "`broken` exited with 2, and nothing read its `exit_code`:\nno such file", line: 16, help: may_fail },
  { rule: hook/only-prints, message: "`silent` exited with 1" },
  { rule: hook/reads-the-wrong-stream, message: "`broken` exited with 2" },
  { message: "`is_a_generator` returned code that never runs", line: 26 },
  { message: "the code of `each_page(a0)` never runs", line: 33 },
  { message: "coroutine 'awaits' was never awaited" },
  { rule: hook/asserts-a-generator, message: found a generator },
  { rule: hook/asserts-a-method, message: found a method },
  { rule: hook/asserts-a-response, message: status=500 },
  { rule: hook/forgets-assert, message: "expected 200, found 500" },
  { message: "expect_visible` is never called" },
  { message: "`inner` is declared inside a test" },
  { message: "`test_answers` never runs", path: hook.py, line: 64, help: "put `@hook` above it" },
  { message: "`answers` never runs" },
  { message: "`test_main` never runs" },
  { message: "`main` never runs" },
  { message: "`test_imported` never runs", path: shared.py }"#;
    for (source, findings) in
        [(include_str!("slips/faulty.py.txt"), findings), (include_str!("slips/sound.py.txt"), "")]
    {
        project("hook.py", source, findings)
            .with("shared.py", "def test_imported(a0):\n    assert a0.plugin\n")
            .a0kit("component test")
            .exits(0);
    }
}

#[test]
fn each_slip_fails_a_javascript_hook_and_no_sound_twin_does() {
    let findings = r#"
  { message: "for each: expected 200, found 500", path: hook.js, line: 9 },
  { message: "unawaited: expected 200, found 500", line: 4 },
  { rule: hook/maps, message: TypeError },
  { message: "chained: expected 2, found 1" },
  { message: "Error: rejected" },
  { message: "timer: expected 2, found 1" },
  { message: in a method },
  { rule: hook/hangs, message: it never finished },
  { message: "`is a generator` gave a generator" },
  { message: this call gives a generator, line: 20 },
  { message: found a promise },
  { message: of the type Locator },
  { message: "this `expect` checks nothing", line: 23 },
  { message: this function is never called, line: 24 },
  { message: this comparison is false, line: 25 },
  { message: on the console },
  { message: "`silent` exited with 1, and nothing read its `exitCode`", line: 27, help: mayFail },
  { rule: hook/reads-the-wrong-stream, message: no such file },
  { message: "`hook/inner` is declared too late" },
  { message: "`testAnswers` never runs", line: 31 },
  { message: "`answers` never runs", line: 32 }"#;
    for (source, findings) in
        [(include_str!("slips/faulty.js.txt"), findings), (include_str!("slips/sound.js.txt"), "")]
    {
        project("hook.js", source, findings)
            .with("shared.js", "export const testShared = async (a0) => {};\n")
            .a0kit("component test")
            .exits(0);
    }
}

#[test]
fn a_rust_hook_fails_by_an_unread_program_and_is_refused_for_a_dropped_check() {
    // It starts without an SDK, as a fresh clone does, so the build has to write one.
    let sandbox = Sandbox::empty()
        .with_copy("examples/hooks/rust/Cargo.toml", "Cargo.toml")
        .with_copy("policies/Cargo.lock", "Cargo.lock")
        .with(
            "cases/only/case.yml",
            format!("{A0}findings: [{{ message: '`silent` exited with 1' }}]"),
        );
    let test = |more: &str, last_line: &str| {
        let source = format!(
            "use a0kit_sdk::live::{{self, exec::Command, expect}};\n{more}\n\
             fn verify() -> live::Result {{\n\
             expect(Command::new(&[\"broken\"]).run()?.exit_code == Some(2), \"2\")?;\n\
             Command::new(&[\"broken\"]).run_may_fail()?;\n\
             {last_line}\nOk(())\n}}\na0kit_sdk::export_hook!(verify);\n"
        );
        sandbox.write("src/lib.rs", source);
        sandbox.a0kit("component test")
    };
    test("fn unused_helper() -> u8 { 0 }", "Command::new(&[\"silent\"]).run()?;").exits(0);
    test("", "expect(false, \"true\");")
        .exits(2)
        .says("its failure would be lost, at src/lib.rs:6");
    test("fn answers() -> live::Result { Ok(()) }", "")
        .exits(2)
        .says("never runs, at src/lib.rs:2");
}

#[test]
fn a_go_hook_fails_by_a_result_that_it_never_reads() {
    let findings = "{ message: 'at hook.go:15: the program exited with 1' }";
    project("hook.go", include_str!("slips/hook.go.txt"), findings)
        .with_copy("examples/hooks/go/go.mod", "go.mod")
        .a0kit("component test")
        .exits(0);
}

#[test]
fn a_c_hook_is_refused_for_a_program_whose_output_it_never_reads() {
    let example = std::fs::read_to_string(checkout("examples/hooks/c/hook.c")).unwrap();
    let build = |afterwards: &str| {
        let helper = format!(
            "int run(a0kit_hook_exec_command_t *command) {{
                a0kit_hook_exec_output_t out; a0kit_hook_exec_call_error_t error;
                if (!a0kit_hook_exec_run(command, &out, &error)) return 1;
                {afterwards}\n}}\n"
        );
        project("hook.c", &(example.clone() + &helper), "").a0kit("component build")
    };
    build("a0kit_hook_exec_output_free(&out); return 0; // out")
        .exits(2)
        .says("nothing reads `out`");
    build("return out.exit_code.val;").exits(0);
}

#[test]
fn a_step_fails_by_the_same_slips_and_a_later_step_may_read_its_program() {
    let python = r#"from a0kit.steps import a0, step
@step("Python is false")
def is_false(page): return False
@step("Python runs {word}")
def runs(page, program):
    global output
    output = a0.container.run(program)
@step("Python reads it")
def reads(page): return output.exit_code == 1
"#;
    let js = r#"import { a0, expect, step } from "a0kit/steps";
let output;
step("JS is false", async () => false);
step("JS does not wait", () => [1].forEach(async (n) => expect(n).toBe(2)));
step("JS runs {word}", (page, program) => { output = a0.container.run([program]); });
step("JS reads it", () => output.exitCode === 1);
"#;
    let scenarios = [
        "Python is false",
        "Python runs false\nAnd JS runs true",
        "JS is false",
        "JS does not wait\nAnd JS runs true",
        "Python runs false\nAnd JS runs false\nAnd Python reads it\nAnd JS reads it",
    ];
    let scenarios =
        scenarios.iter().zip(1..).map(|(steps, n)| format!("Scenario: {n}\nThen {steps}\n"));
    let output = Sandbox::plugin()
        .with("tests/e2e/steps/steps.py", python)
        .with("tests/e2e/steps/steps.js", js)
        .with(
            "tests/e2e/features/a.feature",
            format!("Feature: A\n{}", String::from_iter(scenarios)),
        )
        .run("--no-check --offline --only behaviour/scenario")
        .exits(1);
    let found = verdict(&output.json()["plugins"][0], "behaviour/scenario");
    let expected = [
        "fail",
        "`is_false` returned False (tests/e2e/steps/steps.py:2)",
        "`false` exited with 1, and nothing read its `exit_code` (tests/e2e/steps/steps.py:7)",
        "`JS is false` returned false",
        "expected 2, found 1 (tests/e2e/steps/steps.js:4)",
    ];
    let fits = found.iter().zip(expected).all(|(message, part)| message.contains(part));
    assert!(fits && found.len() == expected.len(), "{found:#?}");
}
