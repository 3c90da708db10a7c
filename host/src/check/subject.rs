//! One repository with the rules that apply to it: turns what guests say into its report.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::Value;

use super::Selected;
use super::components::Kept;
use super::selection::settings_for;
use crate::bundle::Catalogue;
use crate::error::{Error, Result};
use crate::finding::{Edit, Finding};
use crate::place::{Place, Source};
use crate::repo::{Repo, Unsaved};
use crate::report::baseline::Baseline;
use crate::report::waivers::{Coverage, Waivers};
use crate::report::{self, A0, Inputs, Omitted, PluginReport, RuleResult, Status};
use crate::stage::Stage;
use crate::util::digest::Digest;
use crate::util::secrets;
use crate::wasm::{Outcome, Reported, Spot, Stop, View};

#[derive(Clone)]
pub(crate) struct Subject {
    pub view: Arc<View>,
    pub catalogue: Catalogue,
    /// The rules that are on, static and live, in the order of their components.
    pub rules: Vec<Selected>,
    /// Only then can a live rule's waiver be called unused.
    pub runs_every_case: bool,
    pub(super) warnings: Vec<Finding>,
    pub(super) waivers: Arc<Waivers>,
    pub(super) baseline: Arc<Baseline>,
    /// None unless an editor will have it checked again.
    pub(super) kept: Option<Arc<Kept>>,
}

impl Subject {
    pub(crate) fn repo(&self) -> &Repo {
        &self.view.repo
    }

    /// The repository with other unsaved texts, whose check runs only the components that have read
    /// a changed file. It takes the place of `self`. None if the repository must be opened again.
    pub(crate) fn edited(&self, unsaved: &Unsaved) -> Option<Self> {
        let (repo, changed) = self.repo().edited(unsaved)?;
        let view = self.view.with_repo(Arc::new(repo));
        self.kept.as_ref()?.follow(&view, &changed);
        Some(Self { view, ..self.clone() })
    }

    /// The selected rules of a stage, in the order that they run.
    pub(crate) fn rules_in(&self, stage: &str) -> Vec<&Selected> {
        let mut rules: Vec<_> = self.rules.iter().filter(|it| it.rule().runs_in(stage)).collect();
        rules.sort_by_key(|selected| selected.rule().after());
        rules
    }

    /// The rows of `table` that run for the selected rules.
    pub(crate) fn stages_of(&self, table: &[Stage]) -> Vec<Stage> {
        let has_rule = |stage: &Stage| self.rules.iter().any(|it| it.rule().stage == stage.name);
        table.iter().filter(|stage| stage.is_required || has_rule(stage)).copied().collect()
    }

    /// A report with no results yet.
    pub(crate) fn report(&self) -> PluginReport {
        let View { repo, facts, profile, .. } = &*self.view;
        PluginReport {
            path: repo.path.to_string_lossy().into(),
            name: repo.plugin_name(),
            profile: Some(*profile),
            warnings: [&repo.settings.warnings[..], &self.warnings].concat(),
            a0: A0 { release: facts.release.clone(), exact: facts.exact, ..A0::default() },
            ..PluginReport::default()
        }
    }

    /// Gives a rule's outcome its levels, places, waivers and status. Only wrong options are an error.
    pub(crate) fn judge(
        &self,
        selected: &Selected,
        outcome: Outcome,
        stage: &str,
        case: Option<&str>,
    ) -> Result<RuleResult> {
        let rule = selected.rule();
        self.learn_secrets(&outcome);
        let (status, reason) = match outcome.stop {
            None => (Status::Pass, None),
            Some(Stop::Skipped(why)) => (Status::Skipped, Some(why)),
            Some(Stop::Broke(why)) => (Status::Error, Some(why)),
            Some(Stop::BadOptions(why)) => return Err(self.bad_options(selected, &why)),
        };
        let level = |lowered| if lowered { selected.lowered_level } else { selected.level };
        let mut sources = Sources::new(&self.view);
        let finding = |reported: Reported| Finding {
            place: reported.path.map(|path| sources.place(path, reported.spot)).unwrap_or_default(),
            level: level(reported.lowered.is_some()),
            message: reported.message,
            help: reported.help,
            lowered: reported.lowered,
            waived: None,
            edits: self.outside_links(reported.edits),
        };
        let mut result = RuleResult {
            conversations: Vec::new(),
            rule: rule.id.clone(),
            status,
            stage: stage.into(),
            case: case.map(str::to_owned),
            component: selected.member.component().digest,
            summary: rule.summary.clone(),
            reason,
            broke: status == Status::Error,
            kept: false,
            findings: outcome.findings.into_iter().map(finding).collect(),
            omitted: (outcome.omitted > 0).then(|| Omitted {
                count: outcome.omitted,
                level: level(outcome.omitted_lowered >= outcome.omitted),
            }),
        };
        if rule.lists_kept() {
            result.mark_kept();
        } else if !rule.is_mandatory() {
            self.waivers.apply(&mut result);
            self.baseline.apply(&mut result, self.repo());
        }
        result.derive_status();
        Ok(result)
    }

    /// A file behind a link may serve other plugins too, so no fix to it is safe.
    fn outside_links(&self, edits: Vec<Edit>) -> Vec<Edit> {
        let is_linked = |edit: &Edit| self.repo().entry(&edit.path).is_some_and(|it| it.is_linked);
        if edits.iter().any(is_linked) { Vec::new() } else { edits }
    }

    /// Completes a report once no more rules will run.
    pub(crate) fn conclude(&self, report: &mut PluginReport) {
        let coverage = Coverage {
            rules: self.catalogue.rules().collect(),
            profile: self.view.profile,
            runs_every_case: self.runs_every_case,
        };
        report.warnings.extend(self.waivers.review(self.repo(), &coverage, report));
        report.warnings.extend(self.baseline.review(report));
        report.inputs = self.inputs();
        report.derive_status();
    }

    /// Accepts the findings of `report` for now, and returns how many the baseline then holds.
    pub(crate) fn write_baseline(&self, report: &PluginReport) -> Result<usize> {
        self.baseline.write(self.repo(), &self.catalogue.rules().collect::<Vec<_>>(), report)
    }

    /// The bundles in force, as a report lists them.
    pub(crate) fn bundles(&self) -> Vec<report::Bundle> {
        let component = |it: &crate::bundle::Component| report::Component {
            name: it.name.clone(),
            digest: it.digest,
            world: it.world,
        };
        let bundles = self.catalogue.bundles().map(|loaded| report::Bundle {
            name: loaded.name().into(),
            version: loaded.bundle.manifest.version.to_string(),
            digest: loaded.bundle.digest,
            source: loaded.source.to_string(),
            pinned: loaded.pinned,
            signed_by: loaded.signed_by.clone(),
            grants: loaded.grants.clone(),
            components: loaded.bundle.manifest.components.iter().map(component).collect(),
        });
        bundles.collect()
    }

    pub(crate) fn learn_secrets(&self, outcome: &Outcome) {
        let concealed: Vec<_> = outcome.findings.iter().filter(|it| it.concealed).collect();
        for in_one_file in concealed.chunk_by(|a, b| a.path == b.path) {
            let text =
                in_one_file[0].path.as_ref().and_then(|path| self.repo().read_text(path).ok());
            for reported in in_one_file {
                if let (Some(text), Spot::Span(range)) = (&text, &reported.spot) {
                    secrets::add(text.get(range.clone()).unwrap_or_default());
                }
            }
        }
        if outcome.omitted > 0 && !concealed.is_empty() {
            self.view.has_unknown_secrets.store(true, Ordering::Relaxed);
        }
    }

    fn inputs(&self) -> Inputs {
        let repo = self.repo();
        let mut config = Value::from(repo.config().to_json());
        secrets::mask_json(&mut config);
        if let Some(Value::Object(variables)) = config.get_mut("e2e_pod_env") {
            variables.values_mut().for_each(|value| *value = "***".into());
        }
        let listing = repo.entries().iter().map(|entry| {
            format!("{:?} {} {} {}", entry.kind, entry.size, entry.executable, entry.path)
        });
        Inputs {
            commit: repo.commit.clone(),
            config: serde_json::from_value(config).unwrap_or_default(),
            bundles: self.catalogue.bundles().map(|loaded| loaded.bundle.digest).collect(),
            baseline: self.baseline.digest,
            expired_waivers: self.waivers.expired(),
            listing: Some(Digest::of_parts(listing)),
            files: self.view.reads(),
        }
    }

    fn bad_options(&self, selected: &Selected, why: &str) -> Error {
        let id = &selected.rule().id;
        let settings = settings_for(selected.rule(), self.repo());
        let name = settings.last().map_or(id.as_str(), |(name, _)| name);
        Error::usage(format!("the options of `{id}` are wrong: {why}"))
            .at(self.repo().settings.locate(&["rules", name, "options"]))
            .help(format!("`a0kit explain {id}` lists them"))
    }
}

/// The repository's files with their secrets masked, each read once.
pub(crate) struct Sources<'a> {
    view: &'a View,
    read: BTreeMap<String, Option<Source>>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(view: &'a View) -> Self {
        Self { view, read: BTreeMap::new() }
    }

    pub(crate) fn place(&mut self, path: String, spot: Spot) -> Place {
        let View { repo, has_unknown_secrets, .. } = self.view;
        let source = match spot {
            Spot::WholeFile => &None,
            _ => self.read.entry(path.clone()).or_insert_with_key(|path| {
                let text = repo.read_text(path).ok()?;
                // The rule's message may quote the file too.
                secrets::learn_source(&text);
                Some(Source::new(path, secrets::mask(text)))
            }),
        };
        let place = match (source, spot) {
            (Some(source), Spot::Span(range)) => source.span(range),
            (Some(source), Spot::Position { line, column }) => source.at(line, column),
            (None, Spot::Position { line, column }) => Place::position(path, line, column),
            _ => Place::file(path),
        };
        let excerpt = place.excerpt.filter(|_| !has_unknown_secrets.load(Ordering::Relaxed));
        Place { excerpt, ..place }
    }
}
