//! Runs the static rules, and prepares a repository for the live ones.

pub mod baseline;
mod compare;
mod extraction;
pub mod fix;
mod releases;
mod selection;
mod subject;
mod waivers;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub use compare::VerdictChange;
use futures_util::future::try_join_all;
pub use selection::{SELECT_OTHERS, Selected};
pub(crate) use subject::Sources;
pub use subject::Subject;
use tokio::sync::OnceCell;

use self::baseline::Baseline;
use self::waivers::Waivers;
use crate::bundle::{Catalogue, Choice, Loader};
use crate::error::{Context, Error, Result};
use crate::facts::{Facts, Table};
use crate::repo::Repo;
use crate::report::{PluginReport, Request, Stage, Status};
use crate::rule::{CHECK, Level, Profile};
use crate::wasm::{Compiler, Engine, Outcome, Stop, View};

/// What the command line says about rules.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "rules")]
#[command(next_help_heading = "Rules")]
pub struct Options {
    /// Which rules run, and at which level [default: the repository's, else `plugin`]
    #[arg(long, ignore_case = true)]
    pub profile: Option<Profile>,
    /// Run only this rule or family
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Judge against this release of A0 [default: the newest known, or the image's]
    #[arg(long, value_name = "X.Y")]
    pub a0_version: Option<String>,
    /// Judge against the A0 checkout or fork in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "a0_version")]
    pub a0_source: Option<PathBuf>,
    /// How to compile components that are not cached
    #[arg(long, env = "A0KIT_COMPILER", value_enum, default_value_t, hide_short_help = true)]
    pub compiler: Compiler,
    #[command(flatten)]
    pub bundles: Choice,
}

impl Options {
    /// These options, as a report of `command` records them.
    pub fn request(&self, command: &str) -> Request {
        Request {
            command: command.into(),
            profile: self.profile,
            only: self.only.clone(),
            bundles: self.bundles.bundles.clone(),
            a0_version: self.a0_version.clone(),
            a0_source: self.a0_source.as_ref().map(|dir| dir.to_string_lossy().into()),
            ..Request::default()
        }
    }
}

/// One per command, shared by all its repositories.
pub struct Checker {
    pub engine: Arc<Engine>,
    pub loader: Loader,
    pub options: Options,
    source_facts: OnceCell<Table>,
}

impl Checker {
    pub fn new(options: Options) -> Result<Arc<Self>> {
        let engine = Engine::new(options.compiler)?;
        let loader = Loader::new(engine.clone(), options.bundles.clone());
        Ok(Arc::new(Self { engine, loader, options, source_facts: OnceCell::new() }))
    }

    /// Reads a repository's configuration and lock, and selects its rules.
    pub async fn open(&self, path: &Path) -> Result<Subject> {
        let repo = Repo::open(path)?;
        let catalogue = self.loader.catalogue(&repo).await?;
        self.prepare(Arc::new(repo), catalogue).await
    }

    pub async fn prepare(&self, repo: Arc<Repo>, catalogue: Catalogue) -> Result<Subject> {
        let selection::Selection { mut rules, warnings } =
            selection::select(&catalogue, &repo, &self.options)?;
        rules.retain(|selected| selected.level != Level::Off);
        let facts = match &self.options.a0_source {
            None => Facts::of_release(catalogue.facts(), self.options.a0_version.as_deref())?,
            Some(source) => {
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
        })
    }

    /// Every rule that `--only` admits, with its level in this repository, even if that is off.
    pub fn levels(&self, repo: &Repo, catalogue: &Catalogue) -> Result<Vec<Selected>> {
        Ok(selection::select(catalogue, repo, &self.options)?.rules)
    }

    /// The concluded report of the static rules alone. Selecting none of them is an error.
    pub async fn check(&self, subject: &Subject) -> Result<PluginReport> {
        let mut report = subject.report();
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
        subject.conclude(&mut report);
        Ok(report)
    }

    /// Adds the `check` stage and its results to `report`. Components run side by side.
    pub async fn run_static(&self, subject: &Subject, report: &mut PluginReport) -> Result<()> {
        let started = Instant::now();
        let rules: Vec<_> =
            subject.rules.iter().filter(|it| it.rule().is_static()).cloned().collect();
        let components =
            rules.chunk_by(|a, b| a.member.component().digest == b.member.component().digest);
        let tasks = components.map(|rules| {
            tokio::spawn(run_component(self.engine.clone(), subject.view.clone(), rules.to_vec()))
        });
        let outcomes =
            try_join_all(tasks).await.or_no_verdict(|| "a0kit failed while a rule ran")?;
        let mut outcomes: Vec<_> = outcomes.into_iter().flatten().collect();
        // Any rule's excerpt may show the line on which another found a secret.
        outcomes.iter().for_each(|outcome| subject.learn_secrets(outcome));
        let needs: Vec<_> =
            outcomes.iter_mut().flat_map(|it| std::mem::take(&mut it.needs)).collect();
        for (selected, outcome) in rules.iter().zip(outcomes) {
            report.results.push(subject.judge(selected, outcome, None)?);
        }
        let statuses = || report.results.iter().map(|result| result.status);
        if subject.sees_every_bound(&self.options) && !statuses().any(|it| it == Status::Error) {
            report.a0.loads_on = Some(releases::range(&subject.view, &needs));
        }
        if !rules.is_empty() {
            let seconds = started.elapsed().as_secs_f64();
            report.stages.push(Stage {
                case: None,
                stage: CHECK.into(),
                status: Status::Pass,
                seconds,
            });
        }
        Ok(())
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

/// One outcome for each of the rules, which share a component.
async fn run_component(engine: Arc<Engine>, view: Arc<View>, rules: Vec<Selected>) -> Vec<Outcome> {
    let Some(first) = rules.first() else { return Vec::new() };
    let mut guest = engine.guest(&first.member.program(), view).await;
    let mut outcomes = Vec::new();
    for selected in &rules {
        outcomes.push(match &mut guest {
            Ok(guest) => guest.check(&selected.rule().id, &selected.options).await,
            Err(error) => Outcome::stopped(Stop::Broke(error.to_string())),
        });
    }
    outcomes
}
