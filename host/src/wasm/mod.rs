//! Runs components in wasmtime, within their limits and grants.

mod code_cache;
mod guest;
mod imports;
pub mod live;
mod outcome;
mod printed;
pub mod shape;
mod state;
mod tier;
mod view;
mod warm;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;
pub use guest::Guest;
pub use outcome::{Needs, Outcome, Reported, Spot, Stop};
use tokio::sync::OnceCell;
pub use view::View;
use wasmtime::Strategy;
use wasmtime::component::InstancePre;

use self::state::State;
use self::tier::Tier;
use crate::error::{Context, Result};
use crate::rule::World;
use crate::util::digest::Digest;
use crate::util::mutex::lock;

/// The key of `settings.get` under which an interpreter component finds its script.
pub const SCRIPT_SETTING: &str = "a0kit:script";

/// A component, whose bytes are fetched only when its compiled code is not cached.
#[derive(Clone)]
pub struct Program {
    /// What errors call it.
    pub name: String,
    pub digest: Digest,
    pub world: World,
    /// What it runs, if it is an interpreter.
    script: Option<Arc<str>>,
    wasm: Arc<dyn Fn() -> Result<Bytes> + Send + Sync>,
}

impl Program {
    pub fn new(name: impl Into<String>, world: World, wasm: impl Into<Bytes>) -> Self {
        let wasm = wasm.into();
        Self::lazy(name, world, Digest::of(&wasm), move || Ok(wasm.clone()))
    }

    /// `wasm` must fail unless its bytes have `digest`, or it would poison the cache.
    pub fn lazy(
        name: impl Into<String>,
        world: World,
        digest: Digest,
        wasm: impl Fn() -> Result<Bytes> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), digest, world, script: None, wasm: Arc::new(wasm) }
    }

    /// This interpreter with a script. The digest stays, so all scripts share its compiled code.
    pub fn running(self, script: &str) -> Self {
        Self { script: Some(script.into()), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn wasm(&self) -> Result<Bytes> {
        (self.wasm)()
    }
}

/// What to do with a component whose optimised code is not cached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Compiler {
    /// Compile it quickly, and optimise it in the background once it is used again
    #[default]
    Tiered,
    /// Compile it quickly, and start nothing in the background
    Quick,
    /// Wait for optimised code
    Optimised,
}

type Linked = Arc<OnceCell<Result<InstancePre<State>>>>;

/// One per process: it compiles each component once.
pub struct Engine {
    compiler: Compiler,
    optimising: Tier,
    /// Compiles five times faster, into code that runs half as fast. Not every processor has it.
    quick: OnceLock<Option<Tier>>,
    linked: Mutex<HashMap<Digest, Linked>>,
}

impl Engine {
    pub fn new(compiler: Compiler) -> Result<Arc<Self>> {
        let optimising = Tier::new(Strategy::Cranelift)?;
        Ok(Arc::new(Self {
            compiler,
            optimising,
            quick: OnceLock::new(),
            linked: Mutex::default(),
        }))
    }

    /// Compiles a component if need be. Its first call instantiates it.
    pub async fn guest(self: &Arc<Self>, program: &Program, view: Arc<View>) -> Result<Guest> {
        let cell = {
            let mut linked = lock(&self.linked);
            linked.entry(program.digest).or_default().clone()
        };
        let linked = cell.get_or_init(|| async {
            let (engine, program) = (self.clone(), program.clone());
            let compiled = tokio::task::spawn_blocking(move || engine.link(&program)).await;
            compiled.or_no_verdict(|| "the compiler crashed")?
        });
        Ok(Guest::new(linked.await.clone()?, program, view))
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
                && let Err(error) = warm::request(program)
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
