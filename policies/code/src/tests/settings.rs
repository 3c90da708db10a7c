//! The plugin's settings, against its defaults.

use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin, rule};

const UNKNOWN: &str = "config/unknown-key";
const UNUSED: &str = "config/unused-key";
const PAGE: &str = "webui/config.html";

/// The body starts on line 3.
fn using(body: &str) -> Fixture {
    let helper = "from helpers import plugins\nNAME = 'demo'\n\
        def load(agent): return plugins.get_plugin_config(NAME, agent) or {}";
    let user = "from usr.plugins.demo.helpers.config import load, plugins\ndef run(agent):";
    plugin(&[
        ("default_config.yaml", "max_notes: 20\nbot: {token: ''}\nhosts: {}"),
        ("helpers/config.py", helper),
        ("tools/t.py", &format!("{user}\n  {}", body.replace('\n', "\n  "))),
    ])
}

#[test]
fn a_key_is_followed_through_names_and_functions() {
    for (body, place) in [
        ("load(agent)['limit']", "tools/t.py:3"),
        ("it = dict(load(agent))\nit['limit']", "tools/t.py:4"),
        ("load(agent).get('maxNotes', 1)", "tools/t.py:3"),
        ("load(agent).get('bot', {}).get('tokn')", "tools/t.py:3"),
        ("load(agent).get('limit')", "tools/t.py:3?"),
        ("it = load(agent)\nif 'limit' in it: it['limit']", "tools/t.py:4?"),
        ("it = load(agent)\nit.update(more)\nit['limit']", "tools/t.py:5?"),
    ] {
        assert_eq!(using(body).places(UNKNOWN), [place], "{body}");
    }
    assert!(
        using("load(agent)['max_note']")
            .fixed(rule(UNKNOWN), "tools/t.py")
            .ends_with("['max_notes']")
    );
}

#[test]
fn keys_that_something_else_supplies_are_left_alone() {
    for body in [
        "load(agent)['max_notes'], load(agent)['bot']['token'], load(agent)['hosts']['a']",
        "it = {'limit': 1} | load(agent)\nit['limit']",
        "it = load(agent)\nit.setdefault('limit', 1)\nit['limit']",
        "it = load(agent)\nit = merged(it)\nit['limit']",
        "from helpers import plugins\nplugins.get_plugin_config('_memory')['limit']",
    ] {
        assert!(using(body).passes(UNKNOWN), "{body}");
    }
    let field = "<input x-model=\"config.limit\">";
    assert!(using("load(agent).get('limit')").file(PAGE, field).passes(UNKNOWN));
    assert_eq!(using("load(agent)['limit']").file(PAGE, field).places(UNKNOWN), ["tools/t.py:3"]);
}

#[test]
fn a_setting_that_nothing_reads_is_placed_on_its_field() {
    let page = "\n<input x-model=\"config.bot.token\">";
    let partly = using("load(agent)['bot']").file(PAGE, page);
    assert_eq!(partly.places(UNUSED), ["webui/config.html:2", "default_config.yaml:1"]);
    for body in [
        "for key, value in load(agent).items(): ...",
        "Settings(**load(agent))",
        "it.bot.token, it.hosts, it[f'max_{kind}']",
        "it.bot.token, it.hosts, [it[f'{a}_{b}'] for a, b in [('max', 'notes')]]",
    ] {
        assert!(using(body).file(PAGE, page).passes(UNUSED), "{body}");
    }
    assert!(
        using("pass").file("webui/store.js", "use(it.max_notes, it.bot, it.hosts)").passes(UNUSED)
    );
}
