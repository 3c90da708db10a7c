//! What A0 says of itself through its API.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Client;
use crate::error::{Context, Result};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ApiState {
    pub plugins: Vec<ListedPlugin>,
    pub settings: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ListedPlugin {
    pub name: String,
    pub built_in: bool,
}

impl ApiState {
    pub async fn of(client: &Client) -> Result<Self> {
        let (plugins, settings) = tokio::try_join!(ListedPlugin::all(client), client.settings())?;
        Ok(Self { plugins, settings: settings.or_no_verdict(|| "A0 did not give its settings")? })
    }

    pub fn lists(&self, name: &str) -> bool {
        self.plugins.iter().any(|plugin| plugin.name == name)
    }
}

impl ListedPlugin {
    /// Sorted by name.
    pub async fn all(client: &Client) -> Result<Vec<Self>> {
        let plugins = client.plugins().await?.into_iter();
        let mut all: Vec<_> =
            plugins.map(|it| Self { name: it.name, built_in: !it.is_custom }).collect();
        all.sort();
        Ok(all)
    }
}
