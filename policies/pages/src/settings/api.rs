//! The plugin's config in any scope, through the calls that A0's settings dialog makes.

use a0kit_sdk::live::http::{self, Response};
use a0kit_sdk::live::{Result, Value, json, lifecycle};

pub const URL: &str = "/api/plugins";
pub const PROJECT: &str = "a0kit-settings";

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Global,
    Profile(&'a str),
    /// [`PROJECT`]
    Project,
}

impl Scope<'_> {
    fn send(self, action: &str, settings: &Value) -> Result<Response> {
        let (project, profile) = match self {
            Self::Global => ("", ""),
            Self::Profile(profile) => ("", profile),
            Self::Project => (PROJECT, ""),
        };
        let request = json!({
            "action": action,
            "plugin_name": lifecycle::plugin_name(),
            "project_name": project,
            "agent_profile": profile,
            "settings": settings,
        });
        Ok(http::post(URL, &request)?)
    }

    pub fn save(self, config: &Value) -> Result<Response> {
        self.send("save_config", config)
    }

    /// Null if A0 cannot read it.
    pub fn read(self) -> Result<Value> {
        Ok(self.send("get_config", &Value::Null)?.json().unwrap_or_default()["data"].take())
    }
}

/// Its files go with the rollback.
pub fn create_project() -> Result {
    let project = json!({ "name": PROJECT, "title": PROJECT });
    http::post("/api/projects", &json!({ "action": "create", "project": project }))?;
    Ok(())
}
