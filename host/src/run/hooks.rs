//! A plugin's own hooks, in `tests/e2e/hooks/`. They are run here and judged by a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::executable::Executable;
use super::hook_file::{FOLDER, HookFile};
use super::tidy_copy::TidyCopy;
use super::{hook_clues, stray_hooks};
use crate::check::Subject;
use crate::error::{Context, Error, Result};
use crate::finding::Finding;
use crate::place::{Place, Source};
use crate::repo::Repo;
use crate::rule::{After, Grant};
use crate::scenario::ServerException;
use crate::stage::{self, Stage};
use crate::toolchain::{Language, Role, own, sources};
use crate::wasm::live::{Access, HookEnding, HookFinding, HookRun};
use crate::wasm::{Guest, Program, Reported, Runtime, Spot, Stop};

pub(super) enum Hook {
    /// With the ids of its rules for the stage.
    Component(Program, Vec<String>),
    Executable(Executable),
}

/// The compiled hooks of those `stages` in which a selected rule judges them. A file that was meant
/// as a hook and would never run is an error.
pub(super) async fn find(
    runtime: &Arc<Runtime>,
    subject: &Subject,
    stages: &[Stage],
    warnings: &mut Vec<Finding>,
) -> Result<BTreeMap<&'static str, Vec<Hook>>> {
    let is_judged = |stage: &Stage| {
        subject.rules_in(stage.name).iter().any(|it| it.rule().after() == After::Hooks)
    };
    let (repo, mut found) = (subject.repo(), BTreeMap::new());
    if !stages.iter().any(is_judged) {
        return Ok(found);
    }
    let files = sources::on_disk(repo, FOLDER)?;
    // A hook whose stage is left out of this run is no stray file.
    let has_hooks = |stage: &str| {
        subject.catalogue.rules().any(|rule| rule.after() == After::Hooks && rule.runs_in(stage))
    };
    let layouts = stage::all()
        .filter(|stage| stray_hooks::STAGES.contains(&stage.name) || has_hooks(stage.name));
    let layouts = layouts.map(|stage| Layout::of(repo, stage.name, &files));
    let layouts = layouts.collect::<Result<Vec<_>>>()?;
    let in_use: Vec<_> = layouts.iter().flat_map(Layout::paths).collect();
    warnings.extend(stray_hooks::check(repo, &files, &in_use)?);

    let mut copy = None;
    for layout in &layouts {
        if !stages.iter().any(|stage| stage.name == layout.stage && is_judged(stage)) {
            continue;
        }
        warnings.extend(layout.scripts.iter().filter_map(|path| warn_if_ignored(repo, path)));
        let mut hooks = Vec::new();
        for program in layout.programs(repo).await? {
            hooks.push(Hook::component(runtime, subject, layout.stage, program).await?);
        }
        if let Some(content) = &layout.executable {
            Executable::permit(repo, &layout.stem)?;
            // The stages share it, as they would share the folder.
            if copy.is_none() {
                copy = tidy_copy(repo, &files)?.map(Arc::new);
            }
            hooks.push(Hook::Executable(Executable::new(
                repo,
                &layout.stem,
                content,
                copy.clone(),
            )?));
        }
        found.insert(layout.stage, hooks);
    }
    Ok(found)
}

/// The files that are one stage's hooks by their names. All of them run.
struct Layout {
    stage: &'static str,
    /// The path of the executable or the project's folder, and of the others without an extension.
    stem: String,
    executable: Option<Vec<u8>>,
    built: Option<String>,
    /// The file that makes the folder a project.
    project: Option<String>,
    scripts: Vec<String>,
}

impl Layout {
    fn of(repo: &Repo, stage: &'static str, files: &BTreeSet<String>) -> Result<Self> {
        let stem = format!("{FOLDER}/{stage}");
        let is_folder = repo.dir().is_ok_and(|dir| dir.is_dir(&stem));
        let executable = match is_folder {
            true => None,
            false => repo.own_file(&stem, repo.limits().bundle_bytes)?,
        };
        let named = |extension| files.get(&format!("{stem}.{extension}")).cloned();
        let mut scripts: Vec<_> = ["py", "js", "ts"].into_iter().filter_map(named).collect();
        // An executable hook may have a helper of the same name, which is for the host.
        scripts.retain(|path| executable.is_none() || HookFile::read(repo, path).imports_sdk);
        let project = own::main_file(repo, &stem)?;
        Ok(Self { stage, built: named("wasm"), stem, executable, project, scripts })
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        let executable = self.executable.is_some().then_some(&self.stem);
        let others = self.built.iter().chain(&self.project).chain(&self.scripts);
        executable.into_iter().chain(others).map(String::as_str)
    }

    async fn programs(&self, repo: &Repo) -> Result<Vec<Program>> {
        let built = self.built.as_ref().map(|path| own::component(repo, path)).transpose()?;
        let mut programs = Vec::from_iter(built.flatten().map(|(program, _)| program));
        if !own::is_built(repo, &self.stem)? {
            programs.extend(own::project(repo, &self.stem).await?);
        }
        for path in &self.scripts {
            programs.extend(own::scripts(repo, FOLDER, &[path], Role::Hook).await?);
        }
        Ok(programs)
    }
}

fn tidy_copy(repo: &Repo, files: &BTreeSet<String>) -> Result<Option<TidyCopy>> {
    repo.dir()?;
    let folder = repo.path.join(FOLDER).canonicalize();
    let folder = folder.or_usage(|| format!("cannot open `{FOLDER}`"))?;
    let inside = files.iter().filter_map(|path| path.strip_prefix(FOLDER)?.strip_prefix('/'));
    TidyCopy::of(&folder, &Vec::from_iter(inside), repo.limits().file_bytes)
}

fn warn_if_ignored(repo: &Repo, path: &str) -> Option<Finding> {
    let real = repo.dir().ok()?.canonicalize(path).ok()?;
    repo.entry(real.to_str()?).is_none().then(|| {
        Finding::warning(format!("Git ignores `{path}`, so it runs here but not in a clone"))
            .at(Place::file(path))
            .help("take it out of `.gitignore`, and commit it")
    })
}

async fn rules_for(stage: &str, mut guest: Guest) -> Result<Vec<String>, String> {
    let mut rules = guest.describe().await?;
    rules.retain(|rule| rule.runs_in(stage) || !stage::names().contains(&rule.stage.as_str()));
    Ok(rules.into_iter().map(|rule| rule.id).collect())
}

fn how_to_declare(path: &str) -> &'static str {
    match Language::of(path) {
        Some(Language::Python) => {
            "put `@hook` above each test, after `from a0kit.hook import hook`"
        }
        Some(Language::Js) => "pass each test to `hook(…)`, which you import from `a0kit/hook`",
        _ => "declare each test as in the project that `a0kit new hook DIR --lang LANG` writes",
    }
}

impl Hook {
    async fn component(
        runtime: &Arc<Runtime>,
        subject: &Subject,
        stage: &str,
        program: Program,
    ) -> Result<Self> {
        let rules = rules_for(stage, runtime.guest(&program, subject.view.clone()).await?).await;
        let path = &program.name;
        let wrong = |what: String| Error::usage(format!("`{path}` {what}")).at(Place::file(path));
        let rules = rules.map_err(|why| wrong(format!("does not load: {why}")))?;
        if rules.is_empty() {
            return Err(wrong(format!("declares no test for `{stage}`")).help(how_to_declare(path)));
        }
        Ok(Self::Component(program, rules))
    }

    /// One run for an executable, and one for each rule of a component. `evidence` gets the
    /// screenshots of those that fail.
    pub(super) async fn run(
        &self,
        runtime: &Arc<Runtime>,
        subject: &Subject,
        live: &Access,
        evidence: &mut Vec<String>,
    ) -> Result<Vec<HookRun>> {
        let repo = subject.repo();
        // Earlier ones are none of this hook's.
        ServerException::take(live, repo).await;
        match self {
            Self::Executable(hook) => {
                let run = hook.run(subject, live).await?;
                Ok(vec![hook_clues::add_to(run, "", live, repo, evidence).await?])
            }
            Self::Component(program, rules) => {
                let mut guest = runtime.guest(program, subject.view.clone()).await?;
                let live = live.for_caller(&program.name, program.digest, Grant::all());
                guest.connect(live.clone());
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
                        outcome.findings.into_iter().map(|it| to_wit(repo, it)).collect();
                    let (path, output) = (program.name.clone(), guest.take_output());
                    let run = HookRun { path, ending, findings, output };
                    runs.push(hook_clues::add_to(run, id, &live, repo, evidence).await?);
                }
                Ok(runs)
            }
        }
    }
}

pub(super) fn to_wit(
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
