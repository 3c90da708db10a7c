use std::collections::BTreeSet;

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
    check,
    ..super::RESIDUE
};

const HOOKS: &str = "import subprocess, sys\n\ndef install():\n    \
    subprocess.run([sys.executable, \"-m\", \"pip\", \"install\", \"cowsay\"], check=True)\n";

fn check(repo: &Repo) -> Outcome {
    let changed = &super::changes(repo)?.packages;
    let declared = requirements::load(repo, &repo.plugin_path("requirements.txt")?);
    let kept: Vec<_> =
        keeps::packages(repo)?.iter().map(|it| requirements::normalize(it)).collect();
    let is_named = |package: &&PackageChange| {
        let is_declared = declared.listed.iter().any(|it| it.requirement.name == package.name);
        kept.contains(&requirements::normalize(&package.name))
            || (is_declared && package.ecosystem == "python" && package.after.is_some())
    };
    let allowed = with_dependencies(changed.iter().filter(is_named).collect(), changed);
    for package in changed.iter().filter(|package| !allowed.contains(&key(package))) {
        let finding = describe(package);
        repo.report(match declared.has_unnamed && package.ecosystem == "python" {
            true => finding.lower("`requirements.txt` has a URL or a folder that may be this one"),
            false => finding,
        });
    }
    Ok(())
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

fn describe(PackageChange { ecosystem, name, before, after, .. }: &PackageChange) -> Finding {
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
