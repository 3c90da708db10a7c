//! What the page, the step's code and A0 said during each step, and the picture after it.

use anstream::adapter::strip_str;

use super::Runner;
use super::clues::briefly;
use super::execution::Execution;
use crate::error::Result;
use crate::report::StepEvidence;
use crate::util::{secrets, text};
use crate::wasm::live::Access;

/// A step keeps the end of each log. The files beside the report have more.
const LOG_BYTES: usize = 16 << 10;

/// Follows the two logs that outlast a step.
#[derive(Clone)]
pub(super) struct Logs<'a> {
    runner: &'a Runner,
    live: &'a Access,
    /// As they were when they were last read.
    a0: String,
    node: String,
}

impl<'a> Logs<'a> {
    pub(super) async fn from_now(runner: &'a Runner, live: &'a Access) -> Self {
        let mut logs = Self { runner, live, a0: String::new(), node: String::new() };
        logs.take_a0().await;
        logs.take_node().await;
        logs
    }

    /// A0's new lines. An engine may be set to keep no logs.
    pub(super) async fn take_a0(&mut self) -> String {
        let live = self.live;
        let now = briefly(async { live.instance()?.container().log().await.ok() }).await;
        now.map(|now| advance(&mut self.a0, now)).unwrap_or_default()
    }

    /// What the Playwright steps have printed since the last call.
    pub(super) async fn take_node(&mut self) -> String {
        let Some(playwright) = &self.runner.playwright else { return String::new() };
        let now = playwright.log(self.runner.view.repo.limits().output_bytes as u64).await;
        advance(&mut self.node, now)
    }

    /// Of the step that has just run. Its picture is saved under `picture`, if it has a page.
    pub(super) async fn of_step(
        &mut self,
        execution: &mut Execution<'_>,
        picture: Option<String>,
    ) -> Result<StepEvidence> {
        let printed = std::mem::take(&mut execution.printed) + &self.take_node().await;
        let page = execution.page.get();
        let taking = briefly(async {
            let (page, name) = page.filter(|page| !page.is_blank()).zip(picture)?;
            Some((name, page.unless_frozen(page.snapshot()).await.ok()?.ok()?))
        });
        // The picture comes first, which gives A0 the time to log what the step has caused.
        let (picture, a0_log) = (taking.await, self.take_a0().await);
        let saved = self
            .live
            .artifacts()
            .zip(picture)
            .map(|(folder, (name, jpeg))| folder.save(&name, jpeg));
        let (console, failed_requests) = page.map(|page| page.take_recent()).unwrap_or_default();
        Ok(StepEvidence {
            evidence: Vec::from_iter(saved.transpose()?),
            printed: end_of(&printed),
            console: end_of(&console),
            failed_requests,
            a0_log: end_of(&a0_log),
        })
    }
}

/// It is masked first, since part of a secret could not be masked later.
fn end_of(log: &str) -> String {
    text::tail(&secrets::mask(strip_str(log).to_string()), LOG_BYTES).into()
}

/// What was added to a log of which only the end can be read.
fn advance(before: &mut String, now: String) -> String {
    let mut tails = [0].into_iter().chain(before.match_indices('\n').map(|(at, _)| at + 1));
    let added = tails.find_map(|at| now.strip_prefix(&before[at..])).unwrap_or(&now).to_owned();
    *before = now;
    added
}

#[cfg(test)]
mod tests {
    #[test]
    fn earlier_lines_are_left_out_even_when_the_log_has_lost_its_start() {
        assert_eq!(super::advance(&mut "a\nb\nc\n".into(), "b\nc\nd\nc\n".into()), "d\nc\n");
        assert_eq!(super::advance(&mut "a\n".into(), "x\n".into()), "x\n");
    }
}
