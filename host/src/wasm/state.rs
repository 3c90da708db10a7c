//! The host's side of one instance: an empty WASI, the memory limit, and what the guest has said.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use wasmtime::ResourceLimiter;
use wasmtime::component::ResourceTable;
use wasmtime_wasi::{
    Deterministic, HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxView, WasiView,
};

use super::live::Access;
use super::printed::Printed;
use super::unreadable::FailedReads;
use super::{Outcome, View};
use crate::rule::World;
use crate::util::digest::Digest;
use crate::util::text;

/// How many of a guest's last log lines are shown after a trap.
const LAST_LINES: usize = 40;

/// The most that one text from a guest may hold.
const TEXT_BYTES: usize = 32 << 10;

pub(super) struct State {
    pub(super) view: Arc<View>,
    /// The running rule's options, as JSON.
    pub(super) options: String,
    pub(super) script: Option<Arc<str>>,
    pub(super) outcome: Outcome,
    /// The files that are not listed to this instance.
    pub(super) hidden: BTreeSet<String>,
    pub(super) failed_reads: FailedReads,
    /// The listed files that the current call has asked for.
    pub(super) reads: BTreeSet<String>,
    /// The files that were edited since the guest last asked. None if it has never asked.
    pub(super) changed: Option<BTreeSet<String>>,
    /// Whether it has asked for `a0.releases`, which may leave some out.
    pub(super) saw_some_releases: bool,
    pub(super) live: Access,
    pub(super) table: ResourceTable,
    pub(super) memory: MemoryLimit,
    wasi: WasiCtx,
    printed: Printed,
    log: VecDeque<String>,
}

impl State {
    pub(super) fn new(view: Arc<View>, world: World, live: Access) -> Self {
        let limits = view.repo.limits();
        let printed = Printed::default();
        let mut wasi = WasiCtx::builder();
        wasi.stdout(printed.clone()).stderr(printed.clone());
        wasi.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
        if world != World::Hook {
            // The same files must give the same verdict.
            let unvarying = || Deterministic::new(Digest::of("a0kit").hex().into_bytes());
            wasi.wall_clock(Stopped).monotonic_clock(Stopped).insecure_random_seed(0);
            wasi.secure_random(unvarying()).insecure_random(unvarying());
        }
        Self {
            view,
            options: "{}".into(),
            script: None,
            outcome: Outcome::default(),
            hidden: BTreeSet::new(),
            failed_reads: FailedReads::default(),
            reads: BTreeSet::new(),
            changed: None,
            saw_some_releases: false,
            live,
            table: ResourceTable::new(),
            memory: MemoryLimit { used: 0, limit: limits.memory_bytes },
            wasi: wasi.build(),
            printed,
            log: VecDeque::new(),
        }
    }

    pub(super) fn remember(&mut self, line: String) {
        if self.log.len() == LAST_LINES {
            self.log.pop_front();
        }
        self.log.push_back(clipped(line));
    }

    /// The end of what the guest printed and logged, which holds its panic or its traceback.
    pub(super) fn last_output(&self) -> String {
        let printed = self.printed.tail();
        let lines: Vec<_> = printed.lines().chain(self.log.iter().map(String::as_str)).collect();
        let words = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
        text::tail(&words, TEXT_BYTES).to_owned()
    }

    pub(super) fn take_output(&mut self) -> String {
        let output = self.last_output();
        self.printed.clear();
        self.log.clear();
        output
    }
}

/// Keeps a guest from filling the host's memory through its texts.
pub(super) fn clipped(mut text: String) -> String {
    if text.len() > TEXT_BYTES {
        text.truncate(text.floor_char_boundary(TEXT_BYTES));
        text.push('…');
        text.shrink_to_fit();
    }
    text
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

/// One budget for all memories and tables of a component.
pub(super) struct MemoryLimit {
    used: u64,
    limit: u64,
}

impl MemoryLimit {
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes as u64);
        // A trap names the limit; a refusal would surface as the guest's own vague abort.
        wasmtime::ensure!(
            self.used <= self.limit,
            "it needs more memory than the limit of {} MiB (`limits.memory_bytes`)",
            self.limit >> 20
        );
        Ok(true)
    }
}

impl ResourceLimiter for MemoryLimit {
    fn memory_growing(
        &mut self,
        from: usize,
        to: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(to.saturating_sub(from))
    }

    fn table_growing(
        &mut self,
        from: usize,
        to: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.grow(to.saturating_sub(from).saturating_mul(size_of::<usize>()))
    }
}

/// A clock that stands still. Go's runtime refuses to start at zero.
struct Stopped;

impl HostWallClock for Stopped {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        Duration::from_secs(1)
    }
}

impl HostMonotonicClock for Stopped {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        1
    }
}
