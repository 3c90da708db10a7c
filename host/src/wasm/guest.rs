//! One component at work on one repository.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use wasmtime::component::{Instance, InstancePre};
use wasmtime::{Store, Trap};

use super::imports::bindings::exports::a0kit::policy::{extraction, rules};
use super::live::Access;
use super::state::{State, clipped};
use super::unreadable::{FailedReads, Unreadable};
use super::{Outcome, Program, Stop, View};
use crate::facts::Extracted;
use crate::rule::{Level, Rule, World};

/// Calls share one instance, so that it can keep what it parsed. A trap discards the instance,
/// and the next call gets a fresh one.
pub(crate) struct Guest {
    pub(super) linked: InstancePre<State>,
    world: World,
    script: Option<Arc<str>>,
    view: Arc<View>,
    may_skip_unreadable: bool,
    /// None until it is connected.
    live: Option<Access>,
    running: Option<(Store<State>, Instance)>,
    /// The files that the next instance is not told of.
    hidden: BTreeSet<String>,
    /// As the last call left them, even if it crashed.
    failed_reads: FailedReads,
    /// The listed files that any call has asked for.
    reads: BTreeSet<String>,
}

/// How a call ended when the guest did not return.
#[derive(Debug)]
pub(super) struct Crash {
    /// With the guest's last output.
    pub cause: String,
    pub timed_out: bool,
}

impl Guest {
    pub(super) fn new(linked: InstancePre<State>, program: &Program, view: Arc<View>) -> Self {
        Self {
            linked,
            world: program.world,
            script: program.script.clone(),
            view,
            may_skip_unreadable: program.may_skip_unreadable,
            live: None,
            running: None,
            hidden: BTreeSet::new(),
            failed_reads: FailedReads::default(),
            reads: BTreeSet::new(),
        }
    }

    /// Sets what later calls may reach of a running A0.
    pub(crate) fn connect(&mut self, live: Access) {
        self.live = Some(live);
    }

    /// Has later calls judge `view`, which differs only in the content of the `changed` files.
    /// Returns whether an earlier call has read one of them.
    pub(crate) fn follow(&mut self, view: Arc<View>, changed: &[String]) -> bool {
        match self.running.as_mut().map(|(store, _)| store.data_mut()) {
            Some(State { view: seen, changed: Some(untold), .. }) => {
                *seen = view.clone();
                untold.extend(changed.iter().cloned());
            }
            _ => self.running = None,
        }
        self.view = view;
        changed.iter().any(|path| self.reads.contains(path))
    }

    /// Whether the last call trapped or passed a limit.
    pub(crate) fn has_crashed(&self) -> bool {
        self.running.is_none()
    }

    /// The last lines that it has printed or logged since this was called. A crash has its own.
    pub(crate) fn take_output(&mut self) -> String {
        self.running.as_mut().map(|(store, _)| store.data_mut().take_output()).unwrap_or_default()
    }

    pub(crate) async fn describe(&mut self) -> Result<Vec<Rule>, String> {
        let indices = rules::GuestIndices::new(&self.linked).map_err(|it| format!("{it:#}"))?;
        let described = self.call(self.time_limit(), "{}", |store, instance| {
            Box::pin(async move { indices.load(&mut *store, instance)?.call_describe(store).await })
        });
        let (rules, _) = described.await.map_err(|crash| crash.cause)?;
        Ok(rules.into_iter().map(Into::into).collect())
    }

    /// Runs one rule with its options, a JSON object. Whatever goes wrong costs only this rule.
    #[tracing::instrument(name = "rule", level = "debug", skip_all, fields(%id))]
    pub(crate) async fn check(&mut self, id: &str, options: &str) -> Outcome {
        tracing::debug!("running");
        let shared_instance = self.running.is_some();
        let mut checked = self.check_once(id, options).await;
        // What earlier rules left in the instance may be the cause, a failed read included.
        let may_be_inherited = match &checked {
            Ok(outcome) => outcome.stop.is_some() && self.failed_reads.any(),
            Err(crash) => !crash.timed_out,
        };
        if may_be_inherited && shared_instance && self.is_repeatable() {
            self.running = None;
            checked = self.check_once(id, options).await;
        }
        let unreadable = self.stopped_at(&checked).filter(|_| !self.may_skip_unreadable);
        let outcome = checked.unwrap_or_else(|crash| Outcome::stopped(Stop::Broke(crash.cause)));
        match unreadable {
            Some(file) => self.check_other_files(id, options, outcome, file).await,
            None => outcome,
        }
    }

    /// A live rule has effects, so it never runs twice.
    fn is_repeatable(&self) -> bool {
        self.world == World::Policy || self.live.is_none()
    }

    /// The file whose failed read ended the last call early, if one did.
    fn stopped_at(&self, checked: &Result<Outcome, Crash>) -> Option<Unreadable> {
        let stopped = match checked {
            Ok(outcome) => matches!(outcome.stop, Some(Stop::Skipped(_) | Stop::Broke(_))),
            Err(crash) => !crash.timed_out,
        };
        self.failed_reads.last.clone().filter(|_| stopped)
    }

    /// Runs the rule again without the file that it stopped at, and so on for each further one.
    /// Doing this here serves the guests of every language and SDK release alike.
    async fn check_other_files(
        &mut self,
        id: &str,
        options: &str,
        mut outcome: Outcome,
        first: Unreadable,
    ) -> Outcome {
        let (started, mut unread, mut next) = (Instant::now(), BTreeMap::new(), Some(first));
        while let Some(Unreadable { path, why }) = next.take()
            && unread.insert(path, why).is_none()
            && self.is_repeatable()
            && started.elapsed() < self.time_limit()
        {
            (self.running, self.hidden) = (None, unread.keys().cloned().collect());
            let checked = self.check_once(id, options).await;
            next = self.stopped_at(&checked);
            outcome.extend(checked.unwrap_or_default(), &self.view.repo, &unread);
            // Later rules must see every file.
            (self.running, self.hidden) = (None, BTreeSet::new());
        }
        outcome.without_verdict_on(unread)
    }

    async fn check_once(&mut self, id: &str, options: &str) -> Result<Outcome, Crash> {
        let (indices, id) = (rules::GuestIndices::new(&self.linked), id.to_owned());
        let checked = self.call(self.time_limit(), options, |store, instance| {
            Box::pin(
                async move { indices?.load(&mut *store, instance)?.call_check(store, &id).await },
            )
        });
        let (ended, outcome) = checked.await?;
        Ok(Outcome { stop: ended.err().map(Into::into), ..outcome })
    }

    /// Runs an extractor, which reads all of A0 and so gets the time of a hook.
    pub(crate) async fn extract(&mut self) -> Result<Vec<Extracted>, String> {
        let indices =
            extraction::GuestIndices::new(&self.linked).map_err(|it| format!("{it:#}"))?;
        let extracted = self.call(self.time_limit(), "{}", |store, instance| {
            Box::pin(async move { indices.load(&mut *store, instance)?.call_extract(store).await })
        });
        let (facts, _) = extracted.await.map_err(|crash| crash.cause)?;
        Ok(facts?.into_iter().map(|fact| (fact.kind, fact.name, fact.detail)).collect())
    }

    pub(super) fn time_limit(&self) -> Duration {
        match self.world {
            World::Policy => self.view.repo.limits().policy_time(),
            World::Hook | World::Extractor => self.view.repo.limits().hook_time(),
        }
    }

    /// Calls an export, and returns its value with what the guest reported meanwhile. The time
    /// limit is by the wall clock, so it also ends a host call that hangs.
    pub(super) async fn call<T>(
        &mut self,
        limit: Duration,
        options: &str,
        export: impl for<'a> FnOnce(
            &'a mut Store<State>,
            &'a Instance,
        ) -> BoxFuture<'a, wasmtime::Result<T>>,
    ) -> Result<(T, Outcome), Crash> {
        let (mut store, instance) = match self.running.take() {
            Some((store, instance)) => (store, Some(instance)),
            None => (self.new_store(), None),
        };
        store.data_mut().options = options.to_owned();
        store.data_mut().live = self.live.clone().unwrap_or_default();
        store.data_mut().failed_reads.move_on();
        let called = tokio::time::timeout(limit, async {
            let instance = match instance {
                Some(instance) => instance,
                None => self.linked.instantiate_async(&mut store).await?,
            };
            wasmtime::Result::<_>::Ok((export(&mut store, &instance).await?, instance))
        });
        let called = called.await;
        self.failed_reads = store.data().failed_reads.clone();
        self.reads.append(&mut store.data_mut().reads);
        let (cause, timed_out) = match called {
            Ok(Ok((value, instance))) => {
                let outcome = mem::take(&mut store.data_mut().outcome);
                self.running = Some((store, instance));
                return Ok((value, outcome));
            }
            Ok(Err(error)) => match error.downcast_ref::<Trap>() {
                // How a panic, or an exception at the top of a script, ends.
                Some(Trap::UnreachableCodeReached) => ("it aborted".into(), false),
                Some(trap) => (format!("it crashed ({trap})"), false),
                None => (error.root_cause().to_string(), false),
            },
            Err(_) => {
                let key = if self.world == World::Policy { "policy" } else { "hook" };
                let seconds = limit.as_secs_f64();
                (
                    format!("it ran longer than the limit of {seconds} s (`limits.{key}_seconds`)"),
                    true,
                )
            }
        };
        let cause = format!("{cause}\n{}", store.data().last_output()).trim_end().to_owned();
        Err(Crash { cause, timed_out })
    }

    fn new_store(&self) -> Store<State> {
        let live = self.live.clone().unwrap_or_default();
        let mut state = State::new(self.view.clone(), self.world, live);
        (state.script, state.hidden) = (self.script.clone(), self.hidden.clone());
        let mut store = Store::new(self.linked.engine(), state);
        store.limiter(|state| &mut state.memory);
        store.set_epoch_deadline(1);
        store.epoch_deadline_async_yield_and_update(1);
        store
    }
}

impl From<rules::Stop> for Stop {
    fn from(stop: rules::Stop) -> Self {
        match stop {
            rules::Stop::Skipped(why) => Self::Skipped(clipped(why)),
            rules::Stop::BadOptions(why) => Self::BadOptions(clipped(why)),
            rules::Stop::Other(why) => Self::Broke(clipped(why)),
        }
    }
}

impl From<rules::Rule> for Rule {
    fn from(rule: rules::Rule) -> Self {
        let level = |level| match level {
            rules::Level::Off => Level::Off,
            rules::Level::Warn => Level::Warn,
            rules::Level::Error => Level::Error,
        };
        Self {
            id: rule.id,
            summary: rule.summary,
            explanation: rule.explanation,
            bad_example: rule.bad_example,
            good_example: rule.good_example,
            levels: rule.levels.into_iter().map(|(profile, it)| (profile, level(it))).collect(),
            enforces: rule.enforces,
            stage: rule.stage,
            attributes: rule.attributes.into_iter().collect(),
        }
    }
}
