use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use crate::json::Json;
use crate::plugin::{self, MANIFEST, MARKETPLACE, Plugin, join};

pub const RULE: Rule = Rule {
    id: "claude/manifest",
    summary: "There is no plugin, or one of its JSON files does not load",
    explanation: "Claude Code loads nothing of a plugin whose manifest is broken, and no hook of a \
        broken `hooks.json`. The other rules are skipped until this is fixed.",
    bad: &[(MANIFEST, r#"{ "name": "demo", }"#)],
    good: &[(MANIFEST, r#"{ "name": "demo" }"#)],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let load = |path: &str| {
        let read = repo.exists(path).then(|| Json::read(repo, path))?;
        read.map_err(|finding| repo.report(*finding)).ok()
    };
    let roots = plugin::roots(repo);
    if roots.is_empty() && !repo.exists(MARKETPLACE) {
        repo.report(Finding::new("there is no plugin here").help(format!("add `{MANIFEST}`")));
    }
    load(MARKETPLACE);
    for root in roots {
        let manifest = load(&join(&root, MANIFEST)).unwrap_or_default();
        for path in (Plugin { root, manifest }).hook_files() {
            load(&path);
        }
    }
    Ok(())
}
