//! Where scenarios join the lifecycle.

use std::sync::Arc;

use super::plan::Turn;
use super::{Plan, Stage, TrialOptions, load_component};
use crate::browser::{Browser, PageError};
use crate::check::{Selected, Subject};
use crate::error::{Error, Result};
use crate::report::{PluginReport, Status};
use crate::rule::Grant;
use crate::scenario::{self, Component, Features, Pass, Runner, STEPS, Setup, has_extension};
use crate::toolchain::own;
use crate::util::text::Place;
use crate::wasm::live::{Live, Scene};
use crate::wasm::{Engine, Outcome, Stop};

/// Scenarios run for the rules of this family. The others that are `after` them need only a page.
const FAMILY: &str = "behaviour";

pub struct Behaviour {
    engine: Arc<Engine>,
    /// For hooks too. None under `--no-browser`.
    browser: Option<Arc<Browser>>,
    /// Or else why there is nothing to run.
    runner: Result<Runner, &'static str>,
    /// Whether a rule compares the page with what it is without the plugin.
    compares_pages: bool,
    errors_without_plugin: Option<Vec<PageError>>,
    /// The pass with the plugin, and its case.
    pass: Option<(String, Pass)>,
}

/// The plugin's own step components, then those of its bundles.
pub async fn step_components(subject: &Subject, no_host_code: bool) -> Result<Vec<Component>> {
    let repo = subject.repo();
    // Git often ignores what is built.
    let on_disk =
        repo.dir().ok().and_then(|dir| dir.read_dir(STEPS).ok()).into_iter().flatten().flatten();
    let on_disk = on_disk.map(|entry| format!("{STEPS}/{}", entry.file_name().to_string_lossy()));
    let listed = repo.entries().iter().map(|entry| entry.path.clone());
    let mut paths: Vec<_> =
        listed.filter(|path| path.starts_with(&format!("{STEPS}/"))).chain(on_disk).collect();
    paths.retain(|path| has_extension(path, &["wasm"]));
    paths.sort();
    paths.dedup();
    let mut programs = own::steps(repo, STEPS, no_host_code).await?;
    for path in paths {
        let Some((program, shape)) = load_component(repo, &path).await? else { continue };
        if !shape.has_steps {
            return Err(Error::usage(format!("`{path}` exports no steps"))
                .at(Place::file(&path))
                .help(
                    "build it for the world `a0kit:hook/step-library`, as `export_steps!` does",
                ));
        }
        programs.push(program);
    }
    let own =
        programs.into_iter().map(|program| Component { program, grants: Grant::all(), own: true });
    let bundled = subject.catalogue.members().filter(|member| member.component().steps);
    let bundled =
        bundled.map(|it| Component { program: it.program(), grants: it.grants(), own: false });
    Ok(own.chain(bundled).collect())
}

impl Behaviour {
    pub async fn prepare(plan: &Plan, options: &TrialOptions, offline: bool) -> Result<Self> {
        let (Plan { engine, subject, package, .. }, browsing) = (plan, &options.browser);
        let settings =
            (!browsing.no_browser).then(|| browsing.browser_settings(subject.repo(), offline));
        let browser = settings.transpose()?.map(Browser::new);
        let rules = subject
            .rules
            .iter()
            .map(Selected::rule)
            .filter(|rule| Turn::of(rule) == Turn::AfterScenarios);
        let (of_scenarios, of_pages): (Vec<_>, Vec<_>) =
            rules.partition(|rule| rule.family() == FAMILY);
        let mut features = if of_scenarios.is_empty() {
            Features::default()
        } else {
            Features::of(subject.repo())
        };
        features.pick(&browsing.scenarios)?;
        let has_pages =
            package.files.iter().any(|path| has_extension(path, &["html", "js", "mjs"]));
        let compares_pages = has_pages && !of_pages.is_empty();
        let has_scenarios = !features.scenarios.is_empty() || !features.faults.is_empty();
        let runner = match browser.clone() {
            None => Err("`--no-browser` leaves it out"),
            Some(_) if !(has_scenarios || compares_pages || browsing.for_pictures) => {
                Err(if has_pages {
                    "there is no scenario"
                } else {
                    "the plugin has no scenario and no web UI"
                })
            }
            Some(browser) => {
                let (engine, view, host_code) =
                    (engine.clone(), subject.view.clone(), !options.no_host_code);
                let components = step_components(subject, options.no_host_code).await?;
                Ok(Runner::new(
                    Setup { engine, view, browser, features, components, host_code },
                    browsing,
                )?)
            }
        };
        Ok(Self {
            engine: engine.clone(),
            browser,
            runner,
            compares_pages,
            errors_without_plugin: None,
            pass: None,
        })
    }

    /// Starts what would otherwise start on first use. It runs while A0 boots.
    pub async fn warm_up(&self) -> Result<()> {
        match &self.runner {
            Ok(runner) => runner.warm_up().await,
            Err(_) => Ok(()),
        }
    }

    pub fn browser(&self) -> Option<Arc<Browser>> {
        self.browser.clone()
    }

    /// Runs before the first install.
    pub async fn baseline(&mut self, live: &Live) -> Result<()> {
        if let Some(runner) = self.runner.as_ref().ok().filter(|_| self.compares_pages) {
            self.errors_without_plugin = Some(runner.errors_without_plugin(live).await?);
        }
        Ok(())
    }

    /// One outcome for each of the stage's rules that are `after` `scenarios`.
    pub async fn judge(
        &mut self,
        subject: &Subject,
        rules: &[&Selected],
        live: &Live,
        report: &mut PluginReport,
    ) -> Result<Vec<Outcome>> {
        let skipped =
            |why: &str| Ok(vec![Outcome::stopped(Stop::Skipped(why.into())); rules.len()]);
        let runner = match &self.runner {
            Ok(runner) => runner,
            Err(why) => return skipped(why),
        };
        let (case, stage) = (live.case_name(), live.scene().stage);
        let is_own = |other: &Option<String>| other.as_deref() == Some(case);
        let pass = match &mut self.pass {
            pass if stage == Stage::VerifyInstalled.name() => {
                &mut pass.insert((case.into(), Pass::default())).1
            }
            Some((passed_in, pass)) if passed_in == case => pass,
            _ => return skipped("the scenarios have not run with the plugin in this command"),
        };
        let played = if stage == Stage::VerifyInstalled.name() {
            runner.green(live, pass).await
        } else if stage != Stage::VerifyUninstalled.name() {
            Ok(())
        } else if report
            .results
            .iter()
            .any(|it| is_own(&it.case) && it.stage == stage && it.status == Status::Fail)
        {
            return skipped("the plugin left something behind, which could keep a scenario green");
        } else {
            runner.red_proof(live, pass).await
        };
        report.scenarios.retain(|scenario| scenario.case != case);
        report.scenarios.extend(runner.report(pass, case));
        report.evidence.append(&mut pass.evidence);
        played?;
        if self.errors_without_plugin.is_none() {
            self.errors_without_plugin = scenario::kept_errors(live).await?;
        }
        let behaviour = Arc::new(runner.record(pass, self.errors_without_plugin.as_deref()));
        let live = live.in_scene(Scene { behaviour, ..live.scene().clone() });
        let mut outcomes = Vec::new();
        for selected in rules {
            let (id, program) = (&selected.rule().id, selected.member.program());
            let mut guest = self.engine.guest(&program, subject.view.clone()).await?;
            guest.connect(live.acting_as(id, program.digest, selected.member.grants()));
            outcomes.push(guest.check(id, &selected.options).await);
        }
        Ok(outcomes)
    }
}

/// Tasks that are cut off may still hold the processes, so they are ended here.
impl Drop for Behaviour {
    fn drop(&mut self) {
        self.runner.iter().for_each(Runner::stop);
        self.browser.iter().for_each(|browser| browser.stop());
    }
}
