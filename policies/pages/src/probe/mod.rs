//! The scripts that open, watch and fill in a plugin's pages, and what they find.

use std::collections::BTreeMap;
use std::time::Duration;

use a0kit_sdk::live::{Result, Value, browser, json};
use serde::Deserialize;
use serde::de::DeserializeOwned;

const INSTALL: &str = concat!(
    "(plugin) => {",
    include_str!("watch.js"),
    include_str!("inspect.js"),
    include_str!("fields.js"),
    include_str!("dialogs.js"),
    "globalThis.a0kitProbe ??= dialogs(plugin); }"
);

/// The scripts have shorter limits of their own.
const CALL_TIME: Duration = Duration::from_secs(120);

/// What has become of the code that threw.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum State {
    /// It does not run again.
    #[default]
    Thrown,
    /// It is a binding that still throws, on an element that the user sees.
    Shown,
    /// Likewise, but the element is hidden.
    Hidden,
    /// It would not throw any more.
    Over,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PageError {
    /// With its stack.
    pub text: String,
    /// Whether the plugin caught it, and only logged it.
    pub is_handled: bool,
    /// The Alpine expression that threw, and the URL of the file that has it.
    pub expression: Option<String>,
    pub component: Option<String>,
    pub state: State,
    /// A store that the expression reads and that does not exist.
    pub missing_store: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    /// Only a path, if it is on A0.
    pub url: String,
    /// 0 if there was no answer.
    pub status: u16,
    /// Empty for a success.
    pub body: String,
    /// Whether the body says that the call did not succeed.
    pub is_declined: bool,
}

/// What happened during one action.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Seen {
    pub has_settled: bool,
    pub errors: Vec<PageError>,
    pub requests: Vec<Request>,
    /// The rest is known only of a page that has just been opened.
    pub is_blank: bool,
    /// Those that an `x-if` waits for in vain.
    pub missing_stores: Vec<String>,
    /// The pages that a button opens, and does nothing else for.
    pub links: Vec<String>,
}

#[derive(Default, Deserialize)]
pub struct Surroundings {
    /// The scripts that A0's page takes from other hosts.
    pub scripts: Vec<String>,
    pub links: Vec<String>,
}

/// The open settings page.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    /// What Save would send.
    pub config: Value,
    /// What each field shows, by its id.
    pub fields: BTreeMap<String, String>,
    pub has_buttons: bool,
    /// An agent profile that may have settings of its own.
    pub profile: Option<String>,
    pub is_per_project: bool,
}

/// One field that was edited.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Edit {
    pub id: String,
    pub title: String,
    /// Its `x-model`, `:value` or `:checked`.
    pub binding: String,
    /// Its `name` or `id`.
    pub name: String,
    /// The URL of the file that has it.
    pub component: String,
    pub old: String,
    pub new: String,
    /// The JSON pointers of the settings that the edit changed.
    pub keys: Vec<String>,
    /// A secret field is put back before the save.
    pub is_secret: bool,
    /// False if the page itself offers the value.
    pub is_made_up: bool,
    pub is_number: bool,
    /// Whether it listens for a key, such as Enter.
    pub has_handler: bool,
    /// Whether it listens for its own edits.
    pub has_listener: bool,
    /// Whether a script can get at what it holds.
    pub is_readable: bool,
}

#[derive(Deserialize)]
pub struct SyntaxError {
    /// Of the module that leads to it.
    pub index: usize,
    pub url: String,
    pub line: usize,
}

/// The scripts, in the rule's page. They last until that is loaded again.
pub struct Probe(());

impl Probe {
    pub fn install(plugin: &str) -> Result<Self> {
        browser::set_wait(CALL_TIME);
        browser::wait_for("() => !!globalThis.Alpine", &Value::Null, "A0's web UI to start")?;
        browser::evaluate(INSTALL, &plugin.into()).map(|_| Self(()))
    }

    fn call<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Result<T> {
        let script = format!("(words) => a0kitProbe.{function}(...words)");
        Ok(serde_json::from_value(browser::evaluate(&script, &arguments)?)?)
    }

    pub fn surroundings(&self) -> Result<Surroundings> {
        self.call("surroundings", json!([]))
    }

    /// Looks into an error from before the scripts were there.
    pub fn inspect(&self, text: &str) -> Result<PageError> {
        self.call("inspect", json!([text]))
    }

    /// Which of these modules does not parse or link, with this message.
    pub fn find_syntax_error(&self, text: &str, modules: &[String]) -> Result<Option<SyntaxError>> {
        self.call("findSyntaxError", json!([text, modules]))
    }

    pub fn open_modal(&self, url: &str) -> Result<Seen> {
        self.call("openModal", json!([url]))
    }

    pub fn open_settings(&self) -> Result<Seen> {
        self.call("openSettings", json!([]))
    }

    pub fn close_all_but(&self, count: usize) -> Result {
        self.call("closeAllBut", json!([count]))
    }

    pub fn form(&self) -> Result<Form> {
        self.call("form", json!([]))
    }

    pub fn edit(&self) -> Result<(Vec<Edit>, Seen)> {
        self.call("edit", json!([]))
    }

    /// Also says whether A0 saved.
    pub fn save(&self, edits: &[Edit]) -> Result<(bool, Seen)> {
        self.call("save", json!([edits.iter().any(|edit| !edit.keys.is_empty())]))
    }

    /// `property` is that of A0's dialog.
    pub fn choose_scope(&self, property: &str, key: &str) -> Result<Seen> {
        self.call("chooseScope", json!([property, key]))
    }
}
