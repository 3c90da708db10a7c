//! The imports of the `hook` world: what a component may reach of a running A0, and the record of
//! what it asked for.

mod a0;
pub mod behaviour;
mod browser;
mod canned;
mod container;
mod scene;
pub mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::OnceCell;
use wasmtime::component::{HasSelf, Linker};

use self::bindings::a0kit::hook::errors::{self, CallError};
pub use self::bindings::a0kit::hook::lifecycle::{HookEnding, HookFinding, HookRun};
pub use self::canned::Canned;
pub use self::scene::{Baseline, Listed, Scene};
use super::state::State;
use crate::artifacts::Artifacts;
use crate::browser::Page;
use crate::container::{Answer, Client, Instance};
use crate::error::{Error, Result};
use crate::report::Call;
use crate::rule::Grant;
use crate::util::digest::Digest;
use crate::util::mutex::lock;

mod bindings {
    wasmtime::component::bindgen!({
        path: "wit/hook",
        inline: "
            package a0kit:host;

            world reach {
                import a0kit:hook/lifecycle@0.1.0;
                import a0kit:hook/http@0.1.0;
                import a0kit:hook/exec@0.1.0;
                import a0kit:hook/plugin@0.1.0;
                import a0kit:hook/snapshots@0.1.0;
                import a0kit:hook/artifacts@0.1.0;
            }
        ",
        imports: { default: async },
    });
}

/// A guest that calls in a loop must not fill the report.
const CALLS_PER_CALLER: usize = 200;
const CALL_CHARS: usize = 200;

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    browser::add_to_linker(linker)?;
    bindings::Reach::add_to_linker::<_, HasSelf<_>>(linker, |state| state)
}

impl errors::Host for State {}

/// What a hook may reach. The default reaches nothing. Clones share one record of calls and trouble.
#[derive(Clone, Default)]
pub struct Live {
    scene: Arc<Scene>,
    actor: Option<Arc<Actor>>,
    journal: Arc<Mutex<Journal>>,
    /// The actor's page, once it has used the browser.
    page: Arc<OnceCell<Arc<Page>>>,
}

struct Actor {
    caller: String,
    component: Digest,
    grants: BTreeSet<Grant>,
}

#[derive(Default)]
struct Journal {
    calls: Vec<Call>,
    counts: BTreeMap<String, usize>,
    trouble: Option<Error>,
}

impl Live {
    /// With a fresh record, and nothing granted.
    pub fn new(scene: Scene) -> Self {
        Self { scene: Arc::new(scene), ..Self::default() }
    }

    /// The same reach for the rule or step `caller`, with these grants.
    pub fn acting_as(&self, caller: &str, component: Digest, grants: BTreeSet<Grant>) -> Self {
        let actor = Actor { caller: caller.into(), component, grants };
        Self { actor: Some(Arc::new(actor)), page: Arc::default(), ..self.clone() }
    }

    /// The same record, in another scene.
    pub fn in_scene(&self, scene: Scene) -> Self {
        Self { scene: Arc::new(scene), ..self.clone() }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn client(&self) -> Option<&Client> {
        self.scene.client.as_ref()
    }

    pub fn instance(&self) -> Option<&Arc<Instance>> {
        self.scene.instance.as_ref()
    }

    pub fn case_name(&self) -> &str {
        &self.scene.case
    }

    pub fn plugin_name(&self) -> &str {
        &self.scene.plugin
    }

    /// The folder of the running case.
    pub fn artifacts(&self) -> Option<&Artifacts> {
        self.scene.artifacts.as_ref()
    }

    pub fn has(&self, grant: Grant) -> bool {
        self.actor.as_ref().is_some_and(|actor| actor.grants.contains(&grant))
    }

    /// Notes a call for the report, with its secrets masked.
    pub fn record(&self, function: &str, arguments: &str, outcome: &str) {
        let Some(actor) = &self.actor else { return };
        let brief = |text: &str| self.scene.secrets.mask(text).chars().take(CALL_CHARS).collect();
        let mut journal = self.journal();
        let count = journal.counts.entry(actor.caller.clone()).or_default();
        *count += 1;
        let outcome = match *count {
            ..CALLS_PER_CALLER => brief(outcome),
            CALLS_PER_CALLER => format!("{}; later calls are not recorded", brief(outcome)),
            _ => return,
        };
        journal.calls.push(Call {
            case: Some(self.scene.case.clone()),
            caller: actor.caller.clone(),
            component: actor.component,
            function: function.into(),
            arguments: brief(arguments),
            outcome,
        });
    }

    /// Ends the run with no verdict, whatever the guest goes on to say.
    pub fn fail(&self, trouble: Error) {
        self.journal().trouble.get_or_insert(trouble);
    }

    /// The first trouble that a call met.
    pub fn trouble(&self) -> Option<Error> {
        self.journal().trouble.clone()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.journal().calls)
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        lock(&self.journal)
    }

    /// Does `work` if its interface is granted, and records the call with a summary of its value.
    async fn call<T>(
        &self,
        (grant, function): (Grant, &str),
        arguments: &str,
        summary: impl FnOnce(&T) -> String,
        work: impl Future<Output = Result<T, Denial>>,
    ) -> Result<T, CallError> {
        let done = match self.trouble() {
            _ if !self.has(grant) => Err(Denial::NotGranted),
            Some(trouble) => Err(Denial::Trouble(trouble)),
            None => work.await,
        };
        let (outcome, result) = match done {
            Ok(value) => (summary(&value), Ok(value)),
            Err(Denial::NotGranted) => {
                ("not granted".into(), Err(CallError::NotGranted(grant.to_string())))
            }
            Err(Denial::Unavailable(why)) => {
                (format!("unavailable: {why}"), Err(CallError::Unavailable(why.into())))
            }
            Err(Denial::Refused(why)) => (format!("refused: {why}"), Err(CallError::Refused(why))),
            Err(Denial::Trouble(trouble)) => {
                let why = trouble.to_string();
                self.fail(trouble);
                (format!("failed: {why}"), Err(CallError::Other(why)))
            }
        };
        self.record(&format!("{grant}.{function}"), arguments, &outcome);
        result
    }

    fn canned(&self) -> Option<MutexGuard<'_, Canned>> {
        Some(lock(self.scene.canned.as_ref()?))
    }

    fn reach_a0(&self) -> Result<&Client, Denial> {
        self.client().ok_or(Denial::Unavailable("no A0 is running"))
    }

    fn reach_container(&self) -> Result<&Instance, Denial> {
        self.reach_a0()?;
        let instance = self.scene.instance.as_deref();
        instance.ok_or(Denial::Unavailable("it needs A0's container, and `--url` gives none"))
    }
}

/// Why a call has no value.
enum Denial {
    NotGranted,
    Unavailable(&'static str),
    Refused(String),
    Trouble(Error),
}

impl From<Error> for Denial {
    fn from(trouble: Error) -> Self {
        Self::Trouble(trouble)
    }
}

fn granted<T>(answer: Result<Answer<T>>) -> Result<T, Denial> {
    answer?.map_err(|refusal| Denial::Refused(refusal.message))
}

/// The summary of a call whose value says nothing, or may be secret.
fn done<T>(_: &T) -> String {
    "done".into()
}
