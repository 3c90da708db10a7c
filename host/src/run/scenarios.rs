//! Decides whether a run needs the browser and the scenarios, and runs them when a stage asks.

use std::sync::Arc;

use super::pause::Pause;
use super::plan::Plan;
use crate::browser::{Browser, Page, PageError, Preload};
use crate::error::Result;
use crate::report::PluginReport;
use crate::rule::{After, Rule};
use crate::scenario::{self, Features, Judges, NO_BROWSER, Results, Runner, has_extension};
use crate::stage::Scenarios;
use crate::wasm::live::Access;
use crate::wasm::live::behaviour::Record;

/// The scenarios of one plugin, through all its cases.
pub(super) struct ScenarioRuns {
    /// For hooks too. None under `--no-browser`.
    browser: Option<Arc<Browser>>,
    /// Or else why there is nothing to run.
    runner: Result<Runner, &'static str>,
    pub has_scenarios: bool,
    /// Whether a rule may compare the page with what it is without the plugin.
    compares_pages: bool,
    errors_without_plugin: Option<Vec<PageError>>,
    /// The last case in which they ran with the plugin, and what came of it.
    last: Option<(String, Results)>,
}

pub(super) enum ScenariosOutcome {
    /// What rules get to judge.
    Ran(Record),
    Skipped(&'static str),
}

impl ScenarioRuns {
    pub(super) async fn prepare(
        plan: &Plan,
        options: &scenario::Options,
        offline: bool,
    ) -> Result<Self> {
        let repo = plan.subject.repo();
        let browser = (!options.no_browser).then(|| options.browser_options(repo, offline));
        let browser = browser.transpose()?.map(Browser::new);

        let wanted = || plan.rules().map(|selected| selected.rule().after());
        let mut features = match wanted().any(|after| after == After::Scenarios) {
            true => Features::of(repo),
            false => Features::default(),
        };
        features.pick(&options.scenarios)?;
        if let Some(files) = &options.features {
            features.scenarios.retain(|scenario| files.contains(&scenario.at.path));
        }
        let has_scenarios = !features.scenarios.is_empty() || !features.faults.is_empty();
        let is_web_file = |path: &String| has_extension(path, &["html", "js", "mjs"]);
        let has_web_ui = browser.is_some() && plan.package.files.iter().any(is_web_file);
        let any_rule = |holds: fn(&Rule) -> bool| plan.rules().any(|it| holds(it.rule()));
        let compares_pages = has_web_ui
            && any_rule(|rule| rule.after().needs_browser() && !rule.opens_pages_on_demand());
        let wants_tour = compares_pages || (browser.is_some() && options.for_pictures);
        let pages_on_demand = any_rule(Rule::opens_pages_on_demand);

        let runner = if browser.is_none() && !(has_scenarios && pages_on_demand) {
            Err(NO_BROWSER)
        } else if has_scenarios || wants_tour {
            let judges = Judges {
                outcomes: any_rule(Rule::judges_outcomes),
                freezes: any_rule(Rule::judges_freezes),
                tour: wants_tour || !pages_on_demand,
                pages_on_demand,
            };
            let (runtime, subject, browser) =
                (plan.runtime.clone(), &plan.subject, browser.clone());
            let runner =
                Runner::new(runtime, subject, browser, features, options.trace, judges, has_web_ui);
            Ok(runner.await?)
        } else if has_web_ui {
            Err("there is no scenario")
        } else {
            Err("the plugin has no scenario and no web UI")
        };
        Ok(Self {
            browser,
            runner,
            has_scenarios,
            compares_pages,
            errors_without_plugin: None,
            last: None,
        })
    }

    /// Starts what would otherwise start on first use. It runs while A0 boots.
    pub(super) async fn warm_up(&self, preload: &Preload) -> Result<()> {
        if let Some(browser) = self.browser().filter(|_| self.compares_pages) {
            preload.want(browser);
        }
        match &self.runner {
            Ok(runner) => runner.warm_up().await,
            Err(_) => Ok(()),
        }
    }

    /// What rules get to judge before A0 is up, if a step has no single definition.
    pub(super) async fn unbound_steps(&self, live: &Access) -> Result<Option<Record>> {
        match &self.runner {
            Ok(runner) if self.has_scenarios => runner.unbound_steps(live).await,
            _ => Ok(None),
        }
    }

    pub(super) fn browser(&self) -> Option<Arc<Browser>> {
        self.browser.clone()
    }

    /// Notes the errors that the web UI has before the first install.
    pub(super) async fn visit_without_plugin(
        &mut self,
        live: &Access,
        loaded: Option<Page>,
    ) -> Result<()> {
        if let Some(runner) = self.runner.as_ref().ok().filter(|_| self.compares_pages) {
            self.errors_without_plugin = Some(runner.errors_without_plugin(live, loaded).await?);
        }
        Ok(())
    }

    /// Does what a stage's row says. The report gets what ran, even if an error ends it early.
    pub(super) async fn run(
        &mut self,
        wanted: Scenarios,
        left_residue: bool,
        live: &Access,
        report: &mut PluginReport,
        pause: Pause<'_>,
    ) -> Result<ScenariosOutcome> {
        let runner = match &self.runner {
            Ok(runner) => runner,
            Err(why) => return Ok(ScenariosOutcome::Skipped(why)),
        };
        let case = live.case_name();
        if wanted == Scenarios::WithPlugin {
            self.last = Some((case.into(), Results::default()));
        }
        let Some((_, results)) = self.last.as_mut().filter(|(ran_in, _)| ran_in == case) else {
            let why = "the scenarios have not run with the plugin in this command";
            return Ok(ScenariosOutcome::Skipped(why));
        };
        let ran = match wanted {
            Scenarios::NotRun => Ok(()),
            Scenarios::WithPlugin => {
                runner.run_with_plugin(live, results, async |it: &str| pause.at(it).await).await
            }
            Scenarios::RedProof if left_residue => {
                let why =
                    "the plugin left something behind, which could make a scenario pass without it";
                return Ok(ScenariosOutcome::Skipped(why));
            }
            Scenarios::RedProof => runner.red_proof(live, results).await,
        };
        report.scenarios.retain(|scenario| scenario.case != case);
        report.scenarios.extend(runner.report(results, case));
        report.evidence.append(&mut results.evidence);
        ran?;

        if self.errors_without_plugin.is_none() {
            self.errors_without_plugin = scenario::kept_errors(live).await?;
        }
        Ok(ScenariosOutcome::Ran(runner.record(results, self.errors_without_plugin.as_deref())))
    }
}

/// Tasks that are cut off may still hold the processes, so they are ended here.
impl Drop for ScenarioRuns {
    fn drop(&mut self) {
        self.runner.iter().for_each(Runner::stop);
        self.browser.iter().for_each(|browser| browser.stop());
    }
}
