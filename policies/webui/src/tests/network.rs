use super::Verdict::{Fires, Quiet};
use super::*;

#[test]
fn plain_http_is_reported_where_a_browser_blocks_it() {
    let rule = &webui::plain_http::RULE;
    assert_each(
        &plugin(),
        rule,
        MAIN,
        Fires,
        &[
            "<iframe src='http://localhost:7070/'></iframe>",
            "<iframe :src=\"'http://' + location.hostname + ':' + port\"></iframe>",
            "<script>const host = window.location.hostname; frame.src = `http://${host}:7070`</script>",
            "<script>const { hostname } = location; new WebSocket('ws://' + hostname + ':1')</script>",
        ],
    );
    assert_each(
        &plugin(),
        rule,
        MAIN,
        Quiet,
        &[
            "<a :href='`http://${location.hostname}:7070`'><input placeholder='http://localhost'>",
            "<script>const url = `http://${location.hostname}:7070`; window.open(url)</script>",
            "<script>url = location.protocol == 'https:' ? a : `ws://${location.host}`</script>",
            "<script>url = text.includes('://') ? text : `http://${text}`</script>",
        ],
    );
}

#[test]
fn untrusted_text_is_followed_into_html() {
    let store = "createStore('notes', { icon: '<b>', async load() {\n\
        const answer = await callJsonApi('x'); this.rows = answer.rows ?? []; this.total = answer.total },\n\
        get first() { return `<b>${this.rows[0].text}</b>` },\n\
        bold(text) { return '<b>' + text + '</b>' },\n\
        shown(text) { return text.replace(/</g, '&lt;') } })";
    let (plugin, rule) = (plugin().file(SCRIPT, store), &security::unsafe_html::RULE);
    assert_each(
        &plugin,
        rule,
        MAIN,
        Fires,
        &[
            "<p x-html=\"window.marked.parse(text || '')\">",
            "<p x-html='$store.notes.first'>",
            "<template x-for='row in $store.notes.rows'><p x-html='$store.notes.bold(row.text)'></template>",
            "<script>async function f() { const { rows } = await response.json(); p.innerHTML = rows.map(it => `<li>${it.name}`).join('') }</script>",
            "<script>fetch(url).then(it => it.json()).then(data => p.insertAdjacentHTML('beforeend', data.error))</script>",
            "<script>p.innerHTML += decodeURIComponent(location.hash)</script>",
        ],
    );
    assert_each(
        &plugin,
        rule,
        MAIN,
        Quiet,
        &[
            "<p x-html='$store.notes.icon + $store.notes.total + $store.notes.rows.length'>",
            "<p x-html='DOMPurify.sanitize(marked.parse(text))'><p x-html='renderSafeMarkdown($store.notes.first)'>",
            "<p x-html='$store.notes.shown($store.notes.first)' x-text='$store.notes.first'>",
            "<p x-html=\"$store.notes.first ? '<b>some</b>' : marked.parse('*none*')\">",
            "<script>async function f() { const data = await response.json(); p.innerHTML = `<b>${esc(data.name)}` }</script>",
        ],
    );
}
