//! Runs the components of the static rules side by side.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::task::JoinSet;
use tracing::Instrument;

use super::Selected;
use crate::error::{Context, Result};
use crate::util::digest::Digest;
use crate::util::mutex::lock;
use crate::wasm::{Guest, Outcome, Runtime, Stop, View};

/// The components that have judged a repository, for its check after the next edit.
#[derive(Default)]
pub(super) struct Kept(Mutex<HashMap<Digest, Run>>);

struct Run {
    guest: Guest,
    /// Empty until it has judged the present text of each file that it reads.
    outcomes: Vec<Outcome>,
}

impl Kept {
    pub(super) fn follow(&self, view: &Arc<View>, changed: &[String]) {
        for run in lock(&self.0).values_mut() {
            if run.guest.follow(view.clone(), changed) {
                run.outcomes.clear();
            }
        }
    }
}

/// One outcome for each of the rules. Each component has a task, which ends if this is dropped.
pub(super) async fn run(
    runtime: &Arc<Runtime>,
    view: &Arc<View>,
    rules: &[Selected],
    kept: Option<&Arc<Kept>>,
) -> Result<Vec<Outcome>> {
    let components =
        rules.chunk_by(|a, b| a.member.component().digest == b.member.component().digest);
    let mut tasks = JoinSet::new();
    for (index, rules) in components.enumerate() {
        let task = run_one(runtime.clone(), view.clone(), rules.to_vec(), kept.cloned());
        tasks.spawn(async move { (index, task.await) }.in_current_span());
    }
    let mut finished = Vec::new();
    while let Some(joined) = tasks.join_next().await {
        finished.push(joined.or_no_verdict(|| "a0kit failed while a rule ran")?);
    }
    finished.sort_by_key(|&(index, _)| index);
    Ok(finished.into_iter().flat_map(|(_, outcomes)| outcomes).collect())
}

/// The rules share a component.
async fn run_one(
    runtime: Arc<Runtime>,
    view: Arc<View>,
    rules: Vec<Selected>,
    kept: Option<Arc<Kept>>,
) -> Vec<Outcome> {
    let Some(program) = rules.first().map(|it| it.member.program()) else { return Vec::new() };
    let earlier = kept.as_ref().and_then(|kept| lock(&kept.0).remove(&program.digest));
    let mut run = match earlier {
        Some(run) => run,
        None => match runtime.guest(&program, view).await {
            Ok(guest) => Run { guest, outcomes: Vec::new() },
            Err(why) => return vec![Outcome::stopped(Stop::Broke(why.to_string())); rules.len()],
        },
    };
    if run.outcomes.is_empty() {
        for selected in &rules {
            run.outcomes.push(run.guest.check(&selected.rule().id, &selected.options).await);
        }
    }
    let Some(kept) = kept else { return run.outcomes };
    let outcomes = run.outcomes.clone();
    lock(&kept.0).insert(program.digest, run);
    outcomes
}
