use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "partial-config/hook",
    summary: "The plugin's own `partial-config` hook fails",
    explanation: "\
a0kit runs the hook `tests/e2e/hooks/partial-config` while the saved config lacks keys. \
Check \
there that the plugin falls back on its defaults.

It can have each form that a `verify-installed` hook can have, and it fails in the same ways.",
    bad: &[("tests/e2e/hooks/partial-config", "curl -f \"$A0_BASE_URL/api/no_such_route\"\n")],
    good: &[("tests/e2e/hooks/partial-config", "curl -f \"$A0_BASE_URL/api/health\"\n")],
    stage: Stage::PartialConfig,
    ..crate::hook::OPTIONAL_HOOK
};
