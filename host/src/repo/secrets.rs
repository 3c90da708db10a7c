//! The secrets that a repository passes to A0 and to its own programs.

use serde_json::Value;

use super::Repo;
use crate::util::secrets;

const CASE_FILES: [&str; 2] = ["tests/e2e/cases.yaml", "tests/e2e/cases.yml"];
const PLUGIN_SETTINGS: [&str; 2] = ["default_config.yaml", "config.json"];
const SETTINGS_PAGE: &str = "webui/config.html";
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
        let passwords = self.password_fields();
        for given in cases.chain(settings).chain([config["e2e_pod_env"].clone()]) {
            secrets::learn_settings(&given, &passwords);
        }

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

    /// The settings that the plugin's own page hides as they are typed.
    fn password_fields(&self) -> Vec<String> {
        let read = |path: String| self.own_file(&path, self.limits().yaml_bytes).ok()?;
        let page = self.plugin_path(SETTINGS_PAGE).and_then(read).unwrap_or_default();
        let page = String::from_utf8_lossy(&page).to_lowercase().replace('\'', "\"");
        let inputs = page.split("<input").skip(1).filter_map(|rest| rest.split('>').next());
        let models = inputs.filter(|input| input.contains("\"password\""));
        let model =
            |input: &str| input.split_once("x-model")?.1.split('"').nth(1).map(String::from);
        models.filter_map(model).filter_map(|it| it.rsplit('.').next().map(String::from)).collect()
    }
}
