//! Compiles and links components.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use tokio::sync::OnceCell;
use wasmtime::Strategy;
use wasmtime::component::InstancePre;

use super::state::State;
use super::tier::Tier;
use super::{Guest, Program, View, queue};
use crate::error::{Context, Result};
use crate::rule::World;
use crate::util::choice::choice;
use crate::util::digest::Digest;
use crate::util::mutex::lock;

choice! {
    /// What to do with a component whose optimised code is not cached.
    #[derive(Default)]
    Compiler {
        /// Compile it quickly, and optimise it in the background once it is used again
        #[default]
        Tiered,
        /// Compile it quickly, and start nothing in the background
        Quick,
        /// Wait for optimised code
        Optimised,
    }
}

type Linked = Arc<OnceCell<Result<InstancePre<State>>>>;

/// One per process: it compiles each component once.
pub(crate) struct Runtime {
    compiler: Compiler,
    optimising: Tier,
    /// Compiles five times faster, into code that runs half as fast. Not every processor has it.
    quick: OnceLock<Option<Tier>>,
    linked: Mutex<HashMap<Digest, Linked>>,
}

impl Runtime {
    pub(crate) fn new(compiler: Compiler) -> Result<Arc<Self>> {
        let optimising = Tier::new(Strategy::Cranelift)?;
        Ok(Arc::new(Self {
            compiler,
            optimising,
            quick: OnceLock::new(),
            linked: Mutex::default(),
        }))
    }

    /// Compiles a component if need be. Its first call instantiates it.
    pub(crate) async fn guest(
        self: &Arc<Self>,
        program: &Program,
        view: Arc<View>,
    ) -> Result<Guest> {
        let cell = {
            let mut linked = lock(&self.linked);
            linked.entry(program.digest).or_default().clone()
        };
        let linked = cell.get_or_init(|| async {
            let (runtime, program) = (self.clone(), program.clone());
            let compiled = tokio::task::spawn_blocking(move || runtime.link(&program)).await;
            compiled.or_no_verdict(|| "the compiler crashed")?
        });
        Ok(Guest::new(linked.await.clone()?, program, view))
    }

    /// Optimises what other commands have queued.
    pub(crate) fn warm_queued(&self) -> Result<()> {
        queue::drain(|program| self.warm(program))
    }

    /// Optimises a component now.
    pub(crate) fn warm(&self, program: &Program) -> Result<()> {
        if self.optimising.cached(program).is_none() {
            self.optimising.compile(program, &program.wasm()?)?;
        }
        Ok(())
    }

    /// For a process that stays: optimises a component, and has its later guests use that code.
    pub(crate) fn upgrade(&self, program: &Program) -> Result<()> {
        if self.compiler == Compiler::Tiered {
            self.warm(program)?;
            lock(&self.linked).remove(&program.digest);
        }
        Ok(())
    }

    fn link(&self, program: &Program) -> Result<InstancePre<State>> {
        if let Some(component) = self.optimising.cached(program) {
            return self.optimising.link(program, &component);
        }
        let quick = match self.compiler {
            Compiler::Optimised => None,
            _ => self.quick.get_or_init(|| Tier::new(Strategy::Winch).ok()).as_ref(),
        };
        if let Some((quick, component)) = quick.and_then(|it| Some((it, it.cached(program)?))) {
            // A machine that checks only once, as in CI, never pays for optimising. Nor do hooks,
            // which spend their time waiting for A0.
            if self.compiler == Compiler::Tiered
                && program.world == World::Policy
                && let Err(error) = queue::add(program)
            {
                tracing::debug!(%error, "the component stays unoptimised");
            }
            return quick.link(program, &component);
        }
        let wasm = program.wasm()?;
        match quick.and_then(|quick| Some((quick, quick.compile(program, &wasm).ok()?))) {
            Some((quick, component)) => quick.link(program, &component),
            // Winch lacks some WebAssembly features.
            None => self.optimising.link(program, &self.optimising.compile(program, &wasm)?),
        }
    }
}
