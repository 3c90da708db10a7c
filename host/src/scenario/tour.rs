//! A look around A0's web UI, with the plugin and without, for its picture and its errors.

use a0kit_gherkin::{PickleStep, StepKind};

use super::Runner;
use super::execution::Execution;
use super::library::Library;
use super::model::{Ending, Location};
use crate::browser::{Freeze, Page, PageError, Retries};
use crate::container::STATE_DIR;
use crate::error::{Error, Result};
use crate::wasm::live::Access;

impl Runner {
    /// A page that has taken the tour. Loading one costs seconds, so a used one is tried first.
    pub(super) async fn tour<'a>(
        &'a self,
        live: &'a Access,
        library: &Library,
        used: Option<Execution<'a>>,
    ) -> Result<Execution<'a>> {
        let step = PickleStep {
            keyword: "When".into(),
            kind: StepKind::Action,
            text: self.tour.clone(),
            line: 1,
            table: None,
            doc_string: None,
        };
        let nowhere = Location::start_of("");
        let go = async |execution: &mut Execution<'a>| {
            let page = execution.open_page().await?;
            let look_around = async {
                page.ensure_loaded().await?;
                let ending = match library.bundled(&self.tour) {
                    Some(binding) => execution.step(&nowhere, &step, &binding).await?,
                    None => Ending::Passed,
                };
                page.wait_for_timeouts().await;
                Ok(ending)
            };
            // The caller finds a freeze on the page.
            page.unless_frozen(look_around).await.unwrap_or(Ok::<_, Error>(Ending::Passed))
        };
        if let Some(mut execution) = used
            && let Ok(Ending::Passed) = go(&mut execution).await
            && !execution.page.is_unreliable()
        {
            return Ok(execution);
        }
        let mut retries = Retries::default();
        loop {
            let mut execution = Execution::without_node(self, live);
            // A UI that the tour does not fit still has errors and a picture.
            let ending = go(&mut execution).await?;
            tracing::debug!(?ending, "took the tour");
            if !execution.page.is_unreliable() || execution.page.freeze().is_some() {
                return Ok(execution);
            }
            retries.count()?;
        }
    }

    /// The errors of the web UI without the plugin. They are kept in the container beside its other
    /// baseline, for later commands on the same instance.
    pub(crate) async fn errors_without_plugin(
        &self,
        live: &Access,
        loaded: Option<Page>,
    ) -> Result<Vec<PageError>> {
        if let Some(errors) = kept_errors(live).await? {
            return Ok(errors);
        }
        let library = Library::of(&self.runtime, &self.view, &self.components).await?;
        let loaded = loaded.map(|page| Execution::without_node(self, live).on(page));
        let page = self.tour(live, &library, loaded).await?.open_page().await?;
        if let Some(Freeze(how)) = page.freeze() {
            let error = Error::no_verdict(how).context("before the plugin was installed");
            return Err(error.help("look at the image, and at the plugins that `--with` names"));
        }
        let errors = page.take_errors();
        if let Some(instance) = live.instance() {
            instance
                .container()
                .write_file(&kept_path(), serde_json::json!(errors).to_string().as_bytes())
                .await?;
        }
        Ok(errors)
    }
}

fn kept_path() -> String {
    format!("{STATE_DIR}/page-errors-1.json")
}

pub(crate) async fn kept_errors(live: &Access) -> Result<Option<Vec<PageError>>> {
    let Some(instance) = live.instance() else { return Ok(None) };
    Ok(instance
        .container()
        .read_file(&kept_path())
        .await?
        .and_then(|json| serde_json::from_slice(&json).ok()))
}
