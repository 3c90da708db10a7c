use a0kit_sdk::testing::{Checked, Fixture, assert_catalogue_on};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Outline, UNRESOLVED_IMPORT};

fn plugin() -> Fixture {
    let files = [("plugin.yaml", "name: demo"), ("webui/own.js", ""), ("logo.png", "")];
    Fixture::new().facts(include_str!("../../facts.tsv")).release("2.6").files(&files)
}

fn check(path: &str, text: impl AsRef<[u8]>) -> Checked {
    plugin().file(path, text).check(&UNRESOLVED_IMPORT)
}

#[test]
fn the_rule_has_a_manual_a_case_that_fires_and_a_near_miss() {
    assert_catalogue_on(&plugin(), &[UNRESOLVED_IMPORT]);
}

#[test]
fn scripts_are_checked_in_every_form_of_import() {
    for code in [
        "import '/js/absent.js'",
        "export * from './absent.js'",
        "export { a } from '/usr/plugins/demo/webui/absent.js'",
        "async function f() { try { await import(`/js/absent.js`) } catch {} }",
        "window.openModal('/plugins/_memory/webui/absent.html')",
    ] {
        assert_eq!(check("webui/a.js", format!("\n{code}")).places, ["webui/a.js:2"], "{code}");
    }
}

#[test]
fn a_file_that_the_build_will_make_is_not_missing() {
    let plugin = plugin().file("webui/a.js", "import './out/app.js'");
    let check =
        |unbuilt| plugin.clone().setting("a0kit:unbuilt", unbuilt).check(&UNRESOLVED_IMPORT);
    assert!(check("[\"webui/out\"]").passed());
    assert_eq!(check("[\"webui/other\"]").places, ["webui/a.js:1"]);
}

#[test]
fn what_resolves_or_cannot_be_judged_passes() {
    for code in [
        "import './own.js?v=2'",
        "import '/plugins/demo/webui/own.js'",
        "import '../../../../../js/api.js'",
        "import '/plugins/mail/webui/store.js'",
        "import 'https://example.org/a.js'; import 'bare'; import(`/js/${name}.js`)",
        "// import '/js/absent.js'\nconst text = \"import '/js/absent.js'\"",
        "openModal('settings/settings.html')",
    ] {
        assert!(check("webui/a.js", code).passed(), "{code}");
    }
    assert!(check("webui/vendor/lib.js", "import './chunk.js'").passed());
}

#[test]
fn pages_are_checked_as_a0_splices_them_into_its_own() {
    for html in [
        "<SCRIPT type=module>import { a } from './own.js'</SCRIPT>",
        "<script src='own.js'></script>",
        "<link rel=stylesheet href='/css/absent.css'>",
        "<img src='/plugins/demo/logo.png'>",
        "<x-component path='absent.html'></x-component>",
    ] {
        assert_eq!(
            check("webui/a.html", format!("<p>é &amp;\n{html}")).places,
            ["webui/a.html:2"],
            "{html}"
        );
    }
    for html in [
        "<!doctype html><script src='own.js'></script>",
        "<!-- <script src='/absent.js'></script> --><img :src='a.b'><img src='/api/image_get?p=a.png'>",
        "<script type='text/template'><img src='/absent.png'></script>",
        "<script type=module>import { a } from '../js/api.js'; if (a < 1) b('</p>')</script>",
    ] {
        assert!(check("webui/a.html", html).passed(), "{html}");
    }
}

#[test]
fn a_later_releases_file_bounds_the_range() {
    let plugin = plugin().release("1.7").file("webui/a.js", "import '/js/surfaces.js'");
    let checked = plugin.check(&UNRESOLVED_IMPORT);
    assert_eq!(checked.places, ["webui/a.js:1"]);
    assert_eq!(checked.needs[0].releases[0], "1.14");
}

#[test]
fn a_broken_file_is_one_located_finding() {
    let deep = format!("\n{}", "[".repeat(100_000));
    for text in [&b"\nlet = = 1"[..], b"\n'\xe9'", deep.as_bytes()] {
        assert_eq!(check("webui/a.js", text).places, ["webui/a.js:2"]);
    }
    assert_eq!(
        check("webui/a.html", format!("<p>\n<script>{deep}</script>")).places,
        ["webui/a.html:3"]
    );
}

#[test]
fn points_are_found_in_markup_and_in_scripts() {
    let page = "<x-extension id=one></x-extension>\
        <script>e.callJsExtensions('two'); html = `<x-extension id=\"three\">${a}`</script>";
    let repo = Fixture::new().file("a.html", page).repo();
    let outline = Outline::read(&repo, "a.html", |_| true).unwrap().unwrap();
    assert_eq!(outline.surfaces, ["one", "three"]);
    assert_eq!(outline.script_points, ["two"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_place_lies_in_the_text(
        text in "(<script>|</script>|<img src=|<!--|import |'/a\\.js'|&amp;|[<>'\"`é\\\\\n\r\0 ]){0,14}"
    ) {
        let repo = Fixture::new().file("a.html", &text).repo();
        let text = repo.text("a.html").unwrap_or_default();
        for reference in Outline::read(&repo, "a.html", |_| true).unwrap().unwrap().references {
            prop_assert!(text.get(reference.span).is_some());
        }
    }
}
