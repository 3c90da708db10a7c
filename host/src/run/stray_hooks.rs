//! Finds the files that were meant as hooks and would never run. Whoever wrote a test must not get
//! a pass without it.

use std::collections::BTreeSet;

use a0kit_text::nearest;

use super::hook_file::{FOLDER, HookFile, is_code, is_under, name, parent, stem};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::{MANIFEST, Repo};
use crate::stage::{self, VERIFY_INSTALLED, VERIFY_UNINSTALLED};
use crate::toolchain::{Language, sources};

/// The stages that have hooks under the standard, whichever rules are selected.
pub(super) const STAGES: [&str; 2] = [VERIFY_INSTALLED.name, VERIFY_UNINSTALLED.name];

const STEPS: &str = "tests/e2e/steps";

/// Where people put tests, at the top of the repository or of the plugin.
const TEST_FOLDERS: &[&str] = &["e2e", "hook", "hooks", "test", "tests"];

/// `files` are all in the hooks' folder, and `hooks` those of them that run by their names. What
/// is certainly a lost test is an error, and other unused code gets a warning.
pub(super) fn check(repo: &Repo, files: &BTreeSet<String>, hooks: &[&str]) -> Result<Vec<Finding>> {
    let mut warnings = Vec::new();
    for file in unused(repo, files, hooks) {
        let path = file.path;
        let in_project = hooks.iter().any(|it| parent(it) != FOLDER && is_under(path, parent(it)));
        let is_lost = file.declares_hook
            || (is_code(path) && fold(name(path)).starts_with("test"))
            || (!in_project && (!is_under(path, FOLDER) || is_named_as_hook(path, hooks)));
        if is_lost {
            let error = Error::usage(format!("`{path}` would not run as a hook"));
            return Err(error.at(Place::file(path)).help(next_step(path, hooks)));
        }
        if is_code(path) && !in_project {
            let warning = Finding::warning(format!(
                "`{path}` is not a hook, and no hook imports or calls it"
            ));
            warnings.push(warning.at(Place::file(path)).help(next_step(path, hooks)));
        }
    }
    Ok(warnings)
}

/// The files of the hooks' folder, and the hooks outside it, to which no running code leads.
fn unused<'a>(repo: &'a Repo, files: &'a BTreeSet<String>, hooks: &[&'a str]) -> Vec<HookFile<'a>> {
    let read = |path| HookFile::read(repo, path);
    let listed = || repo.entries().iter().map(|entry| entry.path.as_str());
    // The test cases of a project are whole repositories.
    let is_own = |path: &&str| {
        let mut folders = hooks.iter().map(|hook| parent(hook)).chain([FOLDER]);
        folders.all(|folder| !is_under(path, folder) || sources::is_own(&path[folder.len() + 1..]))
    };
    let inside = files.iter().map(String::as_str).filter(is_own).map(read);
    let outside = listed().filter(|path| may_be_misplaced(repo, path)).map(read);
    let mut unused: Vec<_> = inside.chain(outside.filter(|it| is_misplaced(repo, it))).collect();
    let linked = hooks.iter().filter_map(|path| repo.dir().ok()?.canonicalize(path).ok());
    let linked: Vec<_> = linked.collect();
    unused.retain(|it| !hooks.contains(&it.path) && !linked.iter().any(|path| path == it.path));

    let mut users: Vec<_> = hooks.iter().copied().map(read).collect();
    // A hook that is built has its source somewhere.
    if users.iter().any(|hook| hook.text.is_none()) {
        users.extend(unused.extract_if(.., |file| is_project_source(file.path)));
    }
    // Playwright has hooks too, which its steps import.
    let is_step = |path: &&str| is_under(path, STEPS) && is_code(path);
    users.extend(listed().filter(is_step).map(read).filter(|step| !step.imports_sdk));
    while let Some(user) = users.pop() {
        users.extend(unused.extract_if(.., |file| file.path != user.path && user.uses(file)));
    }
    unused
}

fn is_project_source(path: &str) -> bool {
    match Language::of(path) {
        Some(Language::Python | Language::Js) => {
            stem(name(path)) == "hook" && parent(path) != FOLDER
        }
        compiled => compiled.is_some(),
    }
}

/// Whether a file outside the hooks' folder is worth reading. Another plugin's hooks are its own.
fn may_be_misplaced(repo: &Repo, path: &str) -> bool {
    let inside = inside_plugin(repo, path);
    let is_other_plugin = |folder: &str| {
        Some(folder) != repo.plugin_dir.as_deref()
            && repo.entry(&format!("{folder}/{MANIFEST}")).is_some()
    };
    (is_among_tests(inside) || has_stage_name(inside))
        && is_code(path)
        && sources::is_own(inside)
        && !is_under(path, FOLDER)
        && !inside.contains(&format!("/{FOLDER}/"))
        && !path.match_indices('/').any(|(end, _)| is_other_plugin(&path[..end]))
}

/// Away from the tests a name alone proves little: `scripts/verify_installed.py` may be for users.
fn is_misplaced(repo: &Repo, file: &HookFile) -> bool {
    let path = inside_plugin(repo, file.path);
    let text = file.text.as_deref().unwrap_or_default();
    let is_for_a0kit = file.imports_sdk
        || STAGES.contains(&path)
        || ["A0_BASE_URL", "A0_CONTAINER"].iter().any(|variable| text.contains(variable));
    let is_for_scenarios = [STEPS, "tests/e2e/specs"].iter().any(|folder| is_under(path, folder));
    let is_test = is_among_tests(path) || is_for_a0kit;
    file.declares_hook || (has_stage_name(path) && is_test && !is_for_scenarios)
}

fn inside_plugin<'a>(repo: &Repo, path: &'a str) -> &'a str {
    repo.plugin_path("").and_then(|prefix| path.strip_prefix(&prefix)).unwrap_or(path)
}

fn is_among_tests(path: &str) -> bool {
    path.split_once('/').is_some_and(|(top, _)| TEST_FOLDERS.contains(&&*top.to_lowercase()))
}

fn has_stage_name(path: &str) -> bool {
    path.split('/').any(|part| STAGES.map(fold).contains(&fold(stem(part))))
}

/// For an unused file in the hooks' folder.
fn is_named_as_hook(path: &str, hooks: &[&str]) -> bool {
    let has_hook = |stage| hooks.iter().any(|it| it.starts_with(&format!("{FOLDER}/{stage}")));
    match meant_stage(path) {
        // With no hook in the folder, it can be nobody's helper.
        stage if is_code(path) => stage.is_some() || hooks.is_empty(),
        // Such as `verify-installed.py.txt`. Beside a hook it is data or an editor's backup.
        Some(stage) => STAGES.contains(&stage) && !has_hook(stage) && !path.ends_with(".md"),
        None => false,
    }
}

/// The stage that the name of the file, or of a folder above it, resembles.
fn meant_stage(path: &str) -> Option<&'static str> {
    path.rsplit('/').find_map(|part| {
        let contained = STAGES.into_iter().find(|stage| fold(part).contains(&fold(stage)));
        contained.or_else(|| nearest(stem(part), stage::names()))
    })
}

fn next_step(path: &str, hooks: &[&str]) -> String {
    let stage = match meant_stage(path) {
        Some(meant) if stage::all().any(|it| it.name == meant && !it.is_required) => meant,
        Some(meant) if meant.contains("uninstall") => STAGES[1],
        _ => STAGES[0],
    };
    let stem = format!("{FOLDER}/{stage}");
    let extension = match name(path).to_lowercase().split('.').nth(1) {
        Some(known @ ("py" | "js" | "ts" | "wasm")) => format!(".{known}"),
        Some("mjs" | "cjs") => ".js".into(),
        _ => String::new(),
    };
    let wanted = format!("{stem}{extension}");
    let is_project = is_project_source(path) || meant_stage(parent(path)).is_some();
    // Beside an executable, a script that does not import the SDK has the right name already.
    let is_in_the_way = |hook: &&&str| {
        **hook == wanted || is_under(hook, &stem) || (**hook == stem && path == wanted)
    };
    match hooks.iter().find(is_in_the_way) {
        Some(hook) => format!("import or call it from `{hook}`, or delete it"),
        None if is_project => format!("make `{stem}` a project as `a0kit new hook` does"),
        None => format!("rename it to `{wanted}`"),
    }
}

/// Letter case and punctuation are what people get wrong in a name.
fn fold(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
