//! On which releases a function of A0 is as a call needs it.

use types::{Callee, Declaration, Origin, Signature};

use super::certainty::Subject;
use super::code::{Code, Spot};
use crate::releases::{self, Support};

impl Spot<'_> {
    /// Bounds the plugin's releases to those on which the callee `fits`, and tells whose it is.
    pub fn fit(
        &self,
        code: &Code,
        callee: &Callee,
        reason: &str,
        fits: impl Fn(&Signature) -> bool,
    ) -> Subject {
        if code.program.origin(&callee.name) != Origin::A0 {
            return Subject::Fixed;
        }
        let (mut works, mut fails) = (Support::NONE, Support::NONE);
        for fact in code.a0.lookup("declaration", &callee.name) {
            let fits = || match Declaration::parse(&fact.detail) {
                Declaration::Function(other) if callee.is_bound => fits(&other.bound()),
                Declaration::Function(other) => fits(&other),
                _ => true,
            };
            let side = if fits() { &mut works } else { &mut fails };
            *side = *side | Support::of([&fact]);
        }
        if works != Support::NONE && fails != Support::NONE {
            let reason = || format!("calls `{}` {reason}", called_name(callee));
            self.bound(code, Support::ALL.without(fails), reason);
        }
        Subject::A0(works)
    }
}

impl Subject {
    /// Such as ` in A0 2.6`, if that matters.
    pub fn on_target(self, code: &Code) -> String {
        match self {
            Self::Fixed => String::new(),
            Self::A0(_) => format!(" in {}", releases::target(code.a0)),
        }
    }

    /// Adds the releases on which the line works to a help text.
    pub fn advise(self, code: &Code, help: String) -> String {
        match self {
            Self::A0(support) if let Some(others) = support.in_words(code.a0) => {
                format!("{help}; as it is, the line works on A0 {others}")
            }
            _ => help,
        }
    }
}

/// A callee as a message names it: `Response`, `Agent.read_prompt` or `json.loads`.
pub fn called_name(callee: &Callee) -> &str {
    match &callee.class {
        Some(class) => last_parts(class, 1),
        None => last_parts(&callee.name, 2),
    }
}

/// The end of a dotted name.
pub fn last_parts(name: &str, count: usize) -> &str {
    name.rmatch_indices('.').nth(count - 1).map_or(name, |(dot, _)| &name[dot + 1..])
}
