//! Which of a plugin's extensions, tools and handlers ran.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A file of the plugin that A0 calls by itself.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct EntryPoint {
    /// `extension`, `tool` or `handler`.
    pub kind: String,
    /// Inside the plugin.
    pub path: String,
    /// How often A0 called it, in all cases together.
    pub calls: u32,
}

impl EntryPoint {
    /// Adds the calls of one more case to `all`.
    pub(crate) fn add_to(self, all: &mut Vec<Self>) {
        match all.iter_mut().find(|known| known.path == self.path) {
            Some(known) => known.calls = known.calls.saturating_add(self.calls),
            None => all.push(self),
        }
    }
}
