//! A plugin's own hooks and steps, built from their source when a run needs them.

use std::collections::BTreeSet;

use super::interpreter::Interpreter;
use super::{Language, Project, Role, Script, rust, sources, stamp};
use crate::error::{Error, Result};
use crate::place::Place;
use crate::repo::Repo;
use crate::rule::World;
use crate::util::console;
use crate::wasm::Program;
use crate::wasm::shape::Shape;

/// One of the plugin's own components, if that file exists, even where Git ignores it.
pub(crate) fn component(repo: &Repo, path: &str) -> Result<Option<(Program, Shape)>> {
    let Some(wasm) = repo.own_file(path, repo.limits().bundle_bytes)? else { return Ok(None) };
    let shape = Shape::of(path, &wasm).map_err(|error| error.at(Place::file(path)))?;
    Ok(Some((Program::new(path, World::Hook, wasm), shape)))
}

/// One program for each language among `paths`, so that its files can share state. Other files
/// are passed over. None of this is host code.
pub(crate) async fn scripts(
    repo: &Repo,
    folder: &str,
    paths: &[&str],
    role: Role,
) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for language in [Language::Python, Language::Js] {
        let mut entries = paths.to_vec();
        entries.retain(|path| Language::of(path) == Some(language));
        if let Some(script) = Script::read(repo, folder, &entries)? {
            programs.push(script.program(role).await?);
        }
    }
    Ok(programs)
}

fn find_project(repo: &Repo, folder: &str) -> Result<Option<Project>> {
    match repo.dir().is_ok_and(|dir| dir.is_dir(folder)) {
        true => Project::find(&repo.path.join(folder)),
        false => Ok(None),
    }
}

/// The file that makes `folder` a guest project, if it is one.
pub(crate) fn main_file(repo: &Repo, folder: &str) -> Result<Option<String>> {
    Ok(find_project(repo, folder)?.map(|project| format!("{folder}/{}", project.main_file())))
}

/// Whether `<folder>.wasm` stands in for the project in `folder`. One that was built from other
/// source is an error, since the tests in the folder would never run.
pub(crate) fn is_built(repo: &Repo, folder: &str) -> Result<bool> {
    let path = format!("{folder}.wasm");
    let Some(wasm) = repo.own_file(&path, repo.limits().bundle_bytes)? else { return Ok(false) };
    let Some(project) = find_project(repo, folder)? else { return Ok(true) };
    match stamp::read(&wasm) {
        Some(source) if source == project.source_digest()? => Ok(true),
        Some(_) => {
            Err(Error::usage(format!("`{path}` was not built from what `{folder}` holds now"))
                .at(Place::file(&path))
                .help(format!(
                    "run `a0kit component build {folder} -o {path}`, or delete the file"
                )))
        }
        // Another tool built it. A script needs no toolchain, so it can run as well.
        None => Ok(project.script_file().is_none()),
    }
}

/// The components of the guest project in `folder`; none if it holds no project.
pub(crate) async fn project(repo: &Repo, folder: &str) -> Result<Vec<Program>> {
    let Some(project) = find_project(repo, folder)? else { return Ok(Vec::new()) };
    if let Some((file, role)) = project.script_file() {
        return scripts(repo, folder, &[&format!("{folder}/{file}")], role).await;
    }
    // Build scripts, macros and `#include` all reach the host.
    let next_step = format!(
        "commit what `a0kit component build {folder} -o {folder}.wasm` writes, \
         or use Python or JavaScript"
    );
    let permit =
        repo.host_code.permit(&format!("compile `{folder}`"), Place::file(folder), &next_step)?;
    console::note(&format!("building {folder}"));
    let programs = project.programs(permit).await?.into_iter();
    Ok(programs.map(|(program, _)| program.named(folder)).collect())
}

/// The steps under `folder`: the scripts that import the SDK's `steps`, and each project in a
/// compiled language. A `NAME.wasm` stands in for the source in `NAME/`.
pub(crate) async fn steps(repo: &Repo, folder: &str) -> Result<Vec<Program>> {
    let has_wasm =
        |name: &str| repo.dir().is_ok_and(|dir| dir.is_file(format!("{folder}/{name}.wasm")));
    let (mut entries, mut projects, mut built) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for path in repo.entries().iter().map(|entry| entry.path.as_str()) {
        let Some(inside) = path.strip_prefix(folder).and_then(|it| it.strip_prefix('/')) else {
            continue;
        };
        match inside.split_once('/') {
            Some((name, _)) if has_wasm(name) => drop(built.insert(name)),
            Some((name, rust::MANIFEST | "steps.go" | "steps.c")) => drop(projects.insert(name)),
            _ if sources::is_own(inside) && imports_steps(repo, path) => entries.push(path),
            _ => {}
        }
    }
    for name in built {
        is_built(repo, &format!("{folder}/{name}"))?;
    }
    let mut programs = scripts(repo, folder, &entries, Role::Steps).await?;
    for name in projects {
        programs.extend(project(repo, &format!("{folder}/{name}")).await?);
    }
    Ok(programs)
}

/// Whether loading steps from these files may build an interpreter first, which starts programs.
pub(crate) fn lack_interpreter(paths: &BTreeSet<String>) -> bool {
    let mut needed: Vec<_> =
        paths.iter().filter_map(|path| Interpreter::of(Language::of(path)?)).collect();
    needed.dedup();
    needed.into_iter().any(|interpreter| !interpreter.is_built(Role::Steps))
}

/// Steps for Playwright or for a Python test runner may lie in the same folder.
fn imports_steps(repo: &Repo, path: &str) -> bool {
    let imports = ["a0kit.steps", "a0kit/steps", "a0kit import steps"];
    let read = || String::from_utf8_lossy(&repo.read(path).unwrap_or_default()).into_owned();
    let text = Language::of(path).map(|_| read()).unwrap_or_default();
    imports.iter().any(|import| text.contains(import))
}
