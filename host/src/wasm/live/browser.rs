//! The `browser` import.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::Access;
use super::bindings::scenarios::a0kit::hook::browser::{
    self, BrowserError, Condition, Locator, Mismatch,
};
use crate::artifacts::Artifacts;
use crate::browser::{ActionError, Freeze, Page, Task};
use crate::rule::Grant;
use crate::wasm::state::State;

type Browsed<T = ()> = Result<T, BrowserError>;

impl Access {
    /// Opens the caller's page at its first call.
    async fn page(&self) -> Browsed<Arc<Page>> {
        if !self.has(Grant::Browser) {
            return Err(BrowserError::NotGranted(Grant::Browser.to_string()));
        }
        if let Some(page) = self.page.get() {
            return Ok(page.clone());
        }
        let Some((browser, client)) = self.context.browser.as_ref().zip(self.client()) else {
            return Err(BrowserError::Unavailable("this run has no browser".into()));
        };
        self.page.open(browser, client).await.map_err(|error| self.browser_error(error.into()))
    }

    fn browser_error(&self, error: ActionError) -> BrowserError {
        match error {
            ActionError::Unmet { expected, found } => {
                BrowserError::Unmet(Mismatch { expected, found })
            }
            ActionError::Threw(error) => BrowserError::Threw(error),
            ActionError::Invalid(why) => BrowserError::Invalid(why),
            ActionError::Host(error) => {
                self.abort(error.clone());
                BrowserError::Other(error.to_string())
            }
        }
    }

    /// Does `work` on the page, and records the call.
    async fn browse<T, F>(
        &self,
        function: &str,
        arguments: &str,
        work: impl FnOnce(Arc<Page>) -> F,
    ) -> Browsed<T>
    where
        F: Future<Output = Result<T, ActionError>>,
    {
        let result = match self.page().await {
            Ok(page) => match page.unless_frozen(work(page.clone())).await {
                Ok(done) => done.map_err(|error| self.browser_error(error)),
                Err(Freeze(how)) => Err(BrowserError::Unmet(Mismatch {
                    expected: "an answer".into(),
                    found: format!("that {how}"),
                })),
            },
            Err(error) => Err(error),
        };
        let outcome = match &result {
            Ok(_) => "done".into(),
            Err(BrowserError::NotGranted(_)) => "not granted".into(),
            Err(BrowserError::Unmet(Mismatch { expected, found })) => {
                format!("expected {expected}, found {found}")
            }
            Err(BrowserError::Unavailable(why)) => format!("unavailable: {why}"),
            Err(
                BrowserError::Threw(why) | BrowserError::Invalid(why) | BrowserError::Other(why),
            ) => format!("failed: {why}"),
        };
        self.record(&format!("browser.{function}"), arguments, &outcome);
        result
    }

    async fn perform(&self, function: &str, target: Locator, task: Task) -> Browsed<Value> {
        let target = json!(target);
        self.browse(function, &target.to_string(), async |page| page.perform(target, task).await)
            .await
    }

    async fn point_at(&self, function: &str, target: Locator, click: bool) -> Browsed {
        let target = json!(target);
        self.browse(function, &target.to_string(), async |page| page.point_at(target, click).await)
            .await
    }
}

fn parse(argument: &str) -> Result<Value, ActionError> {
    serde_json::from_str(argument)
        .map_err(|error| ActionError::Invalid(format!("the argument is not JSON: {error}")))
}

impl browser::Host for State {
    async fn is_open(&mut self) -> bool {
        self.live.page.get().is_some()
    }

    async fn visit(&mut self, path: String) -> Browsed {
        self.live.browse("visit", &path, async |page| page.visit(&path).await).await
    }

    async fn click(&mut self, target: Locator) -> Browsed {
        self.live.point_at("click", target, true).await
    }

    async fn hover(&mut self, target: Locator) -> Browsed {
        self.live.point_at("hover", target, false).await
    }

    async fn fill(&mut self, target: Locator, text: String) -> Browsed {
        self.live.perform("fill", target, Task::Fill(text)).await.map(drop)
    }

    async fn press(&mut self, keys: String) -> Browsed {
        self.live.browse("press", &keys, async |page| page.press(&keys).await).await
    }

    async fn read_text(&mut self, target: Locator) -> Browsed<String> {
        let text = self.live.perform("read-text", target, Task::ReadText {}).await?;
        Ok(text.as_str().unwrap_or_default().into())
    }

    async fn read_attribute(&mut self, target: Locator, name: String) -> Browsed<Option<String>> {
        let value = self.live.perform("read-attribute", target, Task::ReadAttribute(name)).await?;
        Ok(value.as_str().map(Into::into))
    }

    async fn is_checked(&mut self, target: Locator) -> Browsed<bool> {
        Ok(self.live.perform("is-checked", target, Task::IsChecked {}).await? == true)
    }

    async fn count(&mut self, target: Locator) -> Browsed<u32> {
        let count = self.live.perform("count", target, Task::Count {}).await?;
        Ok(count.as_u64().unwrap_or_default() as u32)
    }

    async fn expect(&mut self, target: Locator, wanted: Condition) -> Browsed {
        if !matches!(wanted, Condition::Hidden | Condition::Count(0)) {
            return self
                .live
                .perform("expect", target, Task::Expect(json!(wanted)))
                .await
                .map(drop);
        }
        let target = json!(target);
        let arguments = target.to_string();
        let work = async |page: Arc<Page>| page.expect_absent(target, json!(wanted)).await;
        self.live.browse("expect", &arguments, work).await
    }

    async fn evaluate(&mut self, script: String, argument: String) -> Browsed<String> {
        let work = async |page: Arc<Page>| page.evaluate(&script, &parse(&argument)?).await;
        Ok(self.live.browse("evaluate", &script, work).await?.to_string())
    }

    async fn wait_for(
        &mut self,
        script: String,
        argument: String,
        expected: String,
    ) -> Browsed<String> {
        let work =
            async |page: Arc<Page>| page.wait_for(&script, &parse(&argument)?, &expected).await;
        Ok(self.live.browse("wait-for", &script, work).await?.to_string())
    }

    async fn set_wait(&mut self, milliseconds: u32) {
        if let Ok(page) = self.live.page().await {
            page.set_wait(Duration::from_millis(milliseconds.into()));
        }
    }

    async fn screenshot(&mut self, name: String) -> Browsed {
        let (live, file) = (&self.live, format!("{name}.png"));
        let work = async |page: Arc<Page>| {
            if !Artifacts::is_valid_name(&file) {
                return Err(ActionError::Invalid(format!(
                    "`{name}` cannot be the name of a file in the artifacts folder"
                )));
            }
            page.ensure_loaded().await?;
            if let Some(artifacts) = live.artifacts() {
                artifacts.save(&file, page.screenshot().await?)?;
            }
            Ok(())
        };
        live.browse("screenshot", &name, work).await
    }
}
