//! Installing and managing plugins, around the traps in A0's API.

use std::io::{Cursor, Write};

use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use zip::write::SimpleFileOptions;

use super::{Answer, Client, Refusal, Request};
use crate::error::{Context, Error, Result};
use crate::util::random;

const INSTALLER: &str = "/api/plugins/_plugin_installer/plugin_install";

/// A plugin as A0 lists it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Plugin {
    pub name: String,
    pub path: String,
    #[serde(rename = "display_name")]
    pub title: String,
    pub version: String,
    /// `false` for a built-in.
    pub is_custom: bool,
    /// `enabled`, `disabled`, or `advanced` if it depends on the project or the agent.
    pub toggle_state: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Installed {
    /// From the manifest that A0 found in the zip.
    #[serde(rename = "plugin_name")]
    pub name: String,
    /// Relative to `/a0`.
    pub path: String,
}

#[derive(Deserialize)]
struct Data<T> {
    data: T,
}

impl Client {
    /// Built-in and custom plugins.
    pub async fn plugins(&self) -> Result<Vec<Plugin>> {
        #[derive(Deserialize)]
        struct Listing {
            plugins: Vec<Plugin>,
        }

        // Without the filter the list is empty.
        let everything = json!({ "filter": { "custom": true, "builtin": true } });
        let listing = self.post::<Listing>("/api/plugins_list", &everything).await?;
        Ok(listing.or_no_verdict(|| "A0 did not list its plugins")?.plugins)
    }

    /// Installs a zip whose manifest has this `name`, and runs its `install` hook.
    pub async fn install(&self, name: &str, zip: &[u8]) -> Result<Answer<Installed>> {
        if name.trim().starts_with('.') || name.contains('/') {
            return Ok(Err(Refusal::new(format!(
                "a0kit did not upload it, because A0 would never list a plugin named `{name}`"
            ))));
        }
        if let Err(refusal) = self.check_not_built_in(name.trim()).await? {
            return Ok(Err(refusal));
        }
        let answer = self.upload(zip).await?;
        if answer.is_err() {
            self.try_empty_plugin().await?;
        }
        Ok(answer)
    }

    /// Clones a repository, and runs the `install` hook. The hub gives the name in this way too.
    pub async fn install_from_git(&self, name: &str, url: &str) -> Result<Answer<Installed>> {
        if let Err(refusal) = self.check_not_built_in(name).await? {
            return Ok(Err(refusal));
        }
        let request = json!({ "action": "install_git", "git_url": url, "plugin_name": name });
        let answer = self.post(INSTALLER, &request).await?;
        if answer.is_err() {
            self.try_empty_plugin().await?;
        }
        Ok(answer)
    }

    /// Runs the `pre_update` hook, pulls, and runs the `install` hook.
    pub async fn update(&self, name: &str) -> Result<Answer<()>> {
        let request = json!({ "action": "update_plugin", "plugin_name": name });
        Ok(self.post::<Value>(INSTALLER, &request).await?.map(drop))
    }

    /// Presses Execute. If the script fails, the refusal has what it printed.
    pub async fn execute(&self, name: &str) -> Result<Answer<()>> {
        let request = json!({ "action": "run_execute_script", "plugin_name": name });
        let response = self.request(&Request::post("/api/plugins", &request)).await?;
        Ok(response.and_then(|response| {
            let answer: Value = serde_json::from_slice(&response.body).unwrap_or_default();
            match answer["output"].as_str().filter(|_| answer["ok"] == false) {
                Some("") => Err(Refusal::new(format!("it exits with {}", answer["exit_code"]))),
                Some(output) => Err(Refusal::new(output)),
                None => response.json::<Value>().map(drop),
            }
        }))
    }

    /// Runs the `uninstall` hook and deletes the plugin. One that is not there is no refusal.
    pub async fn uninstall(&self, name: &str) -> Result<Answer<()>> {
        // A0 also says 404 when the hook raises FileNotFoundError, and the plugin then stays.
        match self.act::<Value>("delete_plugin", name, json!({})).await? {
            Err(refusal)
                if refusal.message.starts_with("HTTP 404") && !self.is_listed(name).await? =>
            {
                Ok(Ok(()))
            }
            answer => Ok(answer.map(drop)),
        }
    }

    pub async fn set_enabled(&self, name: &str, enabled: bool) -> Result<Answer<()>> {
        self.change("toggle_plugin", name, json!({ "enabled": enabled })).await
    }

    /// The configuration in effect: the saved one if there is one, or else the defaults.
    pub async fn config(&self, name: &str) -> Result<Answer<Value>> {
        Ok(match self.act::<Data<Value>>("get_config", name, json!({})).await? {
            Err(refusal) if is_about_empty_defaults(&refusal) => Ok(json!({})),
            answer => answer.map(|config| config.data),
        })
    }

    pub async fn default_config(&self, name: &str) -> Result<Answer<Value>> {
        Ok(self
            .act::<Data<Value>>("get_default_config", name, json!({}))
            .await?
            .map(|config| config.data))
    }

    /// Saves a whole configuration. A0 does not merge: a default that `config` leaves out is gone.
    pub async fn save_config(&self, name: &str, config: &Value) -> Result<Answer<()>> {
        self.change("save_config", name, json!({ "settings": config })).await
    }

    /// Saves `config` laid over the defaults. For an empty one nothing stays saved, since that
    /// would hide them.
    pub async fn configure(&self, name: &str, config: &Map<String, Value>) -> Result<Answer<()>> {
        if config.is_empty() {
            return self.delete_config(name).await;
        }
        match self.default_config(name).await? {
            Ok(defaults) => self.save_config(name, &overlaid(&defaults, config)).await,
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    /// Deletes every saved configuration of the plugin, so that its defaults apply again.
    pub async fn delete_config(&self, name: &str) -> Result<Answer<()>> {
        let saved = match self.act::<Data<Vec<Value>>>("list_configs", name, json!({})).await? {
            Ok(saved) => saved.data,
            Err(refusal) => return Ok(Err(refusal)),
        };
        for config in saved {
            if let Err(refusal) =
                self.act::<Value>("delete_config", name, json!({ "path": config["path"] })).await?
            {
                return Ok(Err(refusal));
            }
        }
        Ok(Ok(()))
    }

    async fn act<T: DeserializeOwned>(
        &self,
        action: &str,
        name: &str,
        mut fields: Value,
    ) -> Result<Answer<T>> {
        fields["action"] = action.into();
        fields["plugin_name"] = name.into();
        self.post("/api/plugins", &fields).await
    }

    /// For a plugin that is not installed, A0 would create a folder that blocks the name and that
    /// it cannot delete.
    async fn change(&self, action: &str, name: &str, fields: Value) -> Result<Answer<()>> {
        if !self.is_listed(name).await? {
            return Ok(Err(Refusal::new(format!("the plugin `{name}` is not installed"))));
        }
        Ok(self.act::<Value>(action, name, fields).await?.map(drop))
    }

    async fn is_listed(&self, name: &str) -> Result<bool> {
        Ok(self.plugins().await?.iter().any(|plugin| plugin.name == name))
    }

    async fn check_not_built_in(&self, name: &str) -> Result<Answer<()>> {
        if self.plugins().await?.iter().any(|plugin| plugin.name == name && !plugin.is_custom) {
            let message = format!(
                "a0kit did not upload it, because `{name}` is the name of a built-in plugin, which \
                 A0 would delete along with this one"
            );
            return Ok(Err(Refusal::new(message)));
        }
        Ok(Ok(()))
    }

    async fn upload(&self, zip: &[u8]) -> Result<Answer<Installed>> {
        let answer = self.send(Method::POST, INSTALLER, |request| {
            let file = Part::bytes(zip.to_vec()).file_name("plugin.zip");
            request.multipart(Form::new().text("action", "install_zip").part("plugin_file", file))
        });
        Ok(answer.await?.and_then(|response| response.json()))
    }

    /// Installs and deletes an empty plugin, which shows whether A0 can do that at all. It is also
    /// the one way to clear A0's cache of a hook that failed and to leave no file behind. A0 would
    /// run that hook again in place of a corrected one.
    pub async fn try_empty_plugin(&self) -> Result<()> {
        let name = format!("a0kit_{}", random::token()?);
        let zip = empty_plugin(&name).or_no_verdict(|| "could not make a zip")?;
        if let Err(refusal) = self.upload(&zip).await? {
            return Err(Error::no_verdict("A0 cannot install even an empty plugin")
                .detail(refusal.message)
                .help("read A0's log, and try another image"));
        }
        let deleted = self.uninstall(&name).await?;
        deleted.or_no_verdict(|| format!("A0 did not delete a0kit's empty plugin `{name}`"))
    }
}

/// Mappings are joined key by key. Any other value replaces the one below it.
pub fn overlaid(below: &Value, above: &Map<String, Value>) -> Value {
    let mut joined = below.as_object().cloned().unwrap_or_default();
    for (key, value) in above {
        let value = value.as_object().map_or_else(|| value.clone(), |it| overlaid(&below[key], it));
        joined.insert(key.clone(), value);
    }
    joined.into()
}

/// A0 fails in this way when `default_config.yaml` holds nothing but comments.
fn is_about_empty_defaults(refusal: &Refusal) -> bool {
    refusal.message.contains("_apply_defaults_from_env")
        && refusal.message.contains("'NoneType' object")
}

fn empty_plugin(name: &str) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("plugin.yaml", SimpleFileOptions::default())?;
    writeln!(zip, "name: {name}")?;
    // With a Python file in it, A0 also forgets the modules that the failed hook imported.
    zip.start_file("__init__.py", SimpleFileOptions::default())?;
    Ok(zip.finish()?.into_inner())
}
