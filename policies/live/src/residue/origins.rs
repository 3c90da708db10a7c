//! What A0 fills its own files from, which tells its entries there from a plugin's.

use std::collections::{BTreeMap, BTreeSet};

use a0_files::written::{DOTENV, MEMORIES, SHADOW};
use a0kit_sdk::Outcome;
use a0kit_sdk::live::snapshots::{self, FileChange};
use a0kit_sdk::live::{Value, exec, http, json};
use serde::Deserialize;

use crate::script;

#[derive(Default, Deserialize)]
pub struct Origins {
    /// The container's variables. They hold secrets.
    pub environment: BTreeMap<String, String>,
    /// How many texts in the agent's memory A0 did not put there. None if it cannot be read.
    pub foreign_memories: Option<usize>,
    /// Whether root's password is the one in `.env`.
    pub root_has_a0s_password: bool,
    /// By name, those plugins of the baseline in whose folders something changed.
    #[serde(skip)]
    pub plugins: BTreeMap<String, PluginDefaults>,
}

pub struct PluginDefaults {
    pub config: Value,
    pub is_on: bool,
}

impl Origins {
    /// Asks only for what bears on these files.
    pub fn ask(files: &[FileChange]) -> Outcome<Self> {
        let mut origins = Self::default();
        if files.iter().any(|file| [DOTENV, MEMORIES, SHADOW].contains(&file.path.as_str())) {
            origins = script::run(include_str!("origins.py"), &json!({ "memories": MEMORIES }))?;
        }
        let touched: BTreeSet<_> =
            files.iter().filter_map(|it| Some(in_plugin(&it.path)?.0)).collect();
        if !touched.is_empty() {
            for plugin in snapshots::plugins()?.before {
                if touched.contains(plugin.name.as_str()) {
                    origins.plugins.insert(plugin.name.clone(), PluginDefaults::ask(&plugin.name)?);
                }
            }
        }
        Ok(origins)
    }
}

impl PluginDefaults {
    fn ask(name: &str) -> Outcome<Self> {
        let question = json!({ "action": "get_default_config", "plugin_name": name });
        let answer = http::post("/api/plugins", &question)?.json().unwrap_or_default();
        let is_on = exec::read_file(&format!("/a0/plugins/{name}/.toggle-0"))?.is_none();
        Ok(Self { config: answer["data"].clone(), is_on })
    }
}

/// The plugin in whose folder A0 saves this file, and the rest of the path.
pub fn in_plugin(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix("/a0/usr/plugins/")?.split_once('/')
}
