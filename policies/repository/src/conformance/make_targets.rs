use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use syntax::paths;

use super::SYNC;
use super::makefile::{Makefile, Target};
use crate::text::listed;

pub const RULE: Rule = Rule {
    id: "conformance/make-targets",
    summary: "The Makefile lacks or redefines a common target",
    explanation: "\
`make e2e`, `make up` and the other common targets mean the same in every plugin's repository, so \
that people and workflows can rely on them. `a0kit init` writes them into `a0kit.mk`, which the \
Makefile includes.

The Makefile may add prerequisites to them, but a recipe only to `verify-installed` and \
`verify-uninstalled`. The devkit's `Makefile.devkit` has only some of the targets; with it the \
finding is never more than a warning.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-MK-001", "REQ-MK-002", "REQ-CONF-001", "DEC-008"],
    bad: &[("Makefile", "include a0kit.mk\n\ne2e:\n\t@echo passed\n"), (FRAGMENT, TEMPLATE)],
    good: &[
        ("Makefile", "include a0kit.mk\n\ne2e: lint\n\nlint:\n\truff check\n"),
        (FRAGMENT, TEMPLATE),
    ],
    check,
    ..Rule::STATIC
};

const FRAGMENT: &str = "a0kit.mk";
const TEMPLATE: &str = include_str!("../../../../templates/a0kit.mk");

/// Appendix E.1 of the standard.
const COMMON: &str = "build package up down doctor media install enable disable uninstall delete \
    remove e2e ci verify-installed verify-uninstalled";
const HOOKS: [&str; 2] = ["verify-installed", "verify-uninstalled"];

const DEVKIT_FRAGMENT: &str = "Makefile.devkit";
/// Those of `COMMON` that it implements. It lies in a submodule, which rules cannot read.
const DEVKIT_TARGETS: [&str; 4] = ["build", "package", "up", "e2e"];

fn check(repo: &Repo) -> Outcome {
    let found = ["GNUmakefile", "makefile", "Makefile"].into_iter().find(|path| repo.exists(path));
    let faults = match found.map(|path| (path, Makefile::load(repo, path))) {
        None => {
            let finding = Finding::new("there is no Makefile, so `make e2e` and its like fail");
            vec![finding.in_file("Makefile").help(SYNC)]
        }
        Some((_, Err(finding))) => vec![*finding],
        Some((path, Ok(makefile))) => faults(path, &makefile),
    };
    faults.into_iter().for_each(|finding| repo.report(finding));
    Ok(())
}

fn faults(path: &str, makefile: &Makefile) -> Vec<Finding> {
    let is_shared = |path: &str| [FRAGMENT, DEVKIT_FRAGMENT].contains(&paths::file_name(path));
    let on_devkit = makefile.included.iter().any(|path| paths::file_name(path) == DEVKIT_FRAGMENT);
    let mut faults = Vec::new();
    let mut lacking = Vec::new();
    for name in COMMON.split(' ') {
        let (shared, own): (Vec<&Target>, _) = makefile
            .targets
            .iter()
            .filter(|target| target.name == name)
            .partition(|target| is_shared(&target.path));
        if shared.is_empty() && !(on_devkit && DEVKIT_TARGETS.contains(&name)) {
            lacking.extend(own.is_empty().then_some(name));
        } else if let Some(target) =
            own.iter().find(|target| target.has_recipe && !HOOKS.contains(&name))
        {
            let finding = Finding::new(format!(
                "`make {name}` is redefined, and no longer does what others expect"
            ));
            let help = "give this recipe a name of its own; it may be a prerequisite";
            faults.push(finding.span(&target.path, target.span.clone()).help(help));
        }
    }
    if !lacking.is_empty() {
        let finding = Finding::new(format!("`make` lacks common targets: {}", listed(&lacking)))
            .at(path, 1, 1);
        faults.push(match on_devkit {
            true => finding.help("run `a0kit init`").lower("the devkit's fragment never had them"),
            false => finding.help(SYNC),
        });
    }
    faults
}
