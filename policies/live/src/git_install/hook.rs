use a0kit_sdk::{Rule, Stage};

pub const RULE: Rule = Rule {
    id: "git-install/hook",
    summary: "The plugin's own `git-install` hook fails",
    explanation: "\
a0kit runs the hook `tests/e2e/hooks/git-install` once A0 has cloned the plugin. \
Check \
there that the plugin has what it needs without your build.

It can have each form that a `verify-installed` hook can have, and it fails in the same ways.",
    bad: &[("tests/e2e/hooks/git-install", "curl -f \"$A0_BASE_URL/api/no_such_route\"\n")],
    good: &[("tests/e2e/hooks/git-install", "curl -f \"$A0_BASE_URL/api/health\"\n")],
    stage: Stage::GitInstall,
    ..crate::hook::OPTIONAL_HOOK
};
