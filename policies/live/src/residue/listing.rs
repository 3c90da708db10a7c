use a0kit_sdk::live::snapshots::{self, PluginLists};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::user_data;

pub const RULE: Rule = Rule {
    id: "residue/listing",
    summary: "The plugin is still listed, or a built-in no longer is",
    explanation: "\
After the uninstall A0 must list exactly the plugins that it listed before. One stays when the plugin \
copies itself or installs another; one goes when the plugin replaces or deletes it.",
    enforces: &["REQ-VER-004", "DEC-022"],
    bad: &[(
        "hooks.py",
        "import shutil\n\ndef install():\n    shutil.rmtree(\"/a0/plugins/_memory\")\n",
    )],
    good: &[("README.md", "Turn the built-in Memory plugin off before you use this one.\n")],
    check,
    ..super::RESIDUE
};

fn check(repo: &Repo) -> Outcome {
    let PluginLists { before, after } = snapshots::plugins()?;
    for plugin in after.iter().filter(|plugin| !before.contains(plugin)) {
        let finding = Finding::new(format!("A0 still lists the plugin `{}`", plugin.name));
        repo.report(
            finding.help("remove it in `uninstall`, and write nothing to its folder later"),
        );
    }
    for plugin in before.iter().filter(|plugin| !after.contains(plugin)) {
        let manifest = format!("/a0/usr/plugins/{}/plugin.yaml", plugin.name);
        if user_data::reported().is_ok_and(|reported| reported.contains(&manifest)) {
            continue;
        }
        let kind = if plugin.built_in { "built-in plugin" } else { "plugin" };
        let finding = Finding::new(format!("A0 no longer lists the {kind} `{}`", plugin.name));
        repo.report(finding.help("leave other plugins in place"));
    }
    Ok(())
}
