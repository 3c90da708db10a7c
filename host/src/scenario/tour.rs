//! A look around A0's web UI, with the plugin and without, for its picture and its errors.

use super::Runner;
use super::gherkin::{PickleStep, StepKind};
use super::library::Library;
use super::play::Play;
use crate::browser::{PageError, Retries};
use crate::container::STATE_DIR;
use crate::error::Result;
use crate::wasm::live::Live;
use crate::wasm::live::behaviour::{Ending, Location};

/// Where to go is knowledge of A0's UI, so a bundled step has it.
const TOUR: &str = "I take a tour of the web UI";

impl Runner {
    /// A page that has taken the tour. Loading one costs seconds, so a used one is tried first.
    pub(super) async fn tour<'a>(
        &'a self,
        live: &'a Live,
        library: &Library,
        used: Option<Play<'a>>,
    ) -> Result<Play<'a>> {
        let step = PickleStep {
            keyword: "When".into(),
            kind: StepKind::Action,
            text: TOUR.into(),
            line: 1,
            table: None,
            doc_string: None,
        };
        let nowhere = Location { path: String::new(), line: 1, column: 1 };
        let go = async |play: &mut Play<'a>| {
            play.page.arrive().await?;
            match library.bundled(TOUR) {
                Some(binding) => play.step(&nowhere, &step, &binding, self.allowance()).await,
                None => Ok(Ending::Passed),
            }
        };
        if let Some(mut play) = used
            && let Ok(Ending::Passed) = go(&mut play).await
            && !play.page.is_disturbed()
        {
            return Ok(play);
        }
        let mut retries = Retries::default();
        loop {
            let mut play = Play::plain(self, live).await?;
            // A UI that the tour does not fit still has errors and a picture.
            let ending = go(&mut play).await?;
            tracing::debug!(?ending, "took the tour");
            if !play.page.is_disturbed() {
                return Ok(play);
            }
            retries.spend()?;
        }
    }

    /// The errors of the web UI without the plugin. They are kept in the container beside its other
    /// baseline, for later commands on the same instance.
    pub async fn errors_without_plugin(&self, live: &Live) -> Result<Vec<PageError>> {
        if let Some(errors) = kept_errors(live).await? {
            return Ok(errors);
        }
        let library = Library::of(&self.engine, &self.view, &self.components).await?;
        let errors = self.tour(live, &library, None).await?.page.take_errors();
        if let Some(instance) = live.instance() {
            instance
                .write_file(&kept_path(), serde_json::json!(errors).to_string().as_bytes())
                .await?;
        }
        Ok(errors)
    }
}

fn kept_path() -> String {
    format!("{STATE_DIR}/page-errors-1.json")
}

pub async fn kept_errors(live: &Live) -> Result<Option<Vec<PageError>>> {
    let Some(instance) = live.instance() else { return Ok(None) };
    Ok(instance.read_file(&kept_path()).await?.and_then(|json| serde_json::from_slice(&json).ok()))
}
