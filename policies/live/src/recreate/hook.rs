use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "recreate/hook",
    summary: "The plugin's own `recreate` hook fails",
    explanation: "\
a0kit runs the hook `tests/e2e/hooks/recreate` in a new container that got only \
`/a0/usr`. \
With such a hook, a0kit always replaces the container.

It can have each form that a `verify-installed` hook can have, and it fails in the same ways.",
    bad: &[("tests/e2e/hooks/recreate", "curl -f \"$A0_BASE_URL/api/no_such_route\"\n")],
    good: &[("tests/e2e/hooks/recreate", "curl -f \"$A0_BASE_URL/api/health\"\n")],
    stage: Stage::Recreate,
    ..crate::hook::OPTIONAL_HOOK
};
