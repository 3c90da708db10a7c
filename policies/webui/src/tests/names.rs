use super::Verdict::{Doubts, Fires, Quiet};
use super::*;
use crate::rules::webui::{unknown_name, unknown_setting};

#[test]
fn an_expression_sees_its_data_and_the_globals() {
    let rule = &unknown_name::RULE;
    assert_each(
        &plugin(),
        rule,
        SETTINGS,
        Fires,
        &[
            "<input x-model='settings.a'><input x-model='settings.b'>",
            "<p x-data='{ busy: false }' x-show='bussy'>",
            "<script type=module>function save() {}</script><a @click='save()'>",
            "<p x-data='panel()'>",
        ],
    );
    assert_each(&plugin(), rule, MAIN, Fires, &["<p x-text='config.a'>"]);
    assert_each(
        &plugin(),
        rule,
        SETTINGS,
        Doubts,
        &[
            "<script>function panel() { return make() }</script><p x-data='panel()' x-text='rows'>",
            "<script src='https://example.org/day.js'></script><p x-text='dayjs()'>",
        ],
    );
    assert_each(
        &plugin(),
        rule,
        SETTINGS,
        Quiet,
        &[
            "<a @click='context.save(); openModal(config.a); toast($el, Math.PI, undefined, event)'>",
            "<p x-data='{ a: 1, init() { this.b = 2 } }' x-text='a + b + [1].map(c => c)'>",
            "<template x-for='([key, row], at) in config.a'><p x-text='key + row + at'></template>",
            "<script>function one() {} window.two = 1; Alpine.data('three', f)</script><p x-data='three' x-text='one(two)'>",
            "<script>(g => { g.panel = () => ({ rows: [] }) })(window)</script><p x-data='panel()' x-text='rows'>",
            "<p x-text=\"typeof other == 'function' && other(); window.more && more(); katex.a\">",
            "<template x-for='row in config.a' :key='index'></template>",
            "<dialog id=ask></dialog><a @click='ask.showModal(); seen = true' x-show='seen'>",
            "<p x-data='$instantiate($store.pluginSettingsPrototype)' x-text='pluginName'>",
        ],
    );
    let page = ["<p x-text='row.name'>"];
    assert_each(&plugin(), rule, "extensions/webui/sidebar-end/a.html", Quiet, &page);
    let parent = "<x-component path='/plugins/demo/webui/row.html'>";
    assert_each(&plugin().file(MAIN, parent), rule, "webui/row.html", Quiet, &page);
}

#[test]
fn a_script_must_import_what_it_uses() {
    let rule = &unknown_name::RULE;
    assert_each(
        &plugin(),
        rule,
        SCRIPT,
        Fires,
        &[
            "export default () => callJsonApi('poll')",
            "export default () => own",
            "function render() {} rendr()",
        ],
    );
    assert_each(
        &plugin(),
        rule,
        SCRIPT,
        Quiet,
        &["fetchApi('poll'); openModal(a); let _process = process.env"],
    );
}

#[test]
fn the_settings_page_uses_the_keys_of_the_defaults() {
    let defaults = "max_notes: 1\nbot: { token: a }\nheaders: {}\nnames: []\n";
    let plugin = plugin().files(&[("default_config.yaml", defaults), ("a.py", "get('api_key')")]);
    let rule = &unknown_setting::RULE;
    assert_each(
        &plugin,
        rule,
        SETTINGS,
        Fires,
        &[
            "<input x-model.number='config.maxNotes'>",
            "<input x-model='context.settings.bot.tokn'>",
            "<input x-model='config.user.token'><input x-model='config.user.name'>",
            "<input x-model='config.max_notes'><p x-text='config.max_note'>",
        ],
    );
    assert_each(
        &plugin,
        rule,
        SETTINGS,
        Doubts,
        &[
            "<input x-model='config.colour'>",
            "<p x-init='fill(config)'><input x-model='config.user.token'>",
        ],
    );
    assert_each(
        &plugin,
        rule,
        SETTINGS,
        Quiet,
        &[
            "<input x-model='config.api_key'><input x-model='config.headers.any'><input x-model='config[key]'>",
            "<p x-text='config.names.length + config.bot.token.trim() + config.toString()'>",
            "<p x-init='config.user ??= {}'><input x-model='config.user.token'>",
            "<input x-model='config.advanced'><p x-show='config.advanced'>",
            "<p x-data='{ config: {} }'><input x-model='config.maxNotes'>",
        ],
    );
}
