//! Runs a plugin's scenarios in the browser, with the plugin and without. Rules judge the record.

mod evidence;
mod features;
/// The parser of the `bdd` rules, so that they and the runner cannot disagree about a feature.
pub mod gherkin;
mod green;
mod library;
mod options;
mod packages;
mod pass;
mod pattern;
mod play;
mod playwright;
mod plugin_state;
mod publish;
mod red_proof;
mod tour;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use features::{Features, has_extension};
pub use library::{Component, Library};
pub use options::Options;
pub use pass::Pass;
pub use playwright::STEPS;
pub use publish::Showcase;
pub use tour::kept_errors;

use self::options::Trace;
use self::play::Allowance;
use self::playwright::Playwright;
use crate::browser::{Browser, PageError};
use crate::error::{Error, Result};
use crate::report;
use crate::util::text::Place;
use crate::wasm::live::Live;
use crate::wasm::live::behaviour::Record;
use crate::wasm::{Engine, View};

/// What a [`Runner`] is made from.
pub struct Setup {
    pub engine: Arc<Engine>,
    pub view: Arc<View>,
    pub browser: Arc<Browser>,
    pub features: Features,
    pub components: Vec<Component>,
    /// Whether the repository's code may run outside the sandbox.
    pub host_code: bool,
}

/// One per plugin.
pub struct Runner {
    engine: Arc<Engine>,
    view: Arc<View>,
    browser: Arc<Browser>,
    features: Features,
    components: Vec<Component>,
    /// None unless something needs it.
    playwright: Option<Playwright>,
    trace: Trace,
}

impl Runner {
    pub fn new(setup: Setup, options: &Options) -> Result<Self> {
        let Setup { engine, view, browser, features, components, host_code } = setup;
        let step_files = playwright::step_files(&view.repo);
        let mut to_run = features.scenarios.iter().filter(|scenario| scenario.skipped.is_none());
        let for_node =
            to_run.find_map(|it| if it.is_script { Some(&it.at.path) } else { step_files.first() });
        let playwright = match for_node {
            None => None,
            Some(_) if host_code => Some(Playwright::new(browser.clone(), &view.repo, step_files)?),
            Some(path) => {
                return Err(Error::usage(format!("`--no-host-code` refuses to run `{path}`"))
                    .at(Place::file(path))
                    .help("write the steps for Wasm, add `--no-browser`, or drop the flag"));
            }
        };
        Ok(Self { engine, view, browser, features, components, playwright, trace: options.trace })
    }

    /// Starts and compiles all that the scenarios will need.
    pub async fn warm_up(&self) -> Result<()> {
        let node = async {
            match &self.playwright {
                Some(playwright) => playwright.start().await,
                None => Ok(()),
            }
        };
        let steps = Library::of(&self.engine, &self.view, &self.components);
        tokio::try_join!(self.browser.endpoint(), node, steps).map(drop)
    }

    pub fn record(&self, pass: &Pass, errors_without_plugin: Option<&[PageError]>) -> Record {
        pass.record(&self.features.scenarios, errors_without_plugin)
    }

    pub fn report(&self, pass: &Pass, case: &str) -> Vec<report::Scenario> {
        let runs = self.features.scenarios.iter().zip(&pass.runs);
        runs.map(|(scenario, run)| run.report(scenario, case, &self.view.secrets)).collect()
    }

    /// Ends Node. The browser is its owner's to stop.
    pub fn stop(&self) {
        if let Some(playwright) = &self.playwright {
            playwright.stop();
        }
    }

    async fn library(&self, live: &Live) -> Result<Library> {
        let mut library = Library::of(&self.engine, &self.view, &self.components).await?;
        if let Some(playwright) = &self.playwright {
            playwright
                .load(&self.features.scenarios, self.environment(live)?, &mut library)
                .await?;
        }
        Ok(library)
    }

    /// That of an executable hook, and what the devkit sets besides.
    fn environment(&self, live: &Live) -> Result<BTreeMap<String, String>> {
        let client = play::client(live)?;
        let base = client.url().origin().ascii_serialization();
        let devkit = [
            ("A0_BASE", base),
            (
                "PLUGIN_DISPLAY_NAME",
                self.view.repo.plugin_title().unwrap_or_else(|| live.plugin_name().into()),
            ),
        ];
        let devkit = devkit.into_iter().map(|(name, value)| (name.to_owned(), value));
        Ok(devkit
            .chain(live.scene().hook_env()?.into_iter().map(|(name, value)| (name.into(), value)))
            .collect())
    }

    fn allowance(&self) -> Allowance {
        Allowance { whole: self.view.repo.limits().hook_time(), wait: None }
    }
}
