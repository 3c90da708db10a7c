//! The judgements, on made-up observations. `host/tests/e2e/run/pages.rs` makes real ones.

use a0kit_sdk::live::snapshots::{Change, FileChange, FileKind};
use a0kit_sdk::live::{Value, json};
use a0kit_sdk::testing::{Fixture, assert_catalogue};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::errors::{Circumstances, Situation};
use crate::fault::{Fault, Verdict};
use crate::probe::{Edit, Form, PageError, Request, Seen, State};
use crate::settings::edits::Saved;
use crate::sources::Sources;
use crate::{modals, requests, rollback, stack};

fn sources(files: &[(&str, &str)]) -> Sources {
    let repo = Fixture::new().file("plugin.yaml", "name: demo\n").files(files).repo();
    Sources::of(&repo, "demo".into()).unwrap_or(Sources { plugin: String::new(), files: vec![] })
}

/// `E` for an error, `w` for a warning and `-` for no fault.
fn letter(verdict: Option<Verdict>) -> char {
    match verdict {
        Some(Verdict::Error) => 'E',
        Some(Verdict::Doubt(_)) => 'w',
        _ => '-',
    }
}

fn brief(fault: Option<&Fault>) -> String {
    match (letter(fault.map(|it| it.verdict)), fault.and_then(Fault::position)) {
        ('-', _) | (_, None) => "-".into(),
        (letter, Some((path, line))) => format!("{letter} {path}:{line}"),
    }
}

fn thrown(text: &str) -> PageError {
    PageError { text: text.into(), ..PageError::default() }
}

#[test]
fn every_rule_has_a_manual() {
    assert_catalogue(crate::RULES);
}

#[test]
fn an_error_fails_only_where_users_are_sure_to_meet_it() {
    use Situation::{AsUser, Edited, Tour, WithoutOpener};
    let store = "createStore('notes', { list: null, load() {} });\nwindow.current = 1;";
    let sources = sources(&[("webui/store.js", store)]);
    let null = "TypeError: Cannot read properties of null (reading 'length')";
    let binding = |state| PageError { state, ..thrown(null) };
    let missing = |name: &str| PageError { missing_store: Some(name.into()), ..thrown(null) };
    let own = "Error: no start\n    at /plugins/demo/webui/store.js:1:1";
    for (error, expected) in [
        (thrown("ReferenceError: settings is not defined"), "EEEE"),
        (thrown("ReferenceError: current is not defined"), "E-ww"),
        (thrown("ReferenceError: bootstrap is not defined"), "----"),
        (thrown("Error importing component: SyntaxError: Unexpected token '}'"), "EEEE"),
        (thrown("SyntaxError: Unexpected end of JSON input"), "E--w"),
        (thrown("TypeError: $store.notes.lod is not a function"), "EEEE"),
        (thrown("TypeError: $store.notes.list is not a function"), "E-ww"),
        (thrown("TypeError: Failed to fetch"), "----"),
        (thrown("Error: Set your API key first"), "----"),
        (thrown("NotAllowedError: Permission denied"), "w--w"),
        (thrown(own), "E--E"),
        (binding(State::Shown), "E-wE"),
        (binding(State::Hidden), "w-ww"),
        (binding(State::Over), "w-ww"),
        (PageError { is_handled: true, ..thrown(null) }, "w-ww"),
        (missing("notes"), "E-ww"),
        (missing("pluginSettings"), "EEEE"),
    ] {
        let a0_scripts = &["https://cdn.example/bootstrap.js".into()];
        let verdicts = [AsUser, WithoutOpener, Edited, Tour].map(|situation| {
            let all =
                Circumstances { sources: &sources, situation, was_refused: false, a0_scripts };
            letter(Some(all.judge(&error)))
        });
        assert_eq!(String::from_iter(verdicts), expected, "{}", error.text);
    }
}

#[test]
fn a_refusal_or_a_library_excuses_only_what_it_can_cause() {
    let sources =
        sources(&[("webui/a.html", "<script src=\"https://cdn.example/chart\"></script>")]);
    let all = Circumstances {
        sources: &sources,
        situation: Situation::AsUser,
        was_refused: true,
        a0_scripts: &[],
    };
    for (text, expected) in [
        ("TypeError: Cannot read properties of undefined (reading 'map')", '-'),
        ("ReferenceError: Chart is not defined", '-'),
        ("ReferenceError: hljs is not defined", 'w'),
        ("SyntaxError: Unexpected token ')'", 'E'),
    ] {
        assert_eq!(letter(Some(all.judge(&thrown(text)))), expected, "{text}");
    }
}

#[test]
fn on_the_tour_a_request_may_explain_a_broken_binding() {
    let sources = sources(&[("webui/a.js", "status = await callJsonApi(URL);")]);
    let all = Circumstances {
        sources: &sources,
        situation: Situation::Tour,
        was_refused: false,
        a0_scripts: &[],
    };
    let text = "TypeError: Cannot read properties of undefined (reading 'name')";
    assert_eq!(letter(Some(all.judge(&PageError { state: State::Shown, ..thrown(text) }))), 'w');
}

#[test]
fn an_error_is_placed_in_the_plugin() {
    let page = "<script>\n  greet();\n</script>\n<script type=\"module\">\n  a();\n  b();\n</script>\n<p x-text=\"c.d\">";
    let sources = sources(&[("webui/a.html", page), ("webui/a.js", "\n\nrun();")]);
    let place = |error: PageError| {
        stack::place(&error, &sources, None).map(|it| (it.file.name.as_str(), it.line()))
    };
    let at =
        |frames: &str| place(thrown(&format!("ReferenceError: greet is not defined\n{frames}")));
    assert_eq!(
        at("at f (/js/api.js:9:1)\nat async g (/usr/plugins/demo/webui/a.js?v=2:3:1)"),
        Some(("webui/a.js", 3))
    );
    assert_eq!(at("at _plugins_demo_webui_a.html.1.js:3:3"), Some(("webui/a.html", 6)));
    assert_eq!(at("at <anonymous>:2:3"), Some(("webui/a.html", 2)));
    assert_eq!(at("at /js/api.js:2:3"), None);
    assert_eq!(at("at /plugins/demo_two/webui/a.js:3:1"), None);
    let within = |url: &str| {
        place(PageError {
            expression: Some("c.d".into()),
            component: Some(url.into()),
            ..thrown("")
        })
    };
    assert_eq!(within("/plugins/demo/webui/a.html"), Some(("webui/a.html", 8)));
    assert_eq!(within("/components/sidebar.html"), None);
}

#[test]
fn the_pages_that_a_plugin_opens_are_found() {
    let script = "const ID = 'demo';\nconst EDITOR = `/plugins/${ID}/webui/editor.html`;\n\
        window.openModal?.(EDITOR, done);\nopenModal('/plugins/' + ID + '/webui/gone.html');\n\
        // openModal('/plugins/demo/webui/old.html');\nopenModal('settings/settings.html');\n\
        openModal('/plugins/other/webui/main.html');\nopenModal(`/plugins/demo/webui/${name}.html`);\n\
        ensureModalOpen(\"/usr/plugins/demo/webui/main.html\");\nopenModal('/plugins/dmeo/webui/help.html');";
    let link = "<!--\n<a onclick=\"openModal('/plugins/demo/webui/x.html')\">\n-->\n\
        <a href=\"/plugins/demo/webui/help.html\" data-modal-content>";
    let pages = [("webui/main.html", link), ("webui/editor.html", ""), ("webui/help.html", "")];
    let sources = sources(&[&pages[..], &[("webui/a.js", script)]].concat());
    let found: Vec<_> =
        modals::find(&sources).into_iter().map(|it| (it.url, it.file.is_some())).collect();
    let expected = [
        ("demo", "main", true),
        ("demo", "editor", true),
        ("demo", "gone", false),
        ("dmeo", "help", false),
        ("demo", "help", true),
    ];
    assert_eq!(
        found,
        expected
            .map(|(plugin, page, exists)| (format!("/plugins/{plugin}/webui/{page}.html"), exists))
    );
}

#[test]
fn a_request_fails_the_page_only_if_the_plugin_got_it_wrong() {
    let script =
        "call('/plugins/demo/lsit');\ncall('/plugins/other/ask');\ncall('/plugins/dmeo/list');";
    let sources = sources(&[("webui/a.js", script), ("api/list.py", "x\nraise TypeError('no')\n")]);
    let traceback = |headline: &str, line: u32| {
        format!(
            "{headline}\n\nTraceback:\n  File \"/a0/usr/plugins/demo/api/list.py\", line {line}, in f\n    x\n"
        )
    };
    let (list, not_found) = ("/api/plugins/demo/list", || "API endpoint not found".to_owned());
    for (url, status, body, expected) in [
        ("/api/plugins/demo/lsit", 404, not_found(), "E webui/a.js:1"),
        ("/api/plugins/dmeo/list", 404, not_found(), "E webui/a.js:3"),
        ("/api/plugins/other/ask", 404, not_found(), "-"),
        (list, 404, "no such note".into(), "-"),
        (list, 403, "CSRF token missing or invalid".into(), "E webui/a.js:3"),
        (list, 500, traceback("NameError: name 'x' is not defined", 1), "E api/list.py:1"),
        (list, 500, traceback("KeyError: 'limit'", 1), "E api/list.py:1"),
        (list, 500, traceback("KeyError: 'api_key'", 1), "-"),
        (list, 500, traceback("TypeError: no", 2), "-"),
        (list, 500, traceback("OSError: Network is unreachable", 1), "-"),
        (list, 500, traceback("ModuleNotFoundError: No module named 'discord'", 1), "-"),
        ("https://cdn.example/a.js", 0, String::new(), "-"),
    ] {
        let request = Request { url: url.into(), status, body: body.clone(), is_declined: false };
        let seen = Seen { requests: vec![request], ..Seen::default() };
        assert_eq!(
            brief(requests::judge(&seen, &sources, None, true).first()),
            expected,
            "{url} {body}"
        );
    }
}

/// The verdict on a hook that stores this, when a text and a switch were edited.
fn after_save(hook: &str, stored: Value) -> Vec<String> {
    let hook = format!("def save_plugin_config(settings, **_):\n    {hook}\n");
    let sources = sources(&[("webui/config.html", ""), ("hooks.py", &hook)]);
    let edit = |id: &str, old: &str, new: &str| Edit {
        id: id.into(),
        old: old.into(),
        new: new.into(),
        keys: vec![format!("/{id}")],
        is_made_up: id == "city",
        ..Edit::default()
    };
    let edits = [edit("city", "Oslo", "Oslox"), edit("loud", "false", "true")];
    let shown =
        |it: &Value| it.as_str().map_or(it.as_bool().unwrap_or(false).to_string(), Into::into);
    let city = stored["city"].as_str().unwrap_or_default().to_owned();
    let fields = [("city".into(), city), ("loud".into(), shown(&stored["loud"]))].into();
    let reopened = Form { config: stored.clone(), fields, ..Form::default() };
    let (before, sent) =
        (json!({ "city": "Oslo", "loud": false }), json!({ "city": "Oslox", "loud": true }));
    let saved = Saved {
        sources: &sources,
        page: &sources.files[0],
        edits: &edits,
        before: &before,
        sent: &sent,
        stored: &stored,
        reopened: &reopened,
        was_refused: false,
    };
    saved
        .faults(&[])
        .iter()
        .map(|it| format!("{} {}", letter(Some(it.verdict)), it.cause))
        .collect()
}

#[test]
fn a_hook_may_refuse_a_value_but_not_lose_it() {
    let unchanged = json!({ "city": "Oslo", "loud": false });
    assert_eq!(after_save("log(settings)", unchanged.clone())[0], "E Save keeps none of the edits");
    assert_eq!(
        after_save("return settings | DEFAULTS", unchanged)[0],
        "E Save keeps none of the edits"
    );
    assert_eq!(
        after_save("return pick(settings, 'loud')", json!({ "loud": true })),
        ["E Save does not keep the edit of `city`"]
    );
    assert!(
        after_save("return known(settings, 'city')", json!({ "city": "Oslo", "loud": true }))
            .is_empty()
    );
    assert!(
        after_save("return upper(settings)", json!({ "city": "OSLOX", "loud": true })).is_empty()
    );
}

#[test]
fn the_rollback_knows_what_each_file_held() {
    let file = |path: &str, change, before: Option<&str>, after: Option<&str>| FileChange {
        path: path.into(),
        change,
        kind: FileKind::File,
        owner: None,
        before: before.map(Into::into),
        after: after.map(Into::into),
    };
    let same = file("/same", Change::Added, None, Some("a"));
    let first = [
        same.clone(),
        file("/config", Change::Added, None, Some("old")),
        file("/large", Change::Added, None, None),
        file("/deleted", Change::Added, None, Some("d")),
    ];
    let second = [
        same,
        file("/config", Change::Added, None, Some("new")),
        file("/new", Change::Added, None, None),
        file("/env", Change::Changed, Some("e"), Some("f")),
    ];
    let expected =
        [("/config", Some("old")), ("/deleted", Some("d")), ("/env", Some("e")), ("/new", None)];
    assert_eq!(rollback::old_texts(&first, &second), expected.into());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_text_breaks_the_search(
        text in "(openModal\\(|const A = |A|\\$\\{A\\}|/plugins/demo/|webui/a\\.html|<script type=module>|\
                 data-modal-content|href=|://|createStore\\(|:2:1|_plugins_demo_webui_a\\.html\\.0\\.js|[é`'\"+<>,) \n]){0,24}"
    ) {
        let sources = sources(&[("webui/a.html", &text)]);
        let error = PageError { expression: Some(text.clone()), ..thrown(&text) };
        let places = modals::find(&sources).into_iter().filter_map(|it| it.opener);
        for place in places.chain(stack::place(&error, &sources, None)) {
            prop_assert!(place.line() <= text.lines().count() + 1);
        }
        prop_assert!(sources.outside_scripts().iter().all(|url| text.contains(url)));
    }
}

#[test]
fn fuzz() {
    fuzzing::run(crate::RULES, |files| {
        let sources = sources(files);
        let errors = files.iter().map(|(_, text)| thrown(text));
        let blamed = errors.filter_map(|error| stack::place(&error, &sources, None));
        for place in modals::find(&sources).into_iter().filter_map(|it| it.opener).chain(blamed) {
            assert_eq!(place.line(), place.before().split('\n').count());
        }
        assert!(sources.stores().iter().all(|(name, file)| file.find(name).is_some()));
    });
}
