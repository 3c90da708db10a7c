//! The static rules on a plugin's pages and scripts, and on its handlers' guards.

use crate::support::{Sandbox, transcript};

const CHECK: &str = "check --a0-version 2.6 --only webui --only security";

#[test]
fn each_broken_wire_is_named_at_its_line() {
    let plugin = Sandbox::empty().with_copy("examples/plugins/pinned_notes", ".");
    assert_eq!(
        plugin.a0kit(&format!("{CHECK} --format json")).exits(0).rules_that("pass").len(),
        11
    );

    plugin.edit("webui/config.html", "config.heading", "settings.heading");
    plugin.edit("webui/config.html", "config.max_notes", "config.maxNotes");
    plugin.edit(
        "webui/config.html",
        "config.keep_days",
        "$store.pluginSettings.settings.keep_days",
    );
    plugin.edit("webui/main.html", "x-text=\"note\"", "x-html=\"note\"");
    plugin.edit("webui/main.html", "unpin(note)", "unpin(note");
    plugin.edit("webui/notes-store.js", "{ createStore }", "{ createStore, makeStore }");
    plugin.edit("webui/notes-store.js", "pinned_notes/notes", "pinned_notes/api/notes");
    plugin.edit("webui/notes-store.js", "await ", "");
    let frame = "<iframe x-data :src=\"`http://${location.hostname}:7070`\"></iframe>\n";
    plugin.write("extensions/webui/sidebar-end/frame.html", frame);
    let open =
        "(ApiHandler):\n    @classmethod\n    def requires_auth(cls):\n        return False\n";
    plugin.edit("api/notes.py", "(ApiHandler):", open);
    // Files as Windows saves them give the same places.
    plugin.sh("sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' webui/*.html webui/*.js");
    insta::assert_snapshot!(transcript([plugin.a0kit(CHECK).exits(1)]));
}
