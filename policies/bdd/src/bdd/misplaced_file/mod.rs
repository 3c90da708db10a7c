mod code;
mod features;
mod folders;

use a0kit_sdk::{Finding, Kind, Outcome, Repo, Rule};
use syntax::paths;

use self::code::Code;
use super::{FEATURE, SOUND};

pub const RULE: Rule = Rule {
    id: "bdd/misplaced-file",
    summary: "A feature, a step file or a scenario script is where a0kit never loads it",
    explanation: "\
The run passes without the test that you wrote. a0kit loads these files, counted from the root of \
the repository even when the plugin is in a folder:

- features from `tests/e2e/features/**/*.feature`;
- steps from `tests/e2e/steps/`;
- scripts from `tests/e2e/specs/*.mjs`, or else `tests/e2e/behaviour.mjs`.

The rule finds such files under other names, in other folders such as `tests/` and `features/`, \
and where Git ignores them. It leaves alone documents, fixtures, files that another test imports, \
and the features of another runner, such as behave, pytest-bdd or Cucumber.",
    bad: &[("tests/e2e/share.feature", SOUND)],
    good: &[(FEATURE, SOUND)],
    check,
    ..Rule::STATIC
};

/// A folder that a0kit finds tests in, or one on the way there.
const FOLDERS: [&str; 4] =
    ["tests/e2e", "tests/e2e/features", "tests/e2e/specs", "tests/e2e/steps"];

fn check(repo: &Repo) -> Outcome {
    let tests = folders::test_files(repo);
    let code = Code::read(repo, &tests)?;
    for entry in &tests {
        let path = entry.path.as_str();
        let fault = match entry.kind {
            Kind::Link | Kind::Submodule if is_searched_folder(path) => Some((
                "a0kit does not enter a link or a submodule, so the tests in it never run",
                "put the files themselves here".into(),
            )),
            _ => features::fault(repo, entry, &code)?.or_else(|| code.fault(path)),
        };
        if let Some((message, help)) = fault {
            repo.report(Finding::new(message).in_file(path).help(help));
        }
    }
    for path in repo.setting::<Vec<String>>("a0kit:ignored-tests")?.unwrap_or_default() {
        if paths::extension(&path) == "feature" || code::is_loaded_script(&path) {
            let finding = Finding::new("this test never runs, because Git ignores it");
            let help = format!("`git check-ignore -v {path}` shows the line to remove");
            repo.report(finding.in_file(path).help(help));
        }
    }
    Ok(())
}

fn is_searched_folder(path: &str) -> bool {
    FOLDERS.contains(&path)
        || path.starts_with(crate::features::FOLDER) && paths::extension(path).is_empty()
}
