//! Where a run stands.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::behaviour::Record;
use super::bindings::a0kit::hook::lifecycle;
use super::{Canned, HookRun};
use crate::artifacts::Artifacts;
use crate::browser::Browser;
use crate::container::{Client, Instance};
use crate::error::{Context, Result};
use crate::util::secrets::Secrets;
use crate::wasm::state::State;

/// One stage of one case, and the A0 that it plays in.
#[derive(Clone, Default)]
pub struct Scene {
    pub client: Option<Client>,
    /// None when a0kit attached to somebody's A0.
    pub instance: Option<Arc<Instance>>,
    /// Answers in A0's place, under `a0kit component test`.
    pub canned: Option<Arc<Mutex<Canned>>>,
    pub baseline: Arc<Baseline>,
    pub plugin: String,
    pub stage: &'static str,
    pub case: String,
    pub config: Map<String, Value>,
    pub packaged: Arc<[String]>,
    /// A0's words, by the action that it declined.
    pub refusals: BTreeMap<&'static str, String>,
    pub hook_runs: Vec<HookRun>,
    /// None under `--no-browser`.
    pub browser: Option<Arc<Browser>>,
    pub behaviour: Arc<Record>,
    pub artifacts: Option<Artifacts>,
    pub secrets: Arc<Secrets>,
}

/// What A0 said of itself before the plugin came.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub plugins: Vec<Listed>,
    pub settings: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub built_in: bool,
}

impl Baseline {
    pub async fn of(client: &Client) -> Result<Self> {
        let (plugins, settings) = tokio::try_join!(Listed::all(client), client.settings())?;
        Ok(Self { plugins, settings: settings.or_no_verdict(|| "A0 did not give its settings")? })
    }

    pub fn lists(&self, name: &str) -> bool {
        self.plugins.iter().any(|plugin| plugin.name == name)
    }
}

impl Listed {
    /// Sorted by name.
    pub async fn all(client: &Client) -> Result<Vec<Self>> {
        let plugins = client.plugins().await?.into_iter();
        let mut all: Vec<_> =
            plugins.map(|it| Self { name: it.name, built_in: !it.is_custom }).collect();
        all.sort();
        Ok(all)
    }
}

impl Scene {
    /// The variables that the standard promises to a plugin's executable hooks and step code.
    pub fn hook_env(&self) -> Result<BTreeMap<&'static str, String>> {
        let (client, instance) = (self.client.as_ref(), self.instance.as_ref());
        let url = client.map(|client| client.url().as_str().trim_end_matches('/').to_owned());
        let login = client.and_then(Client::credentials);
        let folder = self.artifacts.as_ref().map(Artifacts::path).transpose()?;
        let variables = [
            ("A0_BASE_URL", url),
            ("A0_USERNAME", login.map(|login| login.username.clone())),
            ("A0_PASSWORD", login.map(|login| login.password.clone())),
            ("A0_CONTAINER", instance.map(|instance| instance.container_id().into())),
            ("A0_REPORT_DIR", folder.map(|path| path.to_string_lossy().into())),
            ("PLUGIN_NAME", Some(self.plugin.clone())),
            ("CASE_NAME", Some(self.case.clone())),
            ("CASE_CONFIG_JSON", Some(self.config_json())),
        ];
        // So that their `podman exec` reaches the engine that has the container.
        let engine = instance.map(|instance| instance.engine());
        let address = engine.map(|it| (it.kind().address_variable(), it.address().to_owned()));
        let variables = variables.map(|(name, value)| (name, value.unwrap_or_default()));
        Ok(variables.into_iter().chain(address).collect())
    }

    fn config_json(&self) -> String {
        Value::from(self.config.clone()).to_string()
    }
}

impl lifecycle::Host for State {
    async fn plugin_name(&mut self) -> String {
        self.live.scene.plugin.clone()
    }

    async fn stage(&mut self) -> String {
        self.live.scene.stage.into()
    }

    async fn case_name(&mut self) -> String {
        self.live.scene.case.clone()
    }

    async fn case_config(&mut self) -> String {
        self.live.scene.config_json()
    }

    async fn packaged_files(&mut self) -> Vec<String> {
        self.live.scene.packaged.to_vec()
    }

    async fn refusal(&mut self, action: String) -> Option<String> {
        self.live.scene.refusals.get(action.as_str()).cloned()
    }

    async fn hook_runs(&mut self) -> Vec<HookRun> {
        self.live.scene.hook_runs.clone()
    }
}
