use std::collections::BTreeSet;

use a0kit_sdk::live::SELF_CONTAINED;
use a0kit_sdk::live::snapshots::PackageChange;
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use syntax::requirements;

use super::keeps;

pub const RULE: Rule = Rule {
    id: "residue/packages",
    summary: "An undeclared Python or system package stays",
    explanation: "\
A0 removes no package with a plugin, so those in `requirements.txt` may stay, with all that they \
pull in. Any other package that stays, changes its version or goes is a surprise to the user.

Declare a system package in `a0kit.yml`:

```yaml
keeps:
  - package: ffmpeg
    reason: Other plugins may have come to rely on it.
```",
    levels: Levels::new(Level::Warn, Level::Error),
    enforces: &["REQ-VER-004", "DEC-029"],
    bad: &[("hooks.py", HOOKS)],
    good: &[("hooks.py", HOOKS), ("requirements.txt", "cowsay\n")],
    attributes: &[SELF_CONTAINED],
    check,
    ..super::RESIDUE
};

const HOOKS: &str = "import subprocess, sys\n\ndef install():\n    \
    subprocess.run([sys.executable, \"-m\", \"pip\", \"install\", \"cowsay\"], check=True)\n";

fn check(repo: &Repo) -> Outcome {
    let declared = requirements::load(repo, &repo.plugin_path("requirements.txt")?);
    for (package, _) in undeclared(repo)?.iter().filter(|(_, reason)| reason.is_none()) {
        let finding = describe(package);
        repo.report(match declared.has_unnamed && package.ecosystem == "python" {
            true => finding.lower("`requirements.txt` has a URL or a folder that may be this one"),
            false => finding,
        });
    }
    Ok(())
}

/// The changes that `requirements.txt` does not explain, each with the reason if it is kept.
pub fn undeclared(repo: &Repo) -> Outcome<Vec<(PackageChange, Option<String>)>> {
    let changed = &super::changes(repo)?.packages;
    let declared = requirements::load(repo, &repo.plugin_path("requirements.txt")?);
    let is_declared = |package: &&PackageChange| {
        let is_listed = declared.listed.iter().any(|it| it.requirement.name == package.name);
        is_listed && package.ecosystem == "python" && package.after.is_some()
    };
    let declared = with_dependencies(changed.iter().filter(is_declared).collect(), changed);
    let kept = keeps::packages(repo)?.into_iter().map(|keep| {
        let named = changed.iter().filter(|it| requirements::normalize(&it.name) == keep.covers);
        (with_dependencies(named.collect(), changed), keep.reason)
    });
    let kept: Vec<_> = kept.collect();
    let reason = |package| kept.iter().find(|(all, _)| all.contains(&key(package)));
    let undeclared = changed.iter().filter(|package| !declared.contains(&key(package)));
    Ok(undeclared.map(|it| (it.clone(), reason(it).map(|(_, why)| why.clone()))).collect())
}

fn key(package: &PackageChange) -> (&str, &str) {
    (&package.ecosystem, &package.name)
}

fn with_dependencies<'a>(
    mut pending: Vec<&'a PackageChange>,
    changed: &'a [PackageChange],
) -> BTreeSet<(&'a str, &'a str)> {
    let mut allowed = BTreeSet::new();
    while let Some(package) = pending.pop() {
        if allowed.insert(key(package)) {
            pending.extend(changed.iter().filter(|other| {
                other.ecosystem == package.ecosystem
                    && other.after.is_some()
                    && package.dependencies.contains(&other.name)
            }));
        }
    }
    allowed
}

pub fn describe(PackageChange { ecosystem, name, before, after, .. }: &PackageChange) -> Finding {
    let (kind, declare) = match ecosystem.as_str() {
        "python" => ("Python", "list it in `requirements.txt`"),
        other => (other, "name it under `keeps` with a reason"),
    };
    let (fate, help) = match (before, after) {
        (_, None) => ("is gone".into(), "leave alone what A0 came with".into()),
        (None, Some(now)) => {
            (format!("{now} stays installed"), format!("{declare}, or remove it in `uninstall`"))
        }
        (Some(old), Some(now)) => (format!("stays at {now} and was {old}"), String::from(declare)),
    };
    Finding::new(format!("the {kind} package `{name}` {fate}")).help(help)
}
