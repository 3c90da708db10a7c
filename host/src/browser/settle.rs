//! Waits until a page has nothing more to show, since only then does an absence mean something.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use tokio::time::sleep;

use super::{ActionError, Page, Task};
use crate::util::mutex::lock;

/// A0 can push news over its WebSocket, of which nothing in the page gives notice.
const LEAST_TIME: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(100);
/// A script that keeps setting timers must not hold up every run.
const TIMEOUTS_TIME: Duration = Duration::from_secs(5);

/// What is going on in one frame.
#[derive(Deserialize)]
struct Activity {
    timeouts: bool,
    /// Intervals, animations, and changes of the document.
    others: bool,
}

impl Page {
    /// Asserts a `condition` that says that `locator` finds nothing. What is there at first may
    /// take its time to go. What comes later fails at once, since it may be a toast that goes again.
    pub(crate) async fn expect_absent(
        &self,
        locator: Value,
        condition: Value,
    ) -> Result<(), ActionError> {
        self.connect_driver().await?;
        self.forget_wait();
        let (started, task) = (Instant::now(), Task::Expect(condition));
        let (mut was_absent_at_first, mut was_quiet) = (None, false);
        loop {
            let is_last = started.elapsed() >= self.wait();
            // Asking twice bridges the moment between an answer and the timer that it starts.
            let is_quiet = self.is_quiet().await?;
            let has_settled = is_quiet && was_quiet && started.elapsed() >= LEAST_TIME;
            was_quiet = is_quiet;
            match self.locate(&locator, &task).await {
                Ok(_) if has_settled || is_last => return Ok(()),
                Ok(_) => _ = was_absent_at_first.get_or_insert(true),
                Err(error) if error.is_unanswered() && !is_last => {}
                Err(ActionError::Unmet { expected, found })
                    if was_absent_at_first == Some(true) =>
                {
                    let found = format!("{found}, which appeared while the page was settling");
                    return Err(ActionError::Unmet { expected, found });
                }
                Err(ActionError::Unmet { .. }) if !is_last => was_absent_at_first = Some(false),
                Err(error) => return Err(error),
            }
            sleep(PAUSE).await;
        }
    }

    /// Gives the page's short timers the time to fire, so that what they throw or freeze is seen.
    pub(crate) async fn wait_for_timeouts(&self) {
        let started = Instant::now();
        while started.elapsed() < TIMEOUTS_TIME
            && self.activity().await.is_ok_and(|frames| frames.iter().any(|it| it.timeouts))
        {
            sleep(PAUSE).await;
        }
    }

    async fn is_quiet(&self) -> Result<bool, ActionError> {
        let has_requests = lock(&self.events).has_open_requests();
        match self.activity().await {
            Ok(frames) => Ok(!has_requests && frames.iter().all(|it| !it.timeouts && !it.others)),
            Err(error) if error.is_unanswered() => Ok(false),
            Err(error) => Err(error),
        }
    }

    async fn activity(&self) -> Result<Vec<Activity>, ActionError> {
        let script =
            concat!(include_str!("scripts/activity.js"), "return { done: activity(window) };");
        let frames = self.attempt(script, Vec::new()).await?;
        serde_json::from_value(frames).map_err(|error| ActionError::unanswered(error.to_string()))
    }
}
