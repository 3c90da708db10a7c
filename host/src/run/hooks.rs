//! A plugin's own hooks, in `tests/e2e/hooks/`. They are run here and judged by a rule.

use std::sync::Arc;

use super::executable::Executable;
use crate::check::Subject;
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::rule::{Grant, LIVE_STAGES, World};
use crate::toolchain::{Role, own};
use crate::util::text::{Place, Source};
use crate::wasm::live::{HookEnding, HookFinding, HookRun, Live};
use crate::wasm::shape::Shape;
use crate::wasm::{Engine, Guest, Program, Reported, Spot, Stop};

const FOLDER: &str = "tests/e2e/hooks";

pub enum Hook {
    /// With the ids of its rules for the stage.
    Component(Program, Vec<String>),
    Executable(Executable),
}

/// One of the plugin's own components, if that file exists, even where Git ignores it.
pub async fn load_component(repo: &Repo, path: &str) -> Result<Option<(Program, Shape)>> {
    let Some(wasm) = repo.own_file(path, repo.limits().bundle_bytes)? else { return Ok(None) };
    let shape = Shape::of(path, &wasm).map_err(|error| error.at(Place::file(path)))?;
    Ok(Some((Program::new(path, World::Hook, wasm), shape)))
}

/// The hooks of a stage, compiled.
pub async fn find(
    engine: &Arc<Engine>,
    subject: &Subject,
    stage: &str,
    no_host_code: bool,
) -> Result<Vec<Hook>> {
    let (repo, stem) = (subject.repo(), format!("{FOLDER}/{stage}"));
    let is_folder = repo.dir().is_ok_and(|dir| dir.is_dir(&stem));
    let executable =
        if is_folder { None } else { repo.own_file(&stem, repo.limits().bundle_bytes)? };
    let mut hooks = Vec::new();
    for program in components(repo, &stem, executable.is_some(), no_host_code).await? {
        let rules = rules_for(stage, engine.guest(&program, subject.view.clone()).await?).await;
        let rules = rules.map_err(|why| {
            Error::usage(format!("`{}` cannot serve as this hook: {why}", program.name))
                .at(Place::file(&program.name))
                .help("export one rule with an empty stage, as the SDKs' hook helpers do")
        })?;
        hooks.push(Hook::Component(program, rules));
    }
    if let Some(content) = executable {
        if no_host_code {
            return Err(Error::usage(format!("`--no-host-code` refuses to run `{stem}`"))
                .at(Place::file(&stem))
                .help("write it as a Wasm hook, turn its rule off, or drop the flag"));
        }
        repo.dir()?;
        hooks.push(Hook::Executable(Executable::new(repo, &stem, content)?));
    }
    // An author who wrote a hook must not get a pass without it.
    let mut lookalikes =
        repo.entries().iter().filter(|it| it.path.to_lowercase().starts_with(&stem));
    match lookalikes.next().filter(|_| hooks.is_empty()) {
        Some(entry) => Err(Error::usage(format!("`{}` would not run as a hook", entry.path))
            .at(Place::file(&entry.path))
            .help(format!(
                "name it `{stem}`, alone or with `.py`, `.js`, `.ts` or `.wasm`; a folder of that \
                 name must be a project as from `a0kit new hook`"
            ))),
        None => Ok(hooks),
    }
}

/// `<stem>.wasm` or else the project in `<stem>/`, then the scripts of that name.
async fn components(
    repo: &Repo,
    stem: &str,
    has_executable: bool,
    no_host_code: bool,
) -> Result<Vec<Program>> {
    let mut programs = match load_component(repo, &format!("{stem}.wasm")).await? {
        Some((built, _)) => vec![built],
        None => own::project(repo, stem, no_host_code).await?,
    };
    for path in ["py", "js", "ts"].map(|extension| format!("{stem}.{extension}")) {
        // An executable hook may have a helper of the same name, which is for the host.
        let is_helper = || !repo.read_text(&path).is_ok_and(|text| text.contains("a0kit"));
        if repo.entry(&path).is_some() && !(has_executable && is_helper()) {
            programs.extend(own::scripts(repo, FOLDER, &[&path], Role::Hook).await?);
        }
    }
    Ok(programs)
}

async fn rules_for(stage: &str, mut guest: Guest) -> Result<Vec<String>, String> {
    let mut rules = guest.describe().await?;
    rules.retain(|rule| rule.stage == stage || !LIVE_STAGES.contains(&rule.stage.as_str()));
    match rules.is_empty() {
        true => Err(format!("it has no rule for the stage `{stage}`")),
        false => Ok(rules.into_iter().map(|rule| rule.id).collect()),
    }
}

impl Hook {
    /// One run for an executable, and one for each rule of a component.
    pub async fn run(
        &self,
        engine: &Arc<Engine>,
        subject: &Subject,
        live: &Live,
    ) -> Result<Vec<HookRun>> {
        match self {
            Self::Executable(hook) => Ok(vec![hook.run(subject, live).await?]),
            Self::Component(program, rules) => {
                let mut guest = engine.guest(program, subject.view.clone()).await?;
                guest.connect(live.acting_as(&program.name, program.digest, Grant::all()));
                let mut runs = Vec::new();
                for id in rules {
                    let outcome = guest.check(id, "{}").await;
                    subject.learn_secrets(&outcome);
                    let ending = match outcome.stop {
                        None => HookEnding::Returned,
                        Some(Stop::Skipped(why)) => HookEnding::Skipped(why),
                        Some(Stop::Broke(how)) if guest.has_crashed() => HookEnding::Other(how),
                        Some(Stop::Broke(why) | Stop::BadOptions(why)) => HookEnding::GaveUp(why),
                    };
                    let findings =
                        outcome.findings.into_iter().map(|it| offered(subject.repo(), it));
                    let (path, output) = (program.name.clone(), String::new());
                    runs.push(HookRun { path, ending, findings: findings.collect(), output });
                }
                Ok(runs)
            }
        }
    }
}

fn offered(
    repo: &Repo,
    Reported { message, help, path, spot, lowered, .. }: Reported,
) -> HookFinding {
    let position = match spot {
        Spot::WholeFile => None,
        Spot::Position { line, column } => Some((line, column)),
        Spot::Span(range) => path.as_ref().and_then(|path| {
            let place = Source::new(path, repo.read_text(path).ok()?).span(range);
            place.line.zip(place.column)
        }),
    };
    HookFinding { message, help, path, position, lowered }
}
