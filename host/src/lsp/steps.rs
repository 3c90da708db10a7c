//! The steps that a plugin's feature files can use, as far as no host code is needed to know them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use regex::Regex;

use crate::check::{Checker, Subject};
use crate::finding::Finding;
use crate::place::Place;
use crate::repo::Repo;
use crate::rule::Level;
use crate::scenario::{self, Features, Library, STEPS, has_extension};
use crate::toolchain::{own, sources};
use crate::util::digest::Digest;

/// How long the plugin's own steps may take to load, their first compilation included.
const LOAD_TIME: Duration = Duration::from_secs(60);

/// A call or a decorator that defines a step, with a literal as its pattern.
const DEFINITION: &str = r#"(?i)\b(?:given|when|then|step|defineStep)\(\s*r?(?:"((?:[^"\\\n]|\\.)+)"|'((?:[^'\\\n]|\\.)+)'|`([^`$\n]+)`)"#;

pub(super) struct Steps {
    library: Library,
    /// The patterns in the text of the plugin's step files, each with its file.
    scanned: Vec<(String, String)>,
    /// Whether `run` would know no step but those of the library.
    is_complete: bool,
    /// Of the bundles and the step files. None if another attempt might load more.
    inputs: Option<Digest>,
}

impl Steps {
    /// None unless the plugin has a feature file. Only `with_own` runs its steps' top level, in the
    /// sandbox, which takes as long as they please.
    pub(super) async fn load(
        checker: &Checker,
        subject: &Subject,
        earlier: Option<&Arc<Self>>,
        with_own: bool,
    ) -> Option<Arc<Self>> {
        let Subject { view, catalogue, .. } = subject;
        let repo = subject.repo();
        repo.entries().iter().find(|entry| has_extension(&entry.path, &["feature"]))?;
        let files = sources::on_disk(repo, STEPS).ok()?;
        let inputs = digest(subject, &files);
        if let Some(earlier) = earlier.filter(|it| it.inputs == Some(inputs)) {
            return Some(earlier.clone());
        }
        let may_load = files.is_empty() || (with_own && !own::lack_interpreter(&files));
        let all = async {
            let components = scenario::step_components(repo, catalogue).await?;
            Library::of(&checker.runtime, view, &components).await
        };
        let all = match may_load {
            true => tokio::time::timeout(LOAD_TIME, all).await.ok().and_then(Result::ok),
            false => None,
        };
        let is_complete = all.as_ref().is_some_and(|library| library.faults.is_empty())
            && scenario::playwright_files(repo).is_empty();
        let library = match all {
            Some(library) => library,
            None => {
                let bundled: Vec<_> = scenario::bundled_steps(catalogue).collect();
                Library::of(&checker.runtime, view, &bundled).await.ok()?
            }
        };
        let scanned = if is_complete { Vec::new() } else { scan(repo, &files) };
        Some(Arc::new(Self { library, scanned, is_complete, inputs: may_load.then_some(inputs) }))
    }

    /// Each pattern with a few words about it.
    pub(super) fn patterns(&self) -> BTreeMap<&str, &str> {
        let scanned = self.scanned.iter().map(|(pattern, file)| (&**pattern, &**file));
        let defined = self.library.definitions.iter().rev().map(|it| {
            (&*it.written, if it.summary.is_empty() { &*it.source } else { &*it.summary })
        });
        scanned.chain(defined).collect()
    }

    /// The steps at which `run` is certain to stop, because they have no definition or several.
    pub(super) fn unbound(&self, repo: &Repo) -> Vec<Finding> {
        if !self.is_complete {
            return Vec::new();
        }
        let Features { scenarios, .. } = Features::of(repo);
        let to_run = scenarios.iter().filter(|scenario| scenario.skipped.is_none());
        let mut steps: Vec<_> =
            to_run.filter_map(|it| self.library.bind(it).err()).flatten().collect();
        // A background and an outline repeat their steps.
        let mut seen = BTreeSet::new();
        steps.retain(|step| seen.insert((step.at.path.clone(), step.at.line)));
        let findings = steps.into_iter().map(|step| {
            let patterns: Vec<_> = step.matches.iter().map(|(pattern, _)| &**pattern).collect();
            let finding = match patterns.is_empty() {
                true => Finding::warning(format!("the step `{}` is not defined", step.text))
                    .help(format!("use one that `a0kit steps` lists, or define it in `{STEPS}/`")),
                false => Finding::warning(format!("the step fits `{}`", patterns.join("` and `")))
                    .help("change the definitions, so that only one fits"),
            };
            let to_line_end = Place { end_column: Some(u32::MAX), ..step.at.place() };
            Finding { level: Level::Error, ..finding.at(to_line_end) }
        });
        findings.collect()
    }
}

fn read(repo: &Repo, path: &str) -> Vec<u8> {
    repo.own_file(path, repo.limits().file_bytes).ok().flatten().unwrap_or_default()
}

fn digest(subject: &Subject, files: &BTreeSet<String>) -> Digest {
    let bundles = subject.catalogue.bundles().map(|it| it.bundle.digest.hex().into_bytes());
    let files = files.iter().flat_map(|path| [path.clone().into(), read(subject.repo(), path)]);
    Digest::of_parts(bundles.chain(files))
}

/// Good enough to complete a step, and never to call one undefined.
fn scan(repo: &Repo, files: &BTreeSet<String>) -> Vec<(String, String)> {
    let Ok(definition) = Regex::new(DEFINITION) else { return Vec::new() };
    let mut found = Vec::new();
    for path in files.iter().filter(|path| !has_extension(path, &["wasm", "md"])) {
        let text = String::from_utf8_lossy(&read(repo, path)).into_owned();
        found.extend(definition.captures_iter(&text).map(|literal| {
            let (_, [pattern]) = literal.extract();
            let pattern = pattern.replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\");
            (pattern, path.clone())
        }));
    }
    found
}
