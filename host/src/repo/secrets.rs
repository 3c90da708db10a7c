//! The secrets that a repository passes to A0 and to its own programs.

use serde_json::Value;

use super::Repo;
use crate::util::secrets;

const CASE_FILES: [&str; 2] = ["tests/e2e/cases.yaml", "tests/e2e/cases.yml"];
const PLUGIN_SETTINGS: [&str; 2] = ["default_config.yaml", "config.json"];
const ENV_FILES: [&str; 4] = [".env", ".env.local", ".env.test", ".npmrc"];

impl Repo {
    /// Has them masked from now on. A file that cannot be read is left to the rules.
    pub(super) fn learn_secrets(&self) {
        let parsed = |path: &str| self.document(path).ok()??.parse_loosely::<Value>().ok();
        let in_plugin = |path: &str| parsed(&self.plugin_path(path)?);

        let config = Value::from(self.config().to_json());
        secrets::learn_json(&config);
        let cases = CASE_FILES.into_iter().filter_map(parsed);
        let settings = PLUGIN_SETTINGS.into_iter().filter_map(in_plugin);
        cases.chain(settings).for_each(|json| secrets::learn_json(&json));

        // The manifest of the variables may call one a secret whose name does not say so.
        let meta = in_plugin("meta.yaml").unwrap_or_default();
        secrets::learn_json(&meta);
        let declared = meta["env"].as_array().into_iter().flatten();
        let names =
            declared.filter(|it| it["kind"] == "secret").filter_map(|it| it["name"].as_str());
        names.filter_map(|name| config["e2e_pod_env"][name].as_str()).for_each(secrets::add);

        let env_files =
            ENV_FILES.into_iter().flat_map(|name| [Some(name.into()), self.plugin_path(name)]);
        for path in env_files.flatten() {
            if let Ok(Some(bytes)) = self.own_file(&path, self.limits().yaml_bytes) {
                secrets::learn_config(&String::from_utf8_lossy(&bytes));
            }
        }
    }
}
