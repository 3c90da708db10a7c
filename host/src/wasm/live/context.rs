//! Where a run stands.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value};

use super::Mock;
use super::behaviour::Record;
use super::bindings::api::a0kit::hook::lifecycle::{HookRun, Release, Step};
use crate::a0::{ApiState, Client, Instance};
use crate::artifacts::Artifacts;
use crate::browser::Browser;
use crate::error::Result;

/// One stage of one case, and the A0 that it runs in.
#[derive(Clone, Default)]
pub(crate) struct HookContext {
    pub target: Target,
    /// What A0 said of itself before the plugin came.
    pub baseline: Arc<ApiState>,
    /// Whether A0 is set up with the scripted model.
    pub has_model: bool,
    /// Whether A0 was given a user's data.
    pub has_user_data: bool,
    pub plugin: String,
    pub stage: &'static str,
    pub case: String,
    pub config: Map<String, Value>,
    pub packaged: Arc<[String]>,
    /// A0's words, by the action that it declined.
    pub refusals: BTreeMap<&'static str, String>,
    pub hook_runs: Vec<HookRun>,
    /// What comes next, while a rule is called to prepare for it.
    pub next_step: Option<Step>,
    /// Each automatic use since the stage's action.
    pub uses: Vec<Vec<HookRun>>,
    pub earlier_release: Option<Release>,
    /// None under `--no-browser`.
    pub browser: Option<Arc<Browser>>,
    pub behaviour: Arc<Record>,
    pub artifacts: Option<Artifacts>,
}

/// The A0 that a hook's calls go to.
#[derive(Clone)]
pub(crate) enum Target {
    /// The client is the instance's, with the time limit of a hook.
    Container(Arc<Instance>, Client),
    /// Somebody's own A0, under `--url`.
    Url(Client),
    /// Answers in A0's place, under `a0kit component test`.
    Mock(Arc<Mutex<Mock>>),
}

/// A mock that has no answers.
impl Default for Target {
    fn default() -> Self {
        Self::Mock(Arc::default())
    }
}

impl Target {
    pub(crate) fn client(&self) -> Option<&Client> {
        match self {
            Self::Container(_, client) | Self::Url(client) => Some(client),
            Self::Mock(_) => None,
        }
    }

    pub(crate) fn instance(&self) -> Option<&Instance> {
        match self {
            Self::Container(instance, _) => Some(instance),
            Self::Url(_) | Self::Mock(_) => None,
        }
    }
}

impl HookContext {
    /// The variables that the standard promises to a plugin's executable hooks and step code.
    pub(crate) fn hook_env(&self) -> Result<BTreeMap<&'static str, String>> {
        let (client, instance) = (self.target.client(), self.target.instance());
        let url = client.map(|client| client.url().as_str().trim_end_matches('/').to_owned());
        let login = client.and_then(Client::credentials);
        let folder = self.artifacts.as_ref().map(Artifacts::path).transpose()?;
        let variables = [
            ("A0_BASE_URL", url),
            ("A0_USERNAME", login.map(|login| login.username.clone())),
            ("A0_PASSWORD", login.map(|login| login.password.clone())),
            ("A0_CONTAINER", instance.map(|instance| instance.container().id().into())),
            ("A0_REPORT_DIR", folder.map(|path| path.to_string_lossy().into())),
            ("PLUGIN_NAME", Some(self.plugin.clone())),
            ("CASE_NAME", Some(self.case.clone())),
            ("CASE_CONFIG_JSON", Some(self.config_json())),
        ];
        // So that their `podman exec` reaches the engine that has the container.
        let engine = instance.map(|instance| instance.container().engine());
        let address = engine.map(|it| (it.kind().address_variable(), it.address().to_owned()));
        let variables = variables.map(|(name, value)| (name, value.unwrap_or_default()));
        Ok(variables.into_iter().chain(address).collect())
    }

    pub(super) fn config_json(&self) -> String {
        Value::from(self.config.clone()).to_string()
    }
}
