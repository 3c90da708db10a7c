//! What `--watch` still has to run for one plugin: all that a save can affect, until it has passed.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::Progress;
use crate::check::{Selected, Subject};
use crate::repo::Repo;
use crate::report::{PluginReport, RuleResult, Status};
use crate::rule::{After, Rule};
use crate::scenario::{self, has_extension};
use crate::stage::{self, Scenarios};
use crate::util::mutex::lock;

/// The live rules, by what they do to the plugin. The static ones always run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// The install, the uninstall and what remains. Every other part needs this one.
    Lifecycle,
    Agent,
    Pages,
    Hooks,
    Scenarios,
}

const ALL: &[Part] = &[Part::Lifecycle, Part::Agent, Part::Pages, Part::Hooks, Part::Scenarios];

impl Part {
    fn of(rule: &Rule) -> Self {
        match rule.after() {
            After::Hooks => Self::Hooks,
            After::Pages => Self::Pages,
            After::Scenarios => Self::Scenarios,
            _ if rule.uses_agent() => Self::Agent,
            _ => Self::Lifecycle,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Lifecycle => "the install",
            Self::Agent => "the agent",
            Self::Pages => "the pages",
            Self::Hooks => "the hooks",
            Self::Scenarios => "the scenarios",
        }
    }

    /// A file that is not known here may affect everything.
    fn affected_by(repo: &Repo, path: &str) -> &'static [Self] {
        let is_under = |path: &str, folders: &[&str]| folders.iter().any(|it| path.starts_with(it));
        let in_plugin = repo.plugin_path("").and_then(|folder| path.strip_prefix(&folder));
        let name = in_plugin.unwrap_or(path);
        let is_text = !name.contains('.') || has_extension(name, &["md", "txt", "rst"]);
        let is_about = ["README", "CHANGELOG", "LICENSE", "CONTRIBUTING"];
        let is_about = is_text && !name.contains('/') && is_under(&name.to_uppercase(), &is_about);
        match in_plugin.unwrap_or_default() {
            _ if is_about || is_under(path, &["docs/", ".github/", "tests/test_"]) => &[],
            _ if is_under(path, &["tests/e2e/hooks/"]) => &[Self::Lifecycle, Self::Hooks],
            _ if is_under(path, &["tests/e2e/features/", "tests/e2e/steps/"]) => {
                &[Self::Lifecycle, Self::Scenarios]
            }
            file if is_under(file, &["webui/", "extensions/webui/"]) => {
                &[Self::Lifecycle, Self::Pages, Self::Hooks, Self::Scenarios]
            }
            file if is_under(file, &["tools/", "prompts/"]) => {
                &[Self::Lifecycle, Self::Agent, Self::Hooks, Self::Scenarios]
            }
            _ => ALL,
        }
    }
}

/// At first it holds everything.
#[derive(Default)]
pub(super) struct Backlog(Mutex<State>);

#[derive(Default)]
struct State {
    /// The parts that have passed, and that no save has affected since.
    passed: BTreeSet<Part>,
    /// The only feature files whose scenarios have to run, unless all have to.
    features: Option<BTreeSet<String>>,
    /// The files that were saved since the last run.
    saved: BTreeSet<String>,
}

impl Backlog {
    pub(super) fn add(&self, saved: &BTreeSet<String>) {
        lock(&self.0).saved.extend(saved.iter().cloned());
    }

    /// Takes out the rules that need not run now, and says which.
    pub(super) fn narrow(&self, subject: &mut Subject, progress: &Progress) {
        let mut state = lock(&self.0);
        for path in std::mem::take(&mut state.saved) {
            state.note(subject.repo(), path);
        }
        subject.rules.retain(|it| !is_for_full_run(it.rule()));
        let is_due =
            |it: &Selected| it.rule().is_static() || !state.passed.contains(&Part::of(it.rule()));
        // Under `--no-check` there may be nothing else to show.
        if !subject.rules.iter().any(is_due) {
            *state = State::default();
            return;
        }
        let left_out = subject.rules.iter().filter(|it| !is_due(it)).map(|it| Part::of(it.rule()));
        let mut names = Vec::from_iter(BTreeSet::from_iter(left_out).into_iter().map(Part::name));
        names.extend(state.features.is_some().then_some("the other features"));
        subject.rules.retain(is_due);
        if !names.is_empty() {
            progress.note(&format!("not run again, as no save affects them: {}", names.join(", ")));
        }
    }

    /// The options for the scenarios that have to run.
    pub(super) fn scenarios(&self, mut options: scenario::Options) -> scenario::Options {
        let state = lock(&self.0);
        if state.passed.contains(&Part::Scenarios) {
            options.scenarios.clear();
        }
        scenario::Options { features: state.features.clone(), ..options }
    }

    /// Takes out the parts that have passed in this run.
    pub(super) fn settle(&self, subject: &Subject, report: &PluginReport) {
        let has_passed = |result: &RuleResult| {
            let mut stages = report.stages.iter().filter(|it| it.status != Status::Skipped);
            result.status < Status::Error
                && stages.any(|it| (&it.stage, &it.case) == (&result.stage, &result.case))
        };
        let live = subject.rules.iter().map(Selected::rule).filter(|rule| !rule.is_static());
        let open = live
            .filter(|rule| !report.results.iter().filter(|it| it.rule == rule.id).all(has_passed));
        let open = BTreeSet::from_iter(open.map(Part::of));
        // What a plugin leaves behind may come from any use of it, so all that ran has to run again.
        if report.error.is_some() || open.contains(&Part::Lifecycle) {
            return;
        }
        let mut state = lock(&self.0);
        state.passed = ALL.iter().copied().filter(|part| !open.contains(part)).collect();
        if !open.is_empty() {
            state.passed.remove(&Part::Lifecycle);
        }
        if !open.contains(&Part::Scenarios) {
            state.features = None;
        }
    }
}

impl State {
    fn note(&mut self, repo: &Repo, path: String) {
        let parts = Part::affected_by(repo, &path);
        if parts.contains(&Part::Scenarios) {
            if !has_extension(&path, &["feature"]) {
                self.features = None;
            } else if self.passed.contains(&Part::Scenarios) || self.features.is_some() {
                self.features.get_or_insert_default().insert(path);
            }
        }
        self.passed.retain(|part| !parts.contains(part));
    }
}

/// The red-proof, and the stages beyond a plain install and uninstall.
fn is_for_full_run(rule: &Rule) -> bool {
    stage::all().filter(|stage| stage.name == rule.stage).any(|stage| {
        !stage.is_required
            || (stage.scenarios == Scenarios::RedProof && rule.after() == After::Scenarios)
    })
}
