//! A plugin's own hooks, in `tests/e2e/hooks/`. They are run here and judged by a rule.

use std::sync::Arc;

use super::executable::Executable;
use crate::check::Subject;
use crate::error::{Error, Result};
use crate::place::{Place, Source};
use crate::repo::Repo;
use crate::rule::Grant;
use crate::stage;
use crate::toolchain::{Role, own};
use crate::wasm::live::{Access, HookEnding, HookFinding, HookRun};
use crate::wasm::{Guest, Program, Reported, Runtime, Spot, Stop};

const FOLDER: &str = "tests/e2e/hooks";

pub enum Hook {
    /// With the ids of its rules for the stage.
    Component(Program, Vec<String>),
    Executable(Executable),
}

/// The hooks of a stage, compiled.
pub async fn find(runtime: &Arc<Runtime>, subject: &Subject, stage: &str) -> Result<Vec<Hook>> {
    let (repo, stem) = (subject.repo(), format!("{FOLDER}/{stage}"));
    let is_folder = repo.dir().is_ok_and(|dir| dir.is_dir(&stem));
    let executable =
        if is_folder { None } else { repo.own_file(&stem, repo.limits().bundle_bytes)? };
    let mut hooks = Vec::new();
    for program in components(repo, &stem, executable.is_some()).await? {
        let rules = rules_for(stage, runtime.guest(&program, subject.view.clone()).await?).await;
        let rules = rules.map_err(|why| {
            Error::usage(format!("`{}` cannot serve as this hook: {why}", program.name))
                .at(Place::file(&program.name))
                .help("export one rule with an empty stage, as the SDKs' hook helpers do")
        })?;
        hooks.push(Hook::Component(program, rules));
    }
    if let Some(content) = executable {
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
async fn components(repo: &Repo, stem: &str, has_executable: bool) -> Result<Vec<Program>> {
    let mut programs = match own::component(repo, &format!("{stem}.wasm"))? {
        Some((built, _)) => vec![built],
        None => own::project(repo, stem).await?,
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
    rules.retain(|rule| rule.runs_in(stage) || !stage::names().contains(&rule.stage.as_str()));
    match rules.is_empty() {
        true => Err(format!("it has no rule for the stage `{stage}`")),
        false => Ok(rules.into_iter().map(|rule| rule.id).collect()),
    }
}

impl Hook {
    /// One run for an executable, and one for each rule of a component.
    pub async fn run(
        &self,
        runtime: &Arc<Runtime>,
        subject: &Subject,
        live: &Access,
    ) -> Result<Vec<HookRun>> {
        match self {
            Self::Executable(hook) => Ok(vec![hook.run(subject, live).await?]),
            Self::Component(program, rules) => {
                let mut guest = runtime.guest(program, subject.view.clone()).await?;
                guest.connect(live.for_caller(&program.name, program.digest, Grant::all()));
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
                        outcome.findings.into_iter().map(|it| to_wit(subject.repo(), it));
                    let (path, output) = (program.name.clone(), String::new());
                    runs.push(HookRun { path, ending, findings: findings.collect(), output });
                }
                Ok(runs)
            }
        }
    }
}

fn to_wit(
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
