use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Verdict::{Doubts, Fires, Quiet};
use super::*;
use crate::rules::webui::syntax::RULE;
use crate::{Document, Outline};

#[test]
fn scripts_must_parse() {
    assert_each(&plugin(), &RULE, SCRIPT, Fires, &["export const store = {;", "let a, a"]);
    assert_each(
        &plugin(),
        &RULE,
        SCRIPT,
        Quiet,
        &["for await (a of b) {}", "with (a) { b = 010 }"],
    );
    assert_each(&plugin(), &RULE, "webui/app.js", Doubts, &["const page = <p/>"]);
    assert_each(
        &plugin(),
        &RULE,
        MAIN,
        Fires,
        &[
            "<script>import { a } from '/js/api.js'</script>",
            "<script>await load()</script>",
            "<script src='/plugins/demo/webui/own.js'></script>",
            "<a onclick='go('>",
        ],
    );
    assert_each(
        &plugin(),
        &RULE,
        MAIN,
        Quiet,
        &[
            "<script type=module>await load()</script><script type=application/json>{,</script>",
            "<script type=module src='/plugins/demo/webui/own.js'></script><a onclick='return false'>",
        ],
    );
}

#[test]
fn expressions_are_compiled_as_alpine_does() {
    assert_each(
        &plugin(),
        &RULE,
        MAIN,
        Fires,
        &[
            "<p x-text='Hello there'>",
            "<p :class=\"{ a: b\">",
            "<p @click.stop='go() // later'>",
            "<p x-init='for (a of b) c()'>",
            "<p x-create='a b'>",
            "<input x-model='config?.port'>",
            "<template x-for='items'></template>",
            "<template x-for='a in b.'></template>",
        ],
    );
    assert_each(
        &plugin(),
        &RULE,
        MAIN,
        Quiet,
        &[
            "<p x-data x-init='' @click.prevent x-cloak x-ref='a b' x-transition:enter='ease out'>",
            "<p x-init='if (a) b(); for (c of d) e()' @click='a = 1; await b();' x-show='a &amp;&amp; b &lt; 1'>",
            "<p x-init='\n const a = 1 // one\n b(a)' x-move-to-end='#a > .b' x-teleport='#a'>",
            "<template x-for='({ a, b }, at) of c.filter(d => d in e)' :key='a'></template>",
            "<input x-model='pair()' x-text='a' x-text='b c'><input x-model.number='a[b].c'>",
            "<p v-for='a in b' @click='var a'>",
        ],
    );
}

#[test]
fn a_message_quotes_nothing_that_the_author_did_not_write() {
    assert_eq!(
        advice(plugin().file(MAIN, "<a @click='go(1'>"), &RULE),
        "this `@click` does not parse, so it never runs: it is not complete; fix its syntax"
    );
}

#[test]
fn what_a0kit_cannot_read_is_one_located_warning() {
    let deep = "[".repeat(100_000);
    assert_each(&plugin(), &RULE, SCRIPT, Doubts, &[&deep]);
    assert_each(&plugin(), &RULE, MAIN, Doubts, &[&format!("<p x-text='{deep}'>")]);
    assert_eq!(plugin().file(MAIN, b"\n\xe9").check(&RULE).places, ["webui/main.html:2"]);
}

#[test]
fn points_are_found_in_markup_and_in_scripts() {
    let page = "<x-extension id=one></x-extension>\
        <script>e.callJsExtensions('two'); html = `<x-extension id=\"three\">${a}`</script>";
    let repo = Fixture::new().file("a.html", page).repo();
    let defines = Outline::of(&Document::read(&repo, "a.html", &[]).unwrap().unwrap()).defines;
    assert_eq!(Vec::from_iter(defines.surfaces), ["one", "three"]);
    assert_eq!(Vec::from_iter(defines.script_points), ["two"]);
}

const MARKUP: &str = "(<script>|</script>|<img src=|<p x-(for|model|html)=|<template |<!--| in |\
    import |'/a\\.js'|\\$store\\.|config\\.|&amp;|&eacute;|[<>'\"`(é\\\\\n\r\0 a]){0,14}";
const ATTRIBUTE: &str = "(\\$store|config|this|window|fetch|openModal|'/api/a'|'http://'|\\.a|\\?\\.b|\
    \\(\\)|\\[c\\]| = | \\+ | &amp;&amp; |\\(|\\)|é){1,7}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..Default::default() })]

    /// `check` itself cuts the text at each place.
    #[test]
    fn every_finding_lies_in_the_text(markup in MARKUP, value in ATTRIBUTE) {
        let text = format!("<p x-html=\"{value}\" x-model=\"{value}\">{markup}");
        let plugin = plugin().file(SETTINGS, text);
        let text = plugin.repo().text(SETTINGS).unwrap_or_default();
        for finding in ALL.iter().flat_map(|rule| plugin.check(rule).findings) {
            let a0kit_sdk::Place::Span(span) = finding.place else { continue };
            prop_assert!(text.get(span).is_some());
        }
    }

    #[test]
    fn a_name_is_marked_where_it_is_written(
        before in "[ é\n]{0,3}",
        quote in "['\"]",
        lead in "(item in )?( |\n|1 \\+ ){0,2}",
    ) {
        let directive = if lead.contains("in") { "for" } else { "text" };
        let text = format!("{before}<p x-{directive}={quote}{lead}nobody.name{quote}>");
        let checked = plugin().file(MAIN, &text).check(&webui::unknown_name::RULE);
        let start = text.find("nobody").unwrap_or_default();
        prop_assert_eq!(&checked.findings[0].place, &a0kit_sdk::Place::Span(start..start + 6));
    }
}
