use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "hook/verify-uninstalled",
    summary: "The plugin's own `verify-uninstalled` hook fails",
    explanation: "\
The residue rules see the container. What a plugin leaves elsewhere, such as a webhook or a row in \
a database, only its author can look for. After each uninstall a0kit runs \
`tests/e2e/hooks/verify-uninstalled.wasm` and the executable `tests/e2e/hooks/verify-uninstalled`. \
They fail in the ways that `hook/verify-installed` describes.",
    enforces: &["REQ-VER-004", "REQ-VER-006", "DEC-026"],
    bad: &[("tests/e2e/hooks/verify-uninstalled", "echo 'the webhook stays' >&2\nexit 1\n")],
    good: &[("tests/e2e/hooks/verify-uninstalled", "echo 'the webhook is gone' >&2\n")],
    stage: Stage::VerifyUninstalled,
    ..super::OWN_HOOK
};
