//! Keeps secrets, and the data of an A0's own user, out of a page's pictures.

use serde_json::{Value, json};

use crate::a0::{USER_DATA_SCRIPT, UserData};
use crate::util::secrets;

/// The function through which a page says that it opens a chat.
const NOTE_OPENING: &str = "a0kitNoteOpening";

const ADD_SCRIPT: &str = "Page.addScriptToEvaluateOnNewDocument";

/// The DevTools calls that prepare a blank page.
pub(super) fn calls(user_data: Option<&UserData>) -> Vec<(&'static str, Value)> {
    // In a world of its own, the page's scripts cannot read the secrets.
    let cover =
        format!("{}\ncover({});", include_str!("scripts/cover.js"), json!(secrets::values()));
    let mut calls = vec![(ADD_SCRIPT, json!({ "source": cover, "worldName": "a0kit" }))];
    if let Some(data) = user_data {
        let call = format!("protectUserData({}, (id) => {NOTE_OPENING}(id));", json!(data));
        calls.push(("Runtime.addBinding", json!({ "name": NOTE_OPENING })));
        calls.push((
            ADD_SCRIPT,
            json!({ "source": format!("(() => {{{USER_DATA_SCRIPT}\n{call}}})();") }),
        ));
        let timezone = data.timezone.as_ref().map(|id| json!({ "timezoneId": id }));
        calls.extend(timezone.map(|params| ("Emulation.setTimezoneOverride", params)));
    }
    calls
}

/// Takes each of the page's DevTools events.
pub(super) fn note(user_data: &UserData, method: &str, event: &Value) {
    if method == "Runtime.bindingCalled"
        && event["name"] == NOTE_OPENING
        && let Some(id) = event["payload"].as_str()
    {
        user_data.note_opening(id);
    }
}
