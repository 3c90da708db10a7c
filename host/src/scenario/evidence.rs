//! The pictures, clips, traces and logs of the scenarios, taken with the plugin installed.

use tokio::task::JoinHandle;

use super::Runner;
use super::execution::Execution;
use super::features::Scenario;
use super::model::Ending;
use super::options::Trace;
use super::results::Results;
use super::step_log::Logs;
use crate::browser::{Freeze, Page, PageError};
use crate::error::{Context, Error, Result};
use crate::repo::Repo;
use crate::util::digest::Digest;
use crate::util::secrets;
use crate::wasm::live::Access;

pub(crate) const INSTALLED: &str = "installed.png";

/// Holds what [`sources`] gave when the evidence was taken.
pub(crate) const SOURCES: &str = "scenarios/sources.digest";

pub(super) struct Evidence<'a> {
    runner: &'a Runner,
    live: &'a Access,
    /// Since the first scenario began.
    logs: Logs<'a>,
    /// Since the last step.
    pub step_logs: Logs<'a>,
    console: String,
    errors: Vec<(PageError, Option<String>)>,
    /// Each with its scenario's id. They are encoded while the next scenario runs.
    clips: Vec<(String, JoinHandle<Result<Vec<u8>>>)>,
    installed: Option<String>,
}

/// Of the page when a scenario has ended.
pub(super) struct Picture {
    png: Vec<u8>,
    /// In the artifact folder.
    pub file: Option<String>,
}

impl<'a> Evidence<'a> {
    pub(super) async fn begin(runner: &'a Runner, live: &'a Access) -> Result<Self> {
        if let Some(artifacts) = live.artifacts() {
            artifacts.remove("scenarios");
            [INSTALLED, "console.log", "steps.log"]
                .into_iter()
                .for_each(|name| artifacts.remove(name));
            artifacts.save(SOURCES, sources(&runner.view.repo).to_string())?;
        }
        let logs = Logs::from_now(runner, live).await;
        let (console, errors, clips, installed) = Default::default();
        Ok(Self { runner, live, step_logs: logs.clone(), logs, console, errors, clips, installed })
    }

    fn save(&self, name: &str, content: &[u8]) -> Result<Option<String>> {
        self.live.artifacts().map(|artifacts| artifacts.save(name, content)).transpose()
    }

    /// None if no step opened the page, if it froze, or if the last step closed it.
    pub(super) async fn take_picture(
        &self,
        scenario: &Scenario,
        execution: &Execution<'_>,
    ) -> Result<Option<Picture>> {
        let Some(page) = execution.page.get() else { return Ok(None) };
        match page.unless_frozen(page.screenshot()).await {
            Ok(Ok(png)) => {
                let file = self.save(&format!("scenarios/{}.png", scenario.id), &png)?;
                Ok(Some(Picture { png, file }))
            }
            Ok(Err(_)) => page.check_alive().await.map(|()| None),
            Err(_) => Ok(None),
        }
    }

    /// The files that it saved.
    pub(super) async fn of_scenario(
        &mut self,
        scenario: &Scenario,
        execution: &Execution<'_>,
        ending: &Ending,
        picture: Option<Picture>,
    ) -> Result<Vec<String>> {
        let (id, mut saved) = (&scenario.id, Vec::new());
        let Some(page) = execution.page.get() else { return Ok(saved) };
        self.note(page, Some(&scenario.name));
        let mut recording = page.take_recording();
        if let Some(Picture { png, file }) = picture {
            saved.extend(file);
            recording.push(png);
            self.clips.push((id.clone(), tokio::task::spawn_blocking(move || recording.to_gif())));
        }
        let keeps_trace = match self.runner.trace {
            Trace::On => true,
            Trace::Off => false,
            Trace::RetainOnFailure => matches!(ending, Ending::Failed(_)),
        };
        if let Some(in_node) =
            execution.in_node.as_ref().filter(|in_node| keeps_trace && !in_node.was_ended())
        {
            saved.extend(self.save(
                &format!("scenarios/{id}.trace.zip"),
                &secrets::mask_file(&in_node.trace().await?),
            )?);
        }
        Ok(saved)
    }

    pub(super) async fn of_tour(&mut self, execution: &Execution<'_>) -> Result<()> {
        let page = execution.open_page().await?;
        let picture = page.unless_frozen(page.screenshot()).await;
        self.note(&page, None);
        match picture {
            Ok(png) => self.installed = self.save(INSTALLED, &png?)?,
            Err(Freeze(message)) if self.runner.judges.freezes => {
                self.errors
                    .push((PageError { message, script: String::new(), thrown: false }, None));
            }
            Err(Freeze(how)) => {
                let error = Error::no_verdict(how).context("with the plugin");
                return Err(error.help("fix that script; no selected rule judges a frozen page"));
            }
        }
        Ok(())
    }

    fn note(&mut self, page: &Page, scenario: Option<&str>) {
        let title = scenario.unwrap_or("The tour of the web UI");
        self.console.extend(["== ", title, "\n", &page.take_console()]);
        let errors = page.take_errors().into_iter().filter(|_| !page.is_unreliable());
        self.errors.extend(errors.map(|error| (error, scenario.map(Into::into))));
    }

    pub(super) async fn finish(mut self, results: &mut Results) -> Result<()> {
        for (id, clip) in std::mem::take(&mut self.clips) {
            let gif = clip.await.or_no_verdict(|| "cannot encode a clip")??;
            let saved = self.save(&format!("scenarios/{id}.gif"), &gif)?;
            let mut runs = self.runner.features.scenarios.iter().zip(&mut results.scenarios);
            if let Some((_, run)) = runs.find(|(scenario, _)| scenario.id == id) {
                run.evidence.extend(saved);
            }
        }
        results.evidence.extend(self.installed.take());
        results.page_errors = std::mem::take(&mut self.errors);
        let logs = [
            ("console.log", std::mem::take(&mut self.console)),
            ("steps.log", self.logs.take_node().await),
            ("scenarios/a0.log", self.logs.take_a0().await),
        ];
        for (name, text) in logs.into_iter().filter(|(_, text)| !text.is_empty()) {
            let text = secrets::mask(text);
            let saved = self.save(name, text.as_bytes())?;
            results.logs.push((saved.clone().unwrap_or_else(|| name.into()), text));
            results.evidence.extend(saved);
        }
        Ok(())
    }
}

/// The digest of all that bears on the pictures. What is written from them does not.
pub(crate) fn sources(repo: &Repo) -> Digest {
    let is_documentation = |path: &str| path.starts_with("docs/") || path == "README.md";
    // Outputs that are not named are known only to the command that built them.
    let names_outputs = !repo.config().build_outputs.is_empty();
    let files = repo.entries().iter().filter(|it| names_outputs || !it.is_output).filter(|it| {
        it.path.starts_with("tests/e2e/") || (it.ships && !is_documentation(&it.path))
    });
    let parts = files.flat_map(|it| {
        [it.path.clone().into_bytes(), repo.read_up_to(&it.path, u64::MAX).unwrap_or_default()]
    });
    Digest::of_parts(
        parts.chain([serde_json::Value::from(repo.config().to_json()).to_string().into_bytes()]),
    )
}
