//! What somebody's own A0 answers is private, whether or not it looks like a secret.

use serde_json::Value;

use super::Response;
use crate::util::secrets;

/// A0's complaints, and the lists of choices that come with its settings.
const PUBLIC_KEYS: [&str; 2] = ["error", "additional"];

/// The plugin under test, whose own words may be shown even when A0 repeats them.
pub struct Public {
    pub plugin: String,
    /// Of all the files in its repository.
    pub text: String,
}

impl Public {
    /// Has all other text in a successful answer masked from now on.
    pub(super) fn conceal_rest(&self, response: &Response) {
        if let (200, Ok(text)) = (response.status, str::from_utf8(&response.body)) {
            self.conceal_text(text);
        }
    }

    fn conceal_json(&self, json: &Value) {
        match json {
            Value::String(text) => self.conceal_text(text),
            Value::Array(items) => items.iter().for_each(|item| self.conceal_json(item)),
            Value::Object(members) => {
                let private =
                    members.iter().filter(|(key, _)| !PUBLIC_KEYS.contains(&key.as_str()));
                private.for_each(|(_, member)| self.conceal_json(member));
            }
            _ => {}
        }
    }

    /// A0 keeps some settings as JSON in a string, and some as lines of `NAME=value`.
    fn conceal_text(&self, text: &str) {
        if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) {
            return self.conceal_json(&json);
        }
        let folder = format!("plugins/{}/", self.plugin);
        for line in text.lines().map(str::trim).filter(|line| !line.contains(&folder)) {
            let value =
                line.split_once('=').map(|(_, value)| value.trim().trim_matches(['"', '\'']));
            for part in [line].into_iter().chain(value).filter(|&part| !self.text.contains(part)) {
                let is_word = part.len() < 12 && part.chars().all(char::is_alphabetic);
                match is_word || part.len() < 6 {
                    true => secrets::add_quoted(part),
                    false => secrets::add(part),
                }
            }
        }
    }
}
