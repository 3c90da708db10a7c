//! Actions, reads and assertions. Each tries again until it succeeds or its time is up.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use fantoccini::actions::{Actions, InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use fantoccini::error::{CmdError, ErrorStatus};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ActionError, Page, Wait, keys};
use crate::error::Error;
use crate::util::mutex::lock;

/// Between attempts. The pause grows with the wait, since a long one is mostly in vain.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// How long a busy page may take to answer one command, beyond the wait.
const ANSWER_TIME: Duration = Duration::from_secs(30);

const LOCATE: &str = concat!(
    include_str!("scripts/tree.js"),
    include_str!("scripts/visible.js"),
    include_str!("../a0/field-title.js"),
    include_str!("scripts/locate.js"),
    "return locate(...arguments);"
);

/// What `scripts/locate.js` is to do with the elements that it finds.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Task {
    /// Gives the point at which the mouse would hit the element.
    Aim {
        enabled: bool,
    },
    Fill(String),
    ReadText {},
    ReadAttribute(String),
    IsChecked {},
    Count {},
    /// A `condition` of the WIT interface.
    Expect(Value),
}

/// What a script of ours returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Attempt {
    Done(Value),
    Unmet { expected: String, found: String },
    Threw(String),
    Invalid(String),
}

impl Page {
    pub(crate) fn set_wait(&self, wait: Duration) {
        lock(&self.waits).time = wait;
    }

    pub(super) fn wait(&self) -> Duration {
        lock(&self.waits).time
    }

    /// That of the latest call, if it is still waiting or has waited in vain.
    pub(crate) fn latest_wait(&self) -> Option<Wait> {
        lock(&self.waits).latest.clone()
    }

    pub(crate) fn forget_wait(&self) {
        lock(&self.waits).latest = None;
    }

    /// `locator` is that of the WIT interface.
    pub(crate) async fn perform(&self, locator: Value, task: Task) -> Result<Value, ActionError> {
        self.retry(async || self.locate(&locator, &task).await).await
    }

    pub(super) async fn locate(&self, locator: &Value, task: &Task) -> Result<Value, ActionError> {
        self.attempt(LOCATE, vec![locator.clone(), json!(task)]).await
    }

    pub(crate) async fn point_at(&self, locator: Value, click: bool) -> Result<(), ActionError> {
        let point = self.perform(locator, Task::Aim { enabled: click }).await?;
        let [x, y] = [0, 1].map(|axis| point[axis].as_f64().unwrap_or_default());
        let mut mouse = MouseActions::new("mouse".into()).then(PointerAction::MoveTo {
            duration: Some(Duration::ZERO),
            x,
            y,
        });
        if click {
            let button = MOUSE_BUTTON_LEFT;
            mouse = mouse.then(PointerAction::Down { button }).then(PointerAction::Up { button });
        }
        self.input(mouse.into()).await
    }

    pub(crate) async fn press(&self, keys: &str) -> Result<(), ActionError> {
        self.input(keys::chord(keys).map_err(ActionError::Invalid)?.into()).await
    }

    /// Calls a JavaScript function, and awaits what it returns.
    pub(crate) async fn evaluate(
        &self,
        function: &str,
        argument: &Value,
    ) -> Result<Value, ActionError> {
        self.forget_wait();
        self.call(function, argument).await
    }

    pub(crate) async fn wait_for(
        &self,
        function: &str,
        argument: &Value,
        expected: &str,
    ) -> Result<Value, ActionError> {
        let unmet = |found| ActionError::Unmet { expected: expected.into(), found };
        self.retry(async || match self.call(function, argument).await {
            Ok(value) if is_truthy(&value) => Ok(value),
            Ok(value) => Err(unmet(format!("that the script returns {value}"))),
            Err(ActionError::Threw(error)) => Err(unmet(format!("that the script throws {error}"))),
            Err(error) => Err(error),
        })
        .await
    }

    async fn call(&self, function: &str, argument: &Value) -> Result<Value, ActionError> {
        let script =
            format!("{}\nreturn evaluate(...arguments);", include_str!("scripts/evaluate.js"));
        let arguments = vec![
            function.into(),
            argument.to_string().into(),
            json!(self.wait().as_millis() as u64),
        ];
        self.attempt(&script, arguments).await
    }

    async fn retry<F>(&self, attempt: impl Fn() -> F) -> Result<Value, ActionError>
    where
        F: Future<Output = Result<Value, ActionError>>,
    {
        static IDS: AtomicU64 = AtomicU64::new(0);
        self.connect_driver().await?;
        self.forget_wait();
        let (id, started) = (IDS.fetch_add(1, Ordering::Relaxed), Instant::now());
        loop {
            // The last attempt starts when the time is up, so a stalled machine costs no chance.
            let is_last = started.elapsed() >= self.wait();
            let outcome = attempt().await;
            let Err(ActionError::Unmet { expected, .. }) = &outcome else {
                self.forget_wait();
                return outcome;
            };
            lock(&self.waits).latest = Some(Wait { id, words: expected.clone() });
            if is_last {
                return outcome;
            }
            tokio::time::sleep((started.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
        }
    }

    pub(super) async fn attempt(
        &self,
        script: &str,
        arguments: Vec<Value>,
    ) -> Result<Value, ActionError> {
        let answer = self.command(self.driver().await?.execute(script, arguments)).await?;
        match serde_json::from_value(answer) {
            Ok(Attempt::Done(value)) => Ok(value),
            Ok(Attempt::Unmet { expected, found }) => Err(ActionError::Unmet { expected, found }),
            Ok(Attempt::Threw(error)) => Err(ActionError::Threw(error)),
            Ok(Attempt::Invalid(why)) => Err(ActionError::Invalid(why)),
            Err(error) => Err(ActionError::unanswered(error.to_string())),
        }
    }

    async fn input(&self, actions: Actions) -> Result<(), ActionError> {
        self.command(self.driver().await?.perform_actions(actions)).await
    }

    async fn command<T>(
        &self,
        command: impl Future<Output = Result<T, CmdError>>,
    ) -> Result<T, ActionError> {
        let time = self.wait().saturating_add(ANSWER_TIME);
        let error = match tokio::time::timeout(time, command).await {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => Some(error),
            Err(_) => None,
        };
        self.check_alive().await?;
        Err(match error {
            None => ActionError::unanswered("a script that keeps it busy".into()),
            // Such as a script that a navigation cut off.
            Some(CmdError::Standard(error))
                if !matches!(
                    error.error,
                    ErrorStatus::InvalidSessionId | ErrorStatus::NoSuchWindow
                ) =>
            {
                ActionError::unanswered(error.message.lines().next().unwrap_or_default().into())
            }
            Some(error) => Error::no_verdict(format!("chromedriver failed: {error}")).into(),
        })
    }
}

fn is_truthy(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == "" || value.as_f64() == Some(0.0))
}
