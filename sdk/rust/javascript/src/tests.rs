use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::ast::Expression;
use crate::{Allocator, Script, SourceType, UNKNOWN_PART};

fn fault(text: &str, kind: SourceType) -> Option<String> {
    let allocator = Allocator::default();
    let fault = Script::parse(&allocator, text, kind).err()?;
    Some(format!("{}: {}", fault.offset, fault.message))
}

/// What `describe` says of the argument of the call of `probe`.
fn probe(text: &str, describe: for<'a> fn(&Script<'a>, &'a Expression<'a>) -> String) -> String {
    let allocator = Allocator::default();
    let script = Script::parse(&allocator, text, SourceType::mjs()).unwrap();
    let call = script.calls().find(|call| call.callee.is_specific_id("probe")).unwrap();
    describe(&script, call.arguments[0].to_expression())
}

fn text_of(code: &str) -> String {
    probe(code, |script, argument| script.text(argument).replace(UNKNOWN_PART, "?"))
}

#[test]
fn what_a_browser_refuses_before_it_runs_is_a_fault() {
    for (text, expected) in [
        ("let a; const a = 1", "13: `a` is declared twice"),
        ("import { a } from 'a'; function a() {}", "32: `a` is declared twice"),
        ("{ let a; { } class a {} }", "19: `a` is declared twice"),
        ("export { a }", "9: `a` is exported and never declared"),
        ("f(1,\n2;", "6: Expected `,` or `)` but found `;`"),
    ] {
        assert_eq!(fault(text, SourceType::mjs()).as_deref(), Some(expected), "{text}");
    }
    for text in
        ["const a;", "return", "let a: number", "function f() { await g() }", "{ import 'a' }"]
    {
        assert!(fault(text, SourceType::mjs()).is_some(), "{text}");
    }
    assert!(fault("import 'a'", SourceType::script()).is_some());
}

#[test]
fn a_name_may_be_declared_again_in_another_scope() {
    for text in [
        "var a; var a; function a() {} function a() {}",
        "let a; { let a } for (let a;;) { let a } for (const a of b) {} switch (a) { case 1: let a }",
        "let a; function f(a) { var a } (function a() { let a }); (class a {}); a => { var a }",
        "let a; try {} catch (a) {} { function a() {} } class B { static { var a } }",
    ] {
        assert_eq!(fault(text, SourceType::script()), None, "{text}");
    }
}

#[test]
fn a_text_has_its_constants_filled_in() {
    assert_eq!(text_of("const a = '/x', b = `${a}/y`; probe((b) + '/' + c)"), "/x/y/?");
    assert_eq!(text_of("let a = 'x'; a += 'y'; probe(a)"), "?");
    assert_eq!(text_of("const a = 'x'; function f(a) { probe(a) }"), "?");
    assert_eq!(text_of("const { a } = 'x'; probe(a)"), "?");
    assert_eq!(text_of("const a = b, b = a; probe(a)"), "?");
    assert!(text_of("const a = a + a; probe(a)").len() < 1000);
}

#[test]
fn a_name_leads_to_its_import() {
    for (code, expected) in [
        ("import { b as a } from 'm'", "m b"),
        ("import a from 'm'", "m default"),
        ("import * as a from 'm'", "m *"),
        ("const { b: a } = await import('m')", "m b"),
        ("const a = await import('m')", "m *"),
        ("const { b: { a } } = await import('m')", ""),
    ] {
        let found = probe(&format!("{code}; probe(a)"), |script, argument| {
            let imported = script.imported(argument.get_identifier_reference().unwrap());
            imported.map_or(String::new(), |it| it.url + " " + it.name.as_deref().unwrap_or("*"))
        });
        assert_eq!(found, expected, "{code}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_fault_lies_in_the_text(text in "(let |export |a|é|=>|\\$\\{|[(){}`'=;,/\n]){0,12}") {
        let allocator = Allocator::default();
        if let Err(fault) = Script::parse(&allocator, &text, SourceType::unambiguous()) {
            prop_assert!(text.is_char_boundary(fault.offset));
        }
    }

    #[test]
    fn a_text_is_the_same_however_it_is_put_together(pieces in prop::array::uniform3("[a-z/é]{0,4}")) {
        let [a, b, c] = &pieces;
        let code = format!("const b = \"{b}\"; probe('{a}' + `${{b}}{c}`)");
        prop_assert_eq!(text_of(&code), pieces.concat());
    }
}
