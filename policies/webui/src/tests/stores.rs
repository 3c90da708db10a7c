use super::Verdict::{Doubts, Fires, Quiet};
use super::*;
use crate::rules::webui::{unknown_member, unknown_store};

const STORE: &str = "const model = { items: [], load() { this.loaded = true } };\n\
    export const store = createStore('notes', model)";
const IMPORT: &str = "<script type=module src='/plugins/demo/webui/store.js'></script>";
const BUTTON: &str = "extensions/webui/sidebar-end/a.html";

fn with_store() -> Fixture {
    plugin().file("webui/store.js", STORE)
}

fn imported() -> Fixture {
    with_store().file(BUTTON, format!("{IMPORT}<p x-text='$store.notes.items'>"))
}

#[test]
fn a_store_must_exist() {
    let rule = &unknown_store::RULE;
    assert_each(
        &imported(),
        rule,
        MAIN,
        Fires,
        &[
            "<p x-text='$store.mail.count' :title='$store.mail.name'>",
            "<p x-text='$store.note?.items'>",
            "<template x-if='$store.mail'><p x-text='$store.mail?.count'></template>",
            "<script>window.Alpine.store('notification').toast()</script>",
        ],
    );
    assert_each(
        &imported(),
        rule,
        MAIN,
        Doubts,
        &["<p x-text='$store.mail && $store.mail.count'>"],
    );
    assert_each(
        &imported(),
        rule,
        MAIN,
        Quiet,
        &[
            "<p x-text='$store.chats.selected + $store.notes.items + $store[name].a'>",
            "<p x-text='$store.mail?.count' x-show='$store.calendar'>",
            "<script>Alpine.store('mail', {})</script><p x-text='$store.mail.count'>",
            "<script>names.forEach(it => Alpine.store(it, {}))</script><p x-text='$store.mail.count'>",
        ],
    );
    let page = ["<p x-text='$store.mail.count'>"];
    assert_each(&unnamed(), rule, MAIN, Doubts, &page);
    assert_each(&plugin().setting("depends_on", "[\"mail\"]"), rule, MAIN, Doubts, &page);
    assert_each(&plugin().file("webui/a.min.js", "c('mail',{})"), rule, MAIN, Quiet, &page);
}

#[test]
fn the_retired_store_of_the_settings_page_is_an_error_on_any_a0() {
    let page = "<input x-model='$store.pluginSettings.settings.port'>";
    assert_each(&unnamed(), &unknown_store::RULE, SETTINGS, Fires, &[page]);
    assert!(
        advice(unnamed().file(SETTINGS, page), &unknown_store::RULE).ends_with("`config.<key>`")
    );
}

#[test]
fn a_store_must_be_imported_by_the_time_that_it_is_used() {
    let (rule, page) = (&unknown_store::RULE, "<p x-text='$store.notes.items'>");
    let commented = format!("<!-- {IMPORT} -->{page}");
    assert_each(&with_store(), rule, MAIN, Fires, &[page, &commented]);
    assert_each(
        &with_store(),
        rule,
        MAIN,
        Quiet,
        &[&format!("{IMPORT}{page}"), &format!("<p x-init=\"import(base + name)\">{page}")],
    );
    let by_main = with_store().file(MAIN, IMPORT);
    assert_each(&by_main, rule, SETTINGS, Fires, &[page]);
    assert_each(
        &by_main,
        rule,
        BUTTON,
        Fires,
        &[
            "<template x-if='$store.notes'><a @click=\"openModal('/plugins/demo/webui/main.html')\"></template>",
        ],
    );
    assert_each(&by_main, rule, BUTTON, Quiet, &["<p x-text='$store.notes?.items'>"]);
    let opener = format!("{IMPORT}<a @click=\"openModal('/plugins/demo/webui/edit.html')\">");
    assert_each(&with_store().file(MAIN, opener), rule, "webui/edit.html", Quiet, &[page]);
}

#[test]
fn a_member_must_be_in_its_store() {
    let rule = &unknown_member::RULE;
    assert_each(
        &imported(),
        rule,
        MAIN,
        Fires,
        &[
            "<p x-init='$store.notes.refresh()' @click='$store.notes.refresh()'>",
            "<p x-show='$store.notes.rows.length'>",
            "<template x-for='a in $store.notes.rows'></template>",
            "<p x-show='$store.notes.item'>",
            "<input x-model='$store.notes.itemz'>",
            "<script type=module>import { store as a } from '/plugins/demo/webui/store.js'; a.refresh()</script>",
            "<script>Alpine.store('b', { a() { return () => this.c() } })</script>",
            "<script>const a = Alpine.store('notes'); a.refresh()</script>",
            "<p @click='$store.chats.vanish()'>",
        ],
    );
    assert_each(
        &imported(),
        rule,
        MAIN,
        Doubts,
        &[
            "<p @click='$store.notes.refresh?.()'>",
            "<p :disabled='$store.notes.busy'>",
            "<script>Alpine.store('b', { init() { if (old) this.migrate() } })</script>",
            "<script>Alpine.store('b', { unused() { this.migrate() } })</script>",
        ],
    );
    assert_each(
        &imported(),
        rule,
        MAIN,
        Quiet,
        &[
            "<p x-show='$store.notes.loaded' x-init='$store.notes.load(); $store.notes.toString()'>",
            "<input x-model='$store.notes.draft'><p x-text='$store.notes.draft.length'>",
            "<p x-init='$store.notes.extra = {}' x-text='$store.notes.extra.a'>",
            "<p x-init='Object.assign($store.notes, more)' x-text='$store.notes.extra.a'>",
            "<script>Alpine.store('b', { ...mixin, a() { this.c() } })</script>",
            "<script>Alpine.store('b', { a(key) { this[key] = f; this.c() } })</script>",
            "<script>Alpine.store('b', { a() { on(function () { this.c() }); this.$nextTick() } })</script>",
            "<p @click='$store.chats.vanish?.(); $store.chats.selectChat(1)' x-text='$store.chats.other'>",
        ],
    );
}
