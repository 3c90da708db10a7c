use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "execute/hook",
    summary: "The plugin's own `execute` hook fails",
    explanation: "\
a0kit runs the hook `tests/e2e/hooks/execute` once it has pressed Execute. \
Check there \
what `execute.py` was meant to set up.

It can have each form that a `verify-installed` hook can have, and it fails in the same ways.",
    bad: &[("tests/e2e/hooks/execute", "curl -f \"$A0_BASE_URL/api/no_such_route\"\n")],
    good: &[("tests/e2e/hooks/execute", "curl -f \"$A0_BASE_URL/api/health\"\n")],
    stage: Stage::Execute,
    ..crate::hook::OPTIONAL_HOOK
};
