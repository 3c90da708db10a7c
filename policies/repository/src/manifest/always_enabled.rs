use a0kit_sdk::{Level, Levels, Outcome, Repo, Rule};
use syntax::Manifest;

pub const RULE: Rule = Rule {
    id: "manifest/always-enabled",
    summary: "`always_enabled` leaves the user no off switch",
    explanation: "\
The flag is meant for the plugins that A0 cannot run without. It takes the toggle off the card, \
so a user who has trouble with the plugin can only delete it.

Remove the flag: a plugin is enabled as soon as it is installed.",
    levels: Levels::all(Level::Warn),
    bad: &[("plugin.yaml", "name: demo\nalways_enabled: true\n")],
    good: &[("plugin.yaml", "name: demo\nalways_enabled: false\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let manifest = Manifest::load(repo)?;
    let set = manifest.root.get("always_enabled").filter(|node| super::flag(node) == Some(true));
    if let Some(node) = set {
        let finding = manifest.finding(node, "`always_enabled` leaves the user no off switch");
        repo.report(finding.help("remove it; a plugin is enabled as soon as it is installed"));
    }
    Ok(())
}
