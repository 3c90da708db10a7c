//! The start and the end of a visit to somebody's own A0.

use serde_json::{Value, json};

use super::user_data::{Listing, UserData};
use super::user_values::Public;
use super::{Client, Request};
use crate::error::{Context, Result};
use crate::util::random;

impl Client {
    /// A client that keeps the user's data out of all output, and leaves the user's chats alone.
    pub async fn protecting_user_data(&self, public: Public) -> Result<Self> {
        let mut theirs: Vec<_> = self.listing().await?.ids().cloned().collect();
        // A poll lists a task only once that has a chat. An A0 may have no scheduler.
        let tasks = self.post::<Listing>("/api/scheduler_tasks_list", &json!({})).await?;
        theirs.extend(tasks.unwrap_or_default().ids().cloned());
        let settings =
            self.post::<Value>("/api/settings_get", &json!({})).await?.unwrap_or_default();
        let timezone = settings["additional"]["resolved_timezone"].as_str().map(String::from);
        let prefix = format!("a0kit-{}-", &random::token()?[..8]);
        let data = UserData::new(theirs.into_iter().collect(), prefix, timezone, public);
        let client = self.with_user_data(data);
        // So that the names of the chats are masked even in what a program of the plugin's prints.
        let _ = client.request(&Request::post("/api/poll", &json!({}))).await?;
        Ok(client)
    }

    /// Removes the chats that a0kit opened, and says how many other chats are new.
    pub async fn remove_own_chats(&self) -> Result<usize> {
        let Some(data) = self.user_data() else { return Ok(0) };
        let (ours, others) = data.sort_out(&self.listing().await?);
        for id in ours {
            self.remove_chat(&id).await?.or_no_verdict(|| "A0 did not remove a chat")?;
        }
        Ok(others)
    }

    async fn listing(&self) -> Result<Listing> {
        self.post("/api/poll", &json!({})).await?.or_no_verdict(|| "A0 did not list its chats")
    }
}
