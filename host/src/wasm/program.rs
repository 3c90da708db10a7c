//! A component to run.

use std::sync::Arc;

use bytes::Bytes;

use crate::error::Result;
use crate::rule::World;
use crate::util::digest::Digest;

/// The key of `settings.get` under which an interpreter component finds its script.
pub(crate) const SCRIPT_SETTING: &str = "a0kit:script";

/// A component, whose bytes are fetched only when its compiled code is not cached.
#[derive(Clone)]
pub(crate) struct Program {
    /// What errors call it.
    pub name: String,
    pub digest: Digest,
    pub world: World,
    /// Whether a rule of it that stops at an unreadable file merely counts as skipped.
    pub may_skip_unreadable: bool,
    /// What it runs, if it is an interpreter.
    pub(super) script: Option<Arc<str>>,
    wasm: Arc<dyn Fn() -> Result<Bytes> + Send + Sync>,
}

impl Program {
    pub(crate) fn new(name: impl Into<String>, world: World, wasm: impl Into<Bytes>) -> Self {
        let wasm = wasm.into();
        Self::lazy(name, world, Digest::of(&wasm), move || Ok(wasm.clone()))
    }

    /// `wasm` must fail unless its bytes have `digest`, or it would poison the cache.
    pub(crate) fn lazy(
        name: impl Into<String>,
        world: World,
        digest: Digest,
        wasm: impl Fn() -> Result<Bytes> + Send + Sync + 'static,
    ) -> Self {
        let (name, wasm) = (name.into(), Arc::new(wasm));
        Self { name, digest, world, may_skip_unreadable: false, script: None, wasm }
    }

    /// This interpreter with a script. The digest stays, so all scripts share its compiled code.
    pub(crate) fn running(self, script: &str) -> Self {
        Self { script: Some(script.into()), ..self }
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub(crate) fn wasm(&self) -> Result<Bytes> {
        (self.wasm)()
    }
}
