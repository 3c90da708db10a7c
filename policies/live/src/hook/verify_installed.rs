use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "hook/verify-installed",
    summary: "The plugin's own `verify-installed` hook fails",
    explanation: "\
The common rules prove that a plugin installs and loads; only its author can say that it works. \
a0kit runs `tests/e2e/hooks/verify-installed.wasm` in the sandbox, and the executable \
`tests/e2e/hooks/verify-installed` on this machine, once for each case.

A Wasm hook fails by a finding or a trap, an executable by its exit code, and either by passing \
`limits.hook_seconds`. If A0 itself has stopped answering, the run has no verdict instead.",
    enforces: &["REQ-VER-003", "REQ-VER-006", "DEC-026"],
    bad: &[("tests/e2e/hooks/verify-installed", "curl -f \"$A0_BASE_URL/api/no_such_route\"\n")],
    good: &[("tests/e2e/hooks/verify-installed", "curl -f \"$A0_BASE_URL/api/health\"\n")],
    stage: Stage::VerifyInstalled,
    ..super::OWN_HOOK
};
