use a0kit_sdk::{Outcome, Repo, Rule};

use crate::plugin::{self, MANIFEST, MARKETPLACE, join};

pub const RULE: Rule = Rule {
    id: "claude/version-drift",
    summary: "`plugin.json` and `marketplace.json` give different versions",
    explanation: "Users get an update only when the version changes, and only one of the two \
        counts. Keep them equal, or give the version in `plugin.json` alone.",
    bad: &[
        (MANIFEST, r#"{ "name": "demo", "version": "1.1.0" }"#),
        (MARKETPLACE, r#"{ "plugins": [{ "name": "demo", "source": "./", "version": "1.0.0" }] }"#),
    ],
    good: &[
        (MANIFEST, r#"{ "name": "demo", "version": "1.1.0" }"#),
        (MARKETPLACE, r#"{ "plugins": [{ "name": "demo", "source": "./" }] }"#),
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let marketplace = plugin::load(repo, MARKETPLACE)?;
    for (root, entry) in plugin::listings(&marketplace) {
        let manifest = plugin::load(repo, &join(&root, MANIFEST))?;
        if let Some(listed) = entry["version"].as_str()
            && let Some(own) = manifest.value["version"].as_str().filter(|&own| own != listed)
        {
            let name = entry["name"].as_str().unwrap_or_default();
            let message =
                format!("`{name}` is listed as {listed}, but `{}` says {own}", manifest.path);
            let finding = marketplace.finding(&["plugins", name, listed], message);
            repo.report(finding.help("make them equal, or drop the version here"));
        }
    }
    Ok(())
}
