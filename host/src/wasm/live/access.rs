//! A component's access to a running A0: its grants, and the log of its calls.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use super::bindings::api::a0kit::hook::errors::CallError;
use super::failure::CallFailure;
use super::{HookContext, Mock, Target};
use crate::a0::{Client, Instance};
use crate::artifacts::Artifacts;
use crate::browser::{LazyPage, Page};
use crate::error::{Error, Result};
use crate::report::Call;
use crate::rule::Grant;
use crate::util::digest::Digest;
use crate::util::mutex::lock;
use crate::util::secrets;

/// A guest that calls in a loop must not fill the report.
const CALLS_PER_CALLER: usize = 200;
const CALL_CHARS: usize = 200;

/// What a hook may reach. The default reaches nothing. Clones share one log of calls.
#[derive(Clone, Default)]
pub(crate) struct Access {
    pub(super) context: Arc<HookContext>,
    caller: Option<Arc<Caller>>,
    log: Arc<Mutex<CallLog>>,
    pub(super) page: LazyPage,
    pub(super) is_step: bool,
}

struct Caller {
    name: String,
    component: Digest,
    grants: BTreeSet<Grant>,
}

#[derive(Default)]
struct CallLog {
    calls: Vec<Call>,
    counts: BTreeMap<String, usize>,
    error: Option<Error>,
    /// The scripted chats that are open, oldest first.
    chats: Vec<String>,
    /// The caller that has cut the network, by its page.
    cut: Option<LazyPage>,
}

impl Access {
    /// With an empty log, and nothing granted.
    pub(crate) fn new(context: HookContext) -> Self {
        Self { context: Arc::new(context), ..Self::default() }
    }

    /// The same access for the rule or step `caller`, with these grants.
    pub(crate) fn for_caller(
        &self,
        caller: &str,
        component: Digest,
        grants: BTreeSet<Grant>,
    ) -> Self {
        let caller = Caller { name: caller.into(), component, grants };
        Self { caller: Some(Arc::new(caller)), page: LazyPage::default(), ..self.clone() }
    }

    /// The same log, in another context.
    pub(crate) fn with_context(&self, context: HookContext) -> Self {
        Self { context: Arc::new(context), ..self.clone() }
    }

    /// The same access, on a scenario's page in place of a fresh one.
    pub(crate) fn on_page(&self, page: LazyPage) -> Self {
        Self { page, is_step: true, ..self.clone() }
    }

    /// The same access, on the page that has taken the tour if that will do.
    pub(crate) fn on_tour_page(self) -> Self {
        Self { page: LazyPage::reusing(self.context.behaviour.tour_page.clone()), ..self }
    }

    pub(crate) fn context(&self) -> &HookContext {
        &self.context
    }

    pub(crate) fn client(&self) -> Option<&Client> {
        self.context.target.client()
    }

    pub(crate) fn instance(&self) -> Option<&Instance> {
        self.context.target.instance()
    }

    /// The caller's page, if it has opened one.
    pub(crate) fn opened_page(&self) -> Option<&Arc<Page>> {
        self.page.get()
    }

    pub(crate) fn case_name(&self) -> &str {
        &self.context.case
    }

    pub(crate) fn plugin_name(&self) -> &str {
        &self.context.plugin
    }

    /// The folder of the running case.
    pub(crate) fn artifacts(&self) -> Option<&Artifacts> {
        self.context.artifacts.as_ref()
    }

    pub(super) fn component(&self) -> Option<Digest> {
        self.caller.as_ref().map(|caller| caller.component)
    }

    pub(crate) fn has(&self, grant: Grant) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.grants.contains(&grant))
    }

    /// Notes a call for the report, with its secrets masked.
    pub(crate) fn record(&self, function: &str, arguments: &str, outcome: &str) {
        let Some(caller) = &self.caller else { return };
        let brief = |text: &str| secrets::mask(text).chars().take(CALL_CHARS).collect();
        let mut log = self.log();
        let count = log.counts.entry(caller.name.clone()).or_default();
        *count += 1;
        let outcome = match *count {
            ..CALLS_PER_CALLER => brief(outcome),
            CALLS_PER_CALLER => format!("{}; later calls are not recorded", brief(outcome)),
            _ => return,
        };
        log.calls.push(Call {
            case: Some(self.context.case.clone()),
            caller: caller.name.clone(),
            component: caller.component,
            function: function.into(),
            arguments: brief(arguments),
            outcome,
        });
    }

    /// Ends the run with no verdict, whatever the guest goes on to say.
    pub(crate) fn abort(&self, error: Error) {
        self.log().error.get_or_insert(error);
    }

    /// The first error of the engine, A0 or the browser that a call met.
    pub(crate) fn host_error(&self) -> Option<Error> {
        self.log().error.clone()
    }

    pub(crate) fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.log().calls)
    }

    pub(super) fn note_chat(&self, id: &str) {
        if !self.has_chat(id) {
            self.log().chats.push(id.into());
        }
    }

    pub(super) fn has_chat(&self, id: &str) -> bool {
        self.log().chats.iter().any(|chat| chat == id)
    }

    pub(super) fn take_chats(&self) -> Vec<String> {
        std::mem::take(&mut self.log().chats)
    }

    pub(super) fn note_cut(&self) {
        self.log().cut = Some(self.page.clone());
    }

    pub(super) fn take_cut(&self) -> Option<LazyPage> {
        self.log().cut.take()
    }

    fn log(&self) -> MutexGuard<'_, CallLog> {
        lock(&self.log)
    }

    /// Does `work` if its interface is granted, and records the call with a summary of its value.
    pub(super) async fn call<T>(
        &self,
        (grant, function): (Grant, &str),
        arguments: &str,
        summary: impl FnOnce(&T) -> String,
        work: impl Future<Output = Result<T, CallFailure>>,
    ) -> Result<T, CallError> {
        let done = match self.host_error() {
            _ if !self.has(grant) => Err(CallFailure::NotGranted),
            Some(error) => Err(CallFailure::Host(error)),
            None => work.await,
        };
        let (outcome, result) = match done {
            Ok(value) => (summary(&value), Ok(value)),
            Err(CallFailure::NotGranted) => {
                ("not granted".into(), Err(CallError::NotGranted(grant.to_string())))
            }
            Err(CallFailure::Unavailable(why)) => {
                (format!("unavailable: {why}"), Err(CallError::Unavailable(why.into())))
            }
            Err(CallFailure::Refused(why)) => {
                (format!("refused: {why}"), Err(CallError::Refused(why)))
            }
            Err(CallFailure::Host(error)) => {
                let why = error.to_string();
                self.abort(error);
                (format!("failed: {why}"), Err(CallError::Other(why)))
            }
        };
        self.record(&format!("{grant}.{function}"), arguments, &outcome);
        result
    }

    pub(super) fn mock(&self) -> Option<MutexGuard<'_, Mock>> {
        match &self.context.target {
            Target::Mock(mock) => Some(lock(mock)),
            _ => None,
        }
    }

    pub(super) fn a0_client(&self) -> Result<&Client, CallFailure> {
        self.client().ok_or(CallFailure::Unavailable("no A0 is running"))
    }

    pub(super) fn a0_instance(&self) -> Result<&Instance, CallFailure> {
        self.a0_client()?;
        let instance = self.instance();
        instance.ok_or(CallFailure::Unavailable("it needs A0's container, and `--url` gives none"))
    }
}

/// The summary of a call whose value says nothing, or may be secret.
pub(super) fn done<T>(_: &T) -> String {
    "done".into()
}
