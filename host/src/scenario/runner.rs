//! All that is needed to run one plugin's scenarios.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::library::{StepComponent, step_components};
use super::playwright::Playwright;
use super::{Features, Library, Results, Trace, wit};
use crate::a0::Client;
use crate::browser::{Browser, PageError};
use crate::check::Subject;
use crate::error::{Error, Result};
use crate::report;
use crate::wasm::live::Access;
use crate::wasm::live::behaviour::Record;
use crate::wasm::{Runtime, View};

pub(crate) const NO_BROWSER: &str = "`--no-browser` leaves it out";

/// A0's address before it is up. Nothing can listen there, and a step file needs no default of its own.
const NO_A0: &str = "http://127.0.0.1:0";

pub(super) fn client(live: &Access) -> Result<&Client> {
    live.client().ok_or_else(|| Error::no_verdict("no A0 is running"))
}

/// What the selected rules judge, and so what a0kit has to find out.
#[derive(Clone, Copy)]
pub(crate) struct Judges {
    /// Whether a `Then` fails without the plugin.
    pub outcomes: bool,
    /// Whether the web UI freezes with it.
    pub freezes: bool,
    /// Whether the web UI is toured even if no scenario opens a page.
    pub tour: bool,
    /// Whether a scenario gets its page only once a step uses it.
    pub pages_on_demand: bool,
}

pub(crate) struct Runner {
    pub(super) runtime: Arc<Runtime>,
    pub(super) view: Arc<View>,
    /// None under `--no-browser`.
    pub(super) browser: Option<Arc<Browser>>,
    pub(super) features: Features,
    pub(super) components: Vec<StepComponent>,
    /// None unless a scenario needs it.
    pub(super) playwright: Option<Playwright>,
    pub(super) trace: Trace,
    pub(super) judges: Judges,
    /// The text of the bundled step that looks around the web UI.
    pub(super) tour: String,
    /// Whether the plugin ships pages or scripts, and there is a browser to run them.
    pub(super) has_web_ui: bool,
}

impl Runner {
    pub(crate) async fn new(
        runtime: Arc<Runtime>,
        subject: &Subject,
        browser: Option<Arc<Browser>>,
        features: Features,
        trace: Trace,
        judges: Judges,
        has_web_ui: bool,
    ) -> Result<Self> {
        let Subject { view, catalogue, .. } = subject;
        let components = step_components(&view.repo, catalogue).await?;
        let playwright = match &browser {
            Some(browser) => Playwright::if_needed(browser, &view.repo, &features.scenarios)?,
            None => None,
        };
        let (view, tour) = (view.clone(), catalogue.conventions()?.tour);
        Ok(Self {
            runtime,
            view,
            browser,
            features,
            components,
            playwright,
            trace,
            judges,
            tour,
            has_web_ui,
        })
    }

    /// Starts and compiles all that the scenarios will need.
    pub(crate) async fn warm_up(&self) -> Result<()> {
        let node = async {
            match &self.playwright {
                Some(playwright) => playwright.start().await,
                None => Ok(()),
            }
        };
        let browser = async {
            match self.judges.tour {
                true => self.browser()?.endpoint().await.map(drop),
                false => Ok(()),
            }
        };
        let steps = Library::of(&self.runtime, &self.view, &self.components);
        tokio::try_join!(browser, node, steps).map(drop)
    }

    pub(super) fn browser(&self) -> Result<&Arc<Browser>> {
        self.browser.as_ref().ok_or_else(|| Error::no_verdict(NO_BROWSER))
    }

    pub(crate) fn record(
        &self,
        results: &mut Results,
        errors_without_plugin: Option<&[PageError]>,
    ) -> Record {
        wit::record(&self.features.scenarios, results, errors_without_plugin)
    }

    pub(crate) fn report(&self, results: &Results, case: &str) -> Vec<report::Scenario> {
        let runs = self.features.scenarios.iter().zip(&results.scenarios);
        runs.map(|(scenario, run)| run.report(scenario, case)).collect()
    }

    /// Ends Node. The browser is its owner's to stop.
    pub(crate) fn stop(&self) {
        if let Some(playwright) = &self.playwright {
            playwright.stop();
        }
    }

    pub(super) async fn library(&self, live: &Access) -> Result<Library> {
        let mut library = Library::of(&self.runtime, &self.view, &self.components).await?;
        if let Some(playwright) = &self.playwright {
            playwright
                .load(&self.features.scenarios, self.environment(live)?, &mut library)
                .await?;
        }
        Ok(library)
    }

    /// That of an executable hook, and what the devkit sets besides.
    pub(super) fn environment(&self, live: &Access) -> Result<BTreeMap<String, String>> {
        let base = live.client().map_or(NO_A0.into(), |it| it.url().origin().ascii_serialization());
        let devkit = [
            ("A0_BASE", base),
            (
                "PLUGIN_DISPLAY_NAME",
                self.view.repo.plugin_title().unwrap_or_else(|| live.plugin_name().into()),
            ),
        ];
        let mut variables = live.context().hook_env()?;
        variables.extend(devkit);
        if live.client().is_none() {
            variables.insert("A0_BASE_URL", NO_A0.into());
        }
        Ok(variables.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}
