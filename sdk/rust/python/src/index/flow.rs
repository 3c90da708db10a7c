//! Which assignments reach the place where a variable is read.
//!
//! An assignment in a block that is still open hides all earlier ones. Later ones count only in a
//! loop. That errs on the side of too many, and needs no graph.

use std::mem::replace;
use std::ops::Range;

use ruff_python_ast::ExprName;

use crate::{FxHashMap, FxHashSet, ScopeId, span};

/// How far back to look for an assignment that hides the others.
const MAX_LOOKBACK: usize = 16;

/// Blocks are numbered in the order in which they open.
type BlockId = usize;
type Variable<'a> = (ScopeId, &'a str);

#[derive(Default)]
pub(super) struct Flow<'a> {
    open: Vec<Block>,
    blocks: usize,
    /// The block of each binding. One that another scope makes has none.
    bound_in: FxHashMap<Variable<'a>, Vec<Option<BlockId>>>,
    /// The variables that another function may assign at any time.
    shared: FxHashSet<Variable<'a>>,
    reads: Vec<(Variable<'a>, usize, Range<usize>)>,
    attempt: Overwrites,
}

#[derive(Clone, Copy)]
struct Block {
    id: BlockId,
    /// The innermost loop that it is or lies in, and that loop's scope.
    repeated: Option<(BlockId, ScopeId)>,
}

/// Whether the blocks from `start` on have assigned a variable that had a value before.
#[derive(Clone, Copy, Default)]
pub(super) struct Overwrites {
    start: BlockId,
    seen: bool,
}

impl<'a> Flow<'a> {
    pub fn enter(&mut self, scope: ScopeId, repeats: bool) {
        let outer = self.open.last().and_then(|block| block.repeated);
        let repeated = if repeats { Some((self.blocks, scope)) } else { outer };
        self.open.push(Block { id: self.blocks, repeated });
        self.blocks += 1;
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// Notes that code in the scope `by` binds a variable of `scope`.
    pub fn bind(&mut self, scope: ScopeId, name: &'a str, by: ScopeId) {
        if scope != by {
            self.share(scope, name);
        }
        let blocks = self.bound_in.entry((scope, name)).or_default();
        self.attempt.seen |= matches!(blocks[..], [Some(first), ..] if first < self.attempt.start);
        blocks.push(self.open.last().map(|block| block.id).filter(|_| scope == by));
    }

    pub fn share(&mut self, scope: ScopeId, name: &'a str) {
        self.shared.insert((scope, name));
    }

    pub fn read(&mut self, scope: ScopeId, name: &'a ExprName) {
        let variable = (scope, name.id.as_str());
        let blocks = self.bound_in.get(&variable).map_or(&[][..], Vec::as_slice);
        let is_open = |id: &BlockId| self.open.binary_search_by_key(id, |it| it.id).is_ok();
        let mut recent = blocks.iter().enumerate().rev().take(MAX_LOOKBACK);
        let hiding = recent.find_map(|(at, block)| Some((at, block.filter(is_open)?)));
        let repeated = self.open.last().and_then(|block| block.repeated);
        let sees_later = repeated.is_some_and(|(start, of)| {
            of == scope && hiding.is_none_or(|(_, block)| block < start)
        });
        let end = if sees_later { usize::MAX } else { blocks.len() };
        self.reads.push((variable, span(name).start, hiding.map_or(0, |(at, _)| at)..end));
    }

    /// Call it before the body of a `try`, and hand the result to [`Self::end_attempt`].
    pub fn begin_attempt(&mut self) -> Overwrites {
        replace(&mut self.attempt, Overwrites { start: self.blocks, seen: false })
    }

    /// Whether the body has assigned a variable that keeps an earlier value if the body fails.
    pub fn end_attempt(&mut self, outer: Overwrites) -> bool {
        replace(&mut self.attempt, outer).seen
    }

    pub fn into_reaching(self) -> FxHashMap<usize, Range<usize>> {
        let is_local = |it: &Variable| self.bound_in.contains_key(it) && !self.shared.contains(it);
        let local = self.reads.iter().filter(|(variable, ..)| is_local(variable));
        local.map(|(_, offset, range)| (*offset, range.clone())).collect()
    }
}
