//! One repository with the rules that apply to it: turns what guests say into its report.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Selected;
use super::selection::settings_for;
use crate::bundle::Catalogue;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::place::{Place, Source};
use crate::repo::Repo;
use crate::report::baseline::Baseline;
use crate::report::waivers::{Coverage, Waivers};
use crate::report::{self, A0, Inputs, Omitted, PluginReport, RuleResult, Status};
use crate::util::digest::Digest;
use crate::wasm::{Outcome, Reported, Spot, Stop, View};

#[derive(Clone)]
pub struct Subject {
    pub view: Arc<View>,
    pub catalogue: Catalogue,
    /// The rules that are on, static and live, in the order of their components.
    pub rules: Vec<Selected>,
    /// Only then can a live rule's waiver be called unused.
    pub runs_every_case: bool,
    pub(super) warnings: Vec<Finding>,
    pub(super) waivers: Arc<Waivers>,
    pub(super) baseline: Arc<Baseline>,
}

impl Subject {
    pub fn repo(&self) -> &Repo {
        &self.view.repo
    }

    /// The selected rules of a stage, in the order that they run.
    pub fn rules_in(&self, stage: &str) -> Vec<&Selected> {
        let mut rules: Vec<_> = self.rules.iter().filter(|it| it.rule().runs_in(stage)).collect();
        rules.sort_by_key(|selected| selected.rule().after());
        rules
    }

    /// A report with no results yet.
    pub fn report(&self) -> PluginReport {
        let View { repo, facts, profile, .. } = &*self.view;
        PluginReport {
            path: repo.path.to_string_lossy().into(),
            name: repo.plugin_name(),
            profile: Some(*profile),
            warnings: [&repo.settings.warnings[..], &self.warnings].concat(),
            a0: A0 { release: facts.release.clone(), exact: facts.exact, loads_on: None },
            ..PluginReport::default()
        }
    }

    /// Gives a rule's outcome its levels, places, waivers and status. Only wrong options are an error.
    pub fn judge(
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
        let mask = |text: String| self.view.secrets.mask(text);
        let mut sources = Sources::new(&self.view);
        let finding = |reported: Reported| Finding {
            place: reported.path.map(|path| sources.place(path, reported.spot)).unwrap_or_default(),
            level: level(reported.lowered.is_some()),
            message: mask(reported.message),
            help: reported.help.map(mask),
            lowered: reported.lowered.map(mask),
            waived: None,
            edits: reported.edits,
        };
        let mut result = RuleResult {
            rule: rule.id.clone(),
            status,
            stage: stage.into(),
            case: case.map(str::to_owned),
            component: selected.member.component().digest,
            summary: rule.summary.clone(),
            reason: reason.map(mask),
            broke: status == Status::Error,
            findings: outcome.findings.into_iter().map(finding).collect(),
            omitted: (outcome.omitted > 0).then(|| Omitted {
                count: outcome.omitted,
                level: level(outcome.omitted_lowered >= outcome.omitted),
            }),
        };
        if !rule.is_mandatory() {
            self.waivers.apply(&mut result);
            self.baseline.apply(&mut result, self.repo());
        }
        result.derive_status();
        Ok(result)
    }

    /// Completes a report once no more rules will run.
    pub fn conclude(&self, report: &mut PluginReport) {
        let coverage = Coverage {
            rules: self.catalogue.rules().collect(),
            profile: self.view.profile,
            runs_every_case: self.runs_every_case,
        };
        report.warnings.extend(self.waivers.review(self.repo(), &coverage, report));
        report.warnings.extend(self.baseline.review(report));
        report.inputs = self.inputs();
        self.mask_again(report);
        report.derive_status();
    }

    /// Accepts the findings of `report` for now, and returns how many the baseline then holds.
    pub fn write_baseline(&self, report: &PluginReport) -> Result<usize> {
        self.baseline.write(self.repo(), &self.catalogue.rules().collect::<Vec<_>>(), report)
    }

    /// The bundles in force, as a report lists them.
    pub fn bundles(&self) -> Vec<report::Bundle> {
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

    pub fn learn_secrets(&self, outcome: &Outcome) {
        let concealed: Vec<_> = outcome.findings.iter().filter(|it| it.concealed).collect();
        for in_one_file in concealed.chunk_by(|a, b| a.path == b.path) {
            let text =
                in_one_file[0].path.as_ref().and_then(|path| self.repo().read_text(path).ok());
            for reported in in_one_file {
                if let (Some(text), Spot::Span(range)) = (&text, &reported.spot) {
                    self.view.secrets.add(text.get(range.clone()).unwrap_or_default());
                }
            }
        }
        if outcome.omitted > 0 && !concealed.is_empty() {
            self.view.secrets.admit_unknown();
        }
    }

    /// A rule may find a secret that the configuration, or an earlier result, shows too.
    fn mask_again(&self, report: &mut PluginReport) {
        let mask = |text: &mut String| *text = self.view.secrets.mask(std::mem::take(text));
        let findings = report.results.iter_mut().flat_map(|result| &mut result.findings);
        for Finding { message, help, place, lowered, waived, edits, .. } in
            findings.chain(&mut report.warnings)
        {
            let excerpt = place.excerpt.as_mut().map(|excerpt| &mut excerpt.text);
            let texts = [Some(message), help.as_mut(), lowered.as_mut(), waived.as_mut(), excerpt];
            texts.into_iter().flatten().for_each(mask);
            // A masked replacement would be a wrong fix.
            if edits
                .iter()
                .any(|edit| self.view.secrets.mask(&edit.replacement) != edit.replacement)
            {
                edits.clear();
            }
        }
    }

    fn inputs(&self) -> Inputs {
        let repo = self.repo();
        let mut config = repo.config().to_json();
        if let Some(Value::Object(variables)) = config.get_mut("e2e_pod_env") {
            variables.values_mut().for_each(|value| *value = "***".into());
        }
        let masked = self.view.secrets.mask(Value::from(config).to_string());
        let listing = repo.entries().iter().map(|entry| {
            format!("{:?} {} {} {}", entry.kind, entry.size, entry.executable, entry.path)
        });
        Inputs {
            commit: repo.commit.clone(),
            config: serde_json::from_str(&masked).unwrap_or_default(),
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
pub struct Sources<'a> {
    view: &'a View,
    read: BTreeMap<String, Option<Source>>,
}

impl<'a> Sources<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, read: BTreeMap::new() }
    }

    pub fn place(&mut self, path: String, spot: Spot) -> Place {
        let View { repo, secrets, .. } = self.view;
        let shown = secrets.mask(&path);
        let source = match spot {
            Spot::WholeFile => &None,
            _ => self.read.entry(path).or_insert_with_key(|path| {
                Some(Source::new(&shown, secrets.mask(repo.read_text(path).ok()?)))
            }),
        };
        let place = match (source, spot) {
            (Some(source), Spot::Span(range)) => source.span(range),
            (Some(source), Spot::Position { line, column }) => source.at(line, column),
            (None, Spot::Position { line, column }) => Place::position(shown, line, column),
            _ => Place::file(shown),
        };
        Place { excerpt: place.excerpt.filter(|_| secrets.are_all_known()), ..place }
    }
}
