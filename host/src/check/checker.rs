//! Opens repositories, and runs their static rules.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::OnceCell;

use super::{Options, SELECT_OTHERS, Selected, Subject, components, releases, selection};
use crate::bundle::{Catalogue, Loader};
use crate::error::{Context, Error, Result};
use crate::facts::{Facts, Table};
use crate::package::left_out;
use crate::process::HostCode;
use crate::repo::{Repo, Unsaved};
use crate::report::baseline::Baseline;
use crate::report::waivers::Waivers;
use crate::report::{PluginReport, RuleResult, StageResult, Status};
use crate::rule::{After, Level, Profile};
use crate::stage::CHECK;
use crate::wasm::{Runtime, View};

/// One per command, shared by all its repositories.
pub(crate) struct Checker {
    pub runtime: Arc<Runtime>,
    pub loader: Loader,
    pub options: Options,
    source_facts: OnceCell<Table>,
}

impl Checker {
    pub(crate) fn new(options: Options) -> Result<Arc<Self>> {
        let runtime = Runtime::new(options.compiler)?;
        let loader = Loader::new(runtime.clone(), options.bundles.clone());
        Ok(Arc::new(Self { runtime, loader, options, source_facts: OnceCell::new() }))
    }

    /// Reads a repository's configuration and lock, and selects its rules.
    pub(crate) async fn open(&self, path: &Path) -> Result<Subject> {
        self.open_repo(Repo::open(path)?).await
    }

    /// The same with an editor's texts. A check of it keeps what [`Subject::edited`] can use again.
    pub(crate) async fn open_unsaved(&self, path: &Path, unsaved: Unsaved) -> Result<Subject> {
        let subject = self.open_repo(Repo::open_unsaved(path, unsaved)?).await?;
        Ok(Subject { kept: Some(Arc::default()), ..subject })
    }

    async fn open_repo(&self, repo: Repo) -> Result<Subject> {
        let repo = repo.with_host_code(self.options.host_code);
        let catalogue = self.loader.catalogue(&repo).await?;
        self.prepare(repo, catalogue).await
    }

    /// Opens a repository only to pack it, as the bundles of its own lock say.
    pub(crate) async fn open_to_pack(path: &Path, host_code: HostCode) -> Result<Repo> {
        let repo = Repo::open(path)?.with_host_code(host_code);
        let catalogue = Self::new(Options::default())?.loader.catalogue(&repo).await?;
        repo.with_packing(catalogue.packing()?)
    }

    pub(crate) async fn prepare(&self, repo: Repo, catalogue: Catalogue) -> Result<Subject> {
        let repo = Arc::new(repo.with_packing(catalogue.packing()?)?);
        let selection::Selection { mut rules, warnings } =
            selection::select(&catalogue, &repo, &self.options)?;
        rules.retain(|selected| selected.level != Level::Off);
        let facts = match (&self.options.a0_source, &self.options.a0_version) {
            (None, Some(release)) => Facts::of_release(catalogue.facts(), Some(release))?,
            (None, None) => {
                Facts::of_release(catalogue.facts(), repo.config().a0_version.as_deref())
                    .map_err(|error| error.at(repo.settings.locate(&["a0_version"])))?
            }
            (Some(source), _) => {
                let extracted = self.source_facts.get_or_try_init(async || {
                    self.table_of(&catalogue, source).await.map(|tsv| Table::new(tsv.into()))
                });
                Facts::of_source(catalogue.facts(), extracted.await?.clone())
            }
        };
        let profile = selection::profile(&repo, &self.options);
        Ok(Subject {
            waivers: Arc::new(Waivers::new(&repo, self.options.bundles.bundles.is_empty())?),
            baseline: Arc::new(Baseline::read(&repo)?),
            view: View::new(repo, Arc::new(facts), profile),
            catalogue,
            rules,
            runs_every_case: false,
            warnings,
            kept: None,
        })
    }

    /// Every rule that `--only` admits, with its level in this repository, even if that is off.
    pub(crate) fn levels(&self, repo: &Repo, catalogue: &Catalogue) -> Result<Vec<Selected>> {
        Ok(selection::select(catalogue, repo, &self.options)?.rules)
    }

    /// The concluded report of the static rules alone. Selecting none of them is an error.
    pub(crate) async fn check(&self, subject: &Subject) -> Result<PluginReport> {
        let mut report = subject.report();
        let repo = subject.view.repo.clone();
        let left_out = tokio::task::spawn_blocking(move || left_out::find(&repo));
        self.run_static(subject, &mut report).await?;
        if report.results.is_empty() {
            let profile = subject.view.profile;
            return Err(Error::usage(format!(
                "no static rule is selected in the profile `{profile}`"
            ))
            .help(SELECT_OTHERS));
        }
        let all_skipped = report.results.iter().all(|result| result.status == Status::Skipped);
        if all_skipped && subject.repo().plugin_dir.is_none() {
            let error =
                Error::no_verdict("no plugin was found, and every selected rule was skipped");
            report.error = Some(error.help("run a0kit in a plugin's repository"));
        }
        report.warnings.extend(left_out.await.or_no_verdict(|| "a0kit failed")??);
        subject.conclude(&mut report);
        Ok(report)
    }

    /// Adds the `check` stage and its results to `report`, and gives the stage's status.
    #[tracing::instrument(name = "stage", level = "debug", skip_all, fields(name = %CHECK))]
    pub(crate) async fn run_static(
        &self,
        subject: &Subject,
        report: &mut PluginReport,
    ) -> Result<Status> {
        subject.repo().require_plugin_dir()?;
        let started = Instant::now();
        let rules = subject.rules.iter().filter(|it| it.rule().is_static()).cloned();
        let (last, mut rules): (Vec<_>, Vec<_>) =
            rules.partition(|it| it.rule().after() == After::Everything);
        let Subject { view, kept, .. } = subject;
        let mut outcomes = components::run(&self.runtime, view, &rules, kept.as_ref()).await?;
        let needs: Vec<_> =
            outcomes.iter_mut().flat_map(|it| std::mem::take(&mut it.needs)).collect();
        subject.view.excluded_releases.get_or_init(|| releases::excluded(&subject.view, &needs));
        // These depend on the other rules' outcomes, so theirs are never kept.
        outcomes.extend(components::run(&self.runtime, view, &last, None).await?);
        rules.extend(last);
        // Any rule's excerpt may show the line on which another found a secret.
        outcomes.iter().for_each(|outcome| subject.learn_secrets(outcome));
        let unread: Vec<_> = outcomes.iter_mut().map(|it| std::mem::take(&mut it.unread)).collect();
        let mut results = (rules.iter().zip(outcomes))
            .map(|(selected, outcome)| subject.judge(selected, outcome, CHECK, None))
            .collect::<Result<Vec<_>>>()?;
        skip_if_already_failed(&mut results, &unread);
        let statuses = || results.iter().map(|result| result.status);
        if subject.sees_every_bound(&self.options) && !statuses().any(|it| it == Status::Error) {
            report.a0.loads_on = Some(releases::range(&subject.view, &needs));
        }
        let status = statuses().fold(Status::Pass, Status::with_rule);
        if !rules.is_empty() {
            let seconds = started.elapsed().as_secs_f64();
            report.stages.push(StageResult { case: None, stage: CHECK.into(), status, seconds });
        }
        report.results.extend(results);
        Ok(status)
    }
}

impl Subject {
    /// Any rule may bound the range of releases, so it is known only when none is left out.
    fn sees_every_bound(&self, options: &Options) -> bool {
        let settings = self.repo().config().rules.iter();
        let mut turned_off = settings.filter(|(_, setting)| setting.level() == Some(Level::Off));
        let gates = |name: &str| {
            let mut named = self.catalogue.rules().filter(|rule| rule.is_named_by(name));
            named.any(|rule| rule.is_static() && rule.level(Profile::Plugin) == Level::Error)
        };
        options.only.is_empty()
            && !turned_off.any(|(name, _)| gates(name))
            && self.repo().plugin_dir.is_some()
            && !self.view.facts.releases().is_empty()
    }
}

/// One fault gives one finding: a rule that could not read a file is merely skipped when that file
/// fails the check anyway. `unread` has the files of each result.
fn skip_if_already_failed(results: &mut [RuleResult], unread: &[Vec<String>]) {
    let findings = results.iter().flat_map(|result| &result.findings);
    let errors = findings.filter(|it| it.level == Level::Error && it.waived.is_none());
    let failed: BTreeSet<_> = errors.filter_map(|it| it.place.path.clone()).collect();
    for (result, unread) in results.iter_mut().zip(unread) {
        if !unread.is_empty() && unread.iter().all(|path| failed.contains(path)) {
            (result.status, result.broke) = (Status::Skipped, false);
            result.derive_status();
        }
    }
}
