//! The script that A0 runs when the user presses Execute.

pub mod failed;
pub mod hook;

use a0kit_sdk::live::{Value, exec, lifecycle, plugin};
use a0kit_sdk::{Outcome, Repo};
use syntax::mentions;

const SCRIPT: &str = "execute.py";

/// None if the plugin has none.
fn source(repo: &Repo) -> Option<String> {
    repo.text_lossy(&repo.plugin_path(SCRIPT).ok()?).ok()
}

/// Whether the script installs something, itself or through other code of the plugin.
pub fn installs(repo: &Repo) -> bool {
    let source = source(repo).unwrap_or_default();
    let calls_own = source.contains("import") && source.contains("install");
    mentions(&source, "pip") || mentions(&source, "uv") || calls_own
}

/// Why the script cannot have installed what it is meant to, through no fault of the plugin.
pub fn why_not_installed(repo: &Repo) -> Outcome<Option<&'static str>> {
    if !installs(repo) {
        return Ok(None);
    }
    let record = exec::read_file(&format!("{}/execute_record.json", plugin::folder()))?;
    let output = lifecycle::refusal("execute").unwrap_or_default();
    Ok(match record.and_then(|json| serde_json::from_slice::<Value>(&json).ok()) {
        None => Some("`execute.py` may install it, and has not run"),
        Some(_) if lacks_network(repo, &output) => {
            Some("`execute.py` may install it, and could download nothing")
        }
        Some(_) => None,
    })
}

fn lacks_network(repo: &Repo, output: &str) -> bool {
    let downloads = || offline::downloads(SCRIPT, &source(repo).unwrap_or_default());
    offline::says_offline(output) || (offline::is_offline() && downloads())
}
