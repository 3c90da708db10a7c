//! The data that a user has in A0 before any plugin comes. `a0kit_monitor/sample_data.py` holds it.

use serde::Deserialize;
use serde_json::json;

use super::{Instance, Request};
use crate::error::{Context, Result};

const MODULE: &str = "sample_data";
const SOURCE: &str = include_str!("monitor/a0kit_monitor/sample_data.py");

/// `wit/hook/snapshots.wit` describes it.
#[derive(Deserialize)]
pub struct UserItem {
    pub name: String,
    pub path: String,
    pub key: Option<String>,
    pub content: Option<String>,
}

impl Instance {
    /// What this A0 has no means for is left out, as is the memory without a model for embeddings.
    pub async fn add_user_data(&self, has_model: bool) -> Result<()> {
        let monitor = self.monitor();
        monitor.add_modules("", &[(MODULE, SOURCE)]).await?;
        let requests = monitor.call_with::<Vec<(String, _)>>(MODULE, "requests", json!({})).await?;
        for (path, body) in requests.unwrap_or_default() {
            drop(self.client().request(&Request::post(path, &body)).await?);
        }
        let arguments = json!({ "has_model": has_model });
        let left_out = monitor.call_with::<Vec<String>>(MODULE, "add", arguments).await?;
        tracing::debug!(?left_out, "added a user's data");
        Ok(())
    }

    /// Ask only after [`Self::add_user_data`].
    pub async fn user_data(&self) -> Result<Vec<UserItem>> {
        let items = self.monitor().call_with(MODULE, "items", json!({})).await?;
        items.or_no_verdict(|| "a0kit could not read the user's data in A0")
    }
}
