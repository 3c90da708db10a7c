//! One of wasmtime's two compilers, with the linker and the cache that belong to it.

use std::thread;
use std::time::Duration;

use wasmtime::component::{Component, InstancePre, Linker};
use wasmtime::{Config, Strategy};

use super::code_cache::CodeCache;
use super::state::State;
use super::{Program, imports, live};
use crate::error::{Context, Help, Result};

/// How often a running guest yields, so that its time limit can be checked.
const TICK: Duration = Duration::from_millis(20);

/// Parsers recurse, and unoptimised frames are large. Untouched stack costs nothing.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Tier {
    linker: Linker<State>,
    cache: CodeCache,
}

impl Tier {
    pub(super) fn new(strategy: Strategy) -> Result<Self> {
        let linker = linker(strategy).or_no_verdict(|| "cannot start the WebAssembly engine")?;
        let engine = linker.engine().weak();
        let ticker = thread::Builder::new().spawn(move || {
            while engine.upgrade().inspect(wasmtime::Engine::increment_epoch).is_some() {
                thread::sleep(TICK);
            }
        });
        ticker.or_no_verdict(|| "cannot start the clock for components")?;
        Ok(Self { cache: CodeCache::new(linker.engine()), linker })
    }

    pub(super) fn cached(&self, program: &Program) -> Option<Component> {
        self.cache.load(program.digest)
    }

    pub(super) fn compile(&self, program: &Program, wasm: &[u8]) -> Result<Component> {
        let component = Component::from_binary(self.linker.engine(), wasm)
            .or_usage(|| format!("`{}` is not a valid component", program.name))
            .help("build it again with `a0kit component build DIR`")?;
        if let Err(error) = self.cache.store(program.digest, &component) {
            tracing::debug!(%error, "compiled code is not cached");
        }
        // The mapped file needs less memory than what the compiler returned.
        Ok(self.cached(program).unwrap_or(component))
    }

    pub(super) fn link(
        &self,
        program: &Program,
        component: &Component,
    ) -> Result<InstancePre<State>> {
        self.linker
            .instantiate_pre(component)
            .or_usage(|| format!("`{}` imports what a0kit does not offer", program.name))
            .help("a component may import a0kit's interfaces and WASI 0.2 without `wasi:http`")
    }
}

fn linker(strategy: Strategy) -> wasmtime::Result<Linker<State>> {
    let mut config = Config::new();
    // Winch has epochs, whatever the manual of `epoch_interruption` says; a test loops on it.
    config.strategy(strategy).epoch_interruption(true).native_unwind_info(false);
    config.max_wasm_stack(STACK_BYTES).async_stack_size(2 * STACK_BYTES);
    config.generate_address_map(false).wasm_backtrace_max_frames(None);
    let mut linker = Linker::new(&wasmtime::Engine::new(&config)?);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    imports::add_to_linker(&mut linker)?;
    live::add_to_linker(&mut linker)?;
    Ok(linker)
}
