use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "update/hook",
    summary: "The plugin's own `update` hook fails",
    explanation: "\
a0kit runs the hook `tests/e2e/hooks/update` after each update. \
Check there that the \
plugin has brought its data into the new form.

It can have each form that a `verify-installed` hook can have, and it fails in the same ways.",
    bad: &[("tests/e2e/hooks/update", "curl -f \"$A0_BASE_URL/api/no_such_route\"\n")],
    good: &[("tests/e2e/hooks/update", "curl -f \"$A0_BASE_URL/api/health\"\n")],
    stage: Stage::Update,
    ..crate::hook::OPTIONAL_HOOK
};
