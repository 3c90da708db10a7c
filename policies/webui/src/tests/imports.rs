use super::Verdict::{Doubts, Fires, Quiet};
use super::*;
use crate::rules::webui::unresolved_import::RULE;

#[test]
fn scripts_are_checked_in_every_form_of_import() {
    assert_each(
        &plugin(),
        &RULE,
        SCRIPT,
        Fires,
        &[
            "import '/js/absent.js'",
            "export * from './absent.js'",
            "export { a } from '/usr/plugins/demo/webui/absent.js'",
            "const folder = '/js'; await import(`${folder}/absent.js`)",
            "window.openModal('/plugins/_memory/webui/absent.html')",
            "import { openModal as show } from '/js/modals.js'; show('/plugins/demo/main.html')",
        ],
    );
    assert_each(
        &plugin(),
        &RULE,
        SCRIPT,
        Doubts,
        &[
            "try { await import('/js/absent.js') } catch {}",
            "try { await import('/js/api.js') } catch { await import('/js/absent.js') }",
            "import('/js/absent.js').then(use).catch(ignore)",
        ],
    );
    assert_each(&plugin(), &RULE, "webui/unused.js", Doubts, &["import '/js/absent.js'"]);
}

#[test]
fn what_resolves_or_cannot_be_judged_passes() {
    assert_each(
        &plugin(),
        &RULE,
        "webui/a.js",
        Quiet,
        &[
            "import './own.js?v=2'",
            "import '/plugins/demo/webui/own.js'",
            "import '../../../../../js/api.js'",
            "import '/plugins/mail/webui/store.js'",
            "import 'https://example.org/a.js'; import 'bare'; import(`/js/${name}.js`)",
            "// import '/js/absent.js'\nconst text = \"import '/js/absent.js'\"",
            "openModal('settings/settings.html')",
            "this.openModal('editor.html'); function openModal(page) {} openModal('editor.html')",
        ],
    );
    assert_each(&plugin(), &RULE, "webui/vendor/lib.js", Quiet, &["import './chunk.js'"]);
}

#[test]
fn imported_names_must_be_exported() {
    let plugin = plugin().file("webui/all.js", "export * from '/js/api.js'");
    assert_each(
        &plugin,
        &RULE,
        SCRIPT,
        Fires,
        &[
            "import { callApi } from '/js/api.js'",
            "import api from '/js/api.js'",
            "export { store } from '/plugins/demo/webui/own.js'",
            "import * as api from '/js/api.js'; api.post()",
            "const { post } = await import('/js/api.js'); post()",
        ],
    );
    assert_each(
        &plugin,
        &RULE,
        SCRIPT,
        Quiet,
        &[
            "import { own as mine } from '/plugins/demo/webui/own.js'",
            "import { anything } from '/plugins/demo/webui/all.js'",
            "import { marked } from '/vendor/marked/marked.esm.js'",
            "import * as api from '/js/api.js'; api.callJsonApi(); api.post?.(); api[name]()",
            "import * as api from '/js/api.js'; if (api.post) api.post()",
        ],
    );
}

#[test]
fn a_name_that_no_release_has_may_be_new_unless_it_is_a_typo() {
    assert_each(
        &unnamed(),
        &RULE,
        SCRIPT,
        Doubts,
        &["import '/js/telemetry.js'", "import { stream } from '/js/api.js'"],
    );
    assert_each(
        &unnamed(),
        &RULE,
        SCRIPT,
        Fires,
        &[
            "import '/js/alpine-store.js'",
            "import { callJSONApi } from '/js/api.js'",
            "import '/webui/own.js'",
        ],
    );
}

#[test]
fn a_file_that_is_made_later_is_not_missing() {
    let import = ["import '/plugins/demo/webui/out/app.js'"];
    let unbuilt = |outputs| plugin().setting("a0kit:unbuilt", outputs);
    assert_each(&unbuilt("[\"webui/out\"]"), &RULE, SCRIPT, Quiet, &import);
    assert_each(&unbuilt("[\"webui/other\"]"), &RULE, SCRIPT, Fires, &import);
    let downloads = plugin().file("hooks.py", "fetch(HERE / 'webui/out/app.js')");
    assert_each(&downloads, &RULE, SCRIPT, Doubts, &import);
}

#[test]
fn pages_are_checked_as_a0_splices_them_into_its_own() {
    assert_each(
        &plugin(),
        &RULE,
        MAIN,
        Fires,
        &[
            "<p>é &amp;<SCRIPT type=module>import { own } from './own.js'</SCRIPT>",
            "<script src='own.js'></script>",
            "<link rel=stylesheet href='/css/absent.css'>",
            "<x-component path='absent.html'></x-component>",
            "<a @click=\"openModal('/plugins/demo/webui/absent.html')\">",
            "<a onclick=\"openModal('/plugins/demo/webui/absent.html')\">",
        ],
    );
    assert_each(&plugin(), &RULE, MAIN, Doubts, &["<img src='/plugins/demo/logo.png'>"]);
    assert_each(
        &plugin(),
        &RULE,
        MAIN,
        Quiet,
        &[
            "<!doctype html><script src='own.js'></script>",
            "<!-- <script src='/absent.js'></script> --><img :src='a.b'><img src='/api/image_get?p=a.png'>",
            "<script type='text/template'><img src='/absent.png'></script>",
            "<script type=module>import { fetchApi } from '../js/api.js'; if (a < 1) b('</p>')</script>",
            "<p x-data='{ openModal(page) {} }' @click=\"openModal('edit.html')\">",
        ],
    );
    let framed = plugin().file(MAIN, "<iframe src='/plugins/demo/webui/view.html'></iframe>");
    assert_each(
        &framed,
        &RULE,
        "webui/view.html",
        Quiet,
        &["<script src='own.js'></script>", "<script src='js/api.js'></script>"],
    );
}

#[test]
fn an_extension_needs_a_default_export() {
    let places = |code| plugin().file(SCRIPT, code).check(&RULE).places;
    assert_eq!(places("export function start() { run() }"), [format!("{SCRIPT}:1")]);
    assert_eq!(places("export default function start() { run() }"), [""; 0]);
    assert_eq!(places("function start() {} start()"), [""; 0]);
}

#[test]
fn a_later_releases_file_bounds_the_range() {
    let checked = plugin().release("1.7").file(SCRIPT, "import '/js/surfaces.js'").check(&RULE);
    assert_eq!(checked.places, [format!("{SCRIPT}:1")]);
    assert_eq!(checked.needs[0].releases[0], "1.14");
}
