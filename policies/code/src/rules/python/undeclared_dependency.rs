//! `python/undeclared-dependency`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, Stop};
use python::{FxHashSet, distributions, split_root};

use crate::plugin::{Plugin, Target};
use crate::releases;

pub const RULE: Rule = Rule {
    id: "python/undeclared-dependency",
    summary: "An import is not in the standard library, A0, the requirements or the plugin's pip calls",
    explanation: "\
The import works on the author's machine, where the package happens to be installed, and fails for \
users. List the distribution in `requirements.txt` and install it from `install()` in `hooks.py`. \
Another user plugin belongs under `depends_on`.

An import whose failure is caught counts as optional. A0's source shows what A0 asks for and \
imports itself. Of what those pull in, only the best-known packages count: the rest may go away in \
any release. `run` knows all that the image has.",
    levels: Levels::all(Level::Warn),
    bad: &[("tools/learn.py", "import sklearn\n")],
    good: &[("tools/learn.py", "import sklearn\n"), ("requirements.txt", "scikit-learn>=1.5\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    plugin.dependencies.unreadable.iter().for_each(|finding| repo.report(finding.clone()));
    if plugin.dependencies.is_incomplete {
        return Err(Stop::Other("it could not read the requirements".into()));
    }
    let mut reported = FxHashSet::default();
    for (file, module) in plugin.code() {
        for (import, resolved) in file.imports() {
            let name = match &resolved.target {
                Target::Undeclared => split_root(&resolved.module).0,
                Target::OtherPlugin(name)
                    if plugin.name.is_some() && !plugin.depends_on.contains(name) =>
                {
                    name
                }
                _ => continue,
            };
            let is_optional = module.catches_failure_of(import) || import.site.typing_only;
            if is_optional || plugin.has_alternative(file, import) || !reported.insert(name) {
                continue;
            }
            let finding = match resolved.target {
                Target::Undeclared => undeclared(repo, name),
                _ => Finding::new(format!(
                    "this import fails unless the plugin `{name}` is installed"
                ))
                .help(format!(
                    "list it under `depends_on`; the plugin's own code is `{}`",
                    plugin.package
                )),
            };
            repo.report(finding.span(&file.path, import.module_span.clone()));
        }
    }
    Ok(())
}

fn undeclared(repo: &Repo, module: &str) -> Finding {
    let (target, distribution) = (releases::target(repo.a0()), distributions::providing(module));
    Finding::new(format!(
        "neither {target} nor the plugin asks for `{module}`, so users may lack it"
    ))
    .help(format!("list `{distribution}` in `requirements.txt`, and install it in `hooks.py`"))
}
