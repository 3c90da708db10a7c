use a0kit_sdk::live::{SELF_CONTAINED, lifecycle};
use a0kit_sdk::{Outcome, Repo, Rule, Stage};

use crate::excerpt;

pub const RULE: Rule = Rule {
    id: "install/refused",
    summary: "A0 refuses the zip, or the install hook raises",
    explanation: "\
a0kit uploads the package as a user would. A0 refuses it when the manifest does not load, and when \
`install` in `hooks.py` raises; it then removes the plugin's folder, but not what the hook did \
until then. A hook that calls `sys.exit` gives the user only an empty error page, and a0kit takes its \
message from A0's log. If the hook fails because pip, uv, apt or npm is offline, the run has no \
verdict.

a0kit itself holds back a plugin that has the name of a built-in one, since A0 would delete both.",
    enforces: &["REQ-LC-001"],
    bad: &[("hooks.py", "def install():\n    raise RuntimeError(\"no key\")\n")],
    good: &[("hooks.py", "def install():\n    print(\"add a key in the settings\")\n")],
    stage: Stage::Install,
    attributes: &[(SELF_CONTAINED.0, "No module named, plugin.yaml, PluginMetadata, built-in")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let Some(refusal) = lifecycle::refusal("install") else { return Ok(()) };
    let headline = match refusal.starts_with("a0kit ") {
        true => "the plugin cannot be installed",
        false => "A0 refused to install the plugin",
    };
    let finding = excerpt::traceback(headline, &refusal, |file| super::in_repo(repo, file));
    // A0 gives no traceback, and words a hook's ValueError like its own complaints.
    let hooks = repo.plugin_path("hooks.py")?;
    let finding = match repo.exists(&hooks) && refusal.starts_with("Installation failed") {
        true if finding.path.is_none() => finding
            .in_file(hooks)
            .help("see whether `install` raises; `a0kit check` finds the rest"),
        _ if finding.path.is_some() => {
            finding.help("let `install` return, or raise an exception that tells the user why not")
        }
        _ => finding.help("fix what A0 names; `a0kit check` shows faults of the manifest"),
    };
    offline::report(repo, [finding])
}
