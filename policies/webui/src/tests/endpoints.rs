use super::Verdict::{Doubts, Fires, Quiet};
use super::*;
use crate::rules::webui::missing_await;
use crate::rules::webui::unknown_endpoint::RULE;

fn with_handlers() -> Fixture {
    plugin().files(&[("api/notes.py", ""), ("api/v1/list.py", "")])
}

#[test]
fn a_literal_endpoint_must_exist() {
    assert_each(
        &with_handlers(),
        &RULE,
        SCRIPT,
        Fires,
        &[
            "fetchApi('/plugins/demo/note')",
            "window.sendJsonData('plugins/demo/notes/')",
            "import * as api from '/js/api.js'; api.callJsonApi('/api/plugins/demo/notes.py')",
            "const { callJsonApi: call } = await import('/js/api.js'); call('/usr/plugins/demo/notes')",
            "const base = '/api/plugins/demo'; fetch(`${base}/absent?id=${id}`)",
            "fetch('/plugins/demo/notes')",
            "try { await fetchApi('notes') } catch {}",
            "fetchApi('settings_load')",
            "fetchApi('plugins/_memory/absent')",
            "const call = name => fetchApi('plugins/demo/' + name); call('notes'); call('absent')",
            "({ call(body, name) { return fetchApi(`plugins/demo/${name}`) }, a() { this.call(1, 'absent') } })",
        ],
    );
    assert_each(
        &with_handlers(),
        &RULE,
        SCRIPT,
        Quiet,
        &[
            "fetchApi('plugins/demo/notes?all=1'); fetch('/api/plugins/demo/v1/list')",
            "fetchApi('/settings_get'); fetchApi('plugins/_memory/memory_dashboard')",
            "fetchApi('plugins/mail/send'); fetchApi(`plugins/demo/${name}`); fetch('https://a.org/api/x')",
            "fetch('/plugins/demo/webui/data.json'); client.fetch('/api/tags'); fetch(host + '/api/tags')",
            "const fetchApi = name => window.fetchApi('plugins/demo/' + name); fetchApi('notes')",
            "import { fetchApi } from '/plugins/demo/webui/own.js'; fetchApi('notes')",
            "function call(name) { if (name != 'none') fetchApi('plugins/demo/' + name) } call('none')",
        ],
    );
}

#[test]
fn doubt_lowers_a_missing_endpoint() {
    assert_each(&unnamed(), &RULE, SCRIPT, Doubts, &["fetchApi('billing')"]);
    assert_each(&unnamed(), &RULE, SCRIPT, Fires, &["fetchApi('setting_get')"]);
    let routed = plugin().file("hooks.py", "app.add_url_rule('/api/mine', view)");
    assert_each(&routed, &RULE, SCRIPT, Doubts, &["fetchApi('mine')"]);
}

#[test]
fn the_handler_that_was_meant_is_named() {
    assert_eq!(
        advice(with_handlers().file(SCRIPT, "fetchApi('/plugins/demo/api/notes')"), &RULE),
        "the plugin has no `api/api/notes.py`, so this request gives 404; \
         did you mean `/plugins/demo/notes`?"
    );
}

#[test]
fn a_promise_has_no_members_of_its_result() {
    let plugin = plugin().file("webui/load.js", "export const load = async () => 1, now = () => 1");
    assert_each(
        &plugin,
        &missing_await::RULE,
        SCRIPT,
        Fires,
        &[
            "import { callJsonApi } from '/js/api.js'; const a = callJsonApi('x'); use(a.b, a.c)",
            "import * as api from '/js/api.js'; await api.fetchApi('x').json()",
            "import { load } from '/plugins/demo/webui/load.js'; const { a } = load()",
            "const response = await fetch('x'), data = response.json(); data?.ok",
            "({ async load() {}, show() { this.load().length } })",
            "async function load() {} load().a",
        ],
    );
    assert_each(
        &plugin,
        &missing_await::RULE,
        SCRIPT,
        Quiet,
        &[
            "(await fetch('x')).ok; fetch('x').then(use).catch(log); const a = fetch('x'); await a",
            "import { now } from '/plugins/demo/webui/load.js'; now().a",
            "let a = fetch('x'); a = await a; a.ok",
            "const a = fetch('x'); a.cancel = stop; a.cancel()",
            "async function* lines() {} lines().next()",
        ],
    );
}
