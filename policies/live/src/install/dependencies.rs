use a0kit_sdk::live::{AFTER_EVERYTHING, SELF_CONTAINED, json};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use syntax::requirements;

use crate::{execute, script};

pub const RULE: Rule = Rule {
    id: "install/dependencies",
    summary: "A declared distribution is absent after the plugin was exercised",
    explanation: "\
A0 never installs a plugin's `requirements.txt`: the plugin must, in its `install` hook, in \
`execute.py` or at first use. This rule runs after the plugin's hooks and scenarios, and looks each requirement up by the \
name of its distribution. One whose marker does not apply is left out.

Under `--offline` nothing can be downloaded. If the plugin calls pip or uv, a missing distribution \
then leaves the run without a verdict. One that `execute.py` is to install is a warning if that \
script has not run, or could download nothing.",
    enforces: &["REQ-VER-002", "DEC-027"],
    bad: &[("requirements.txt", "cowsay\n")],
    good: &[("requirements.txt", "cowsay; sys_platform == \"win32\"\n")],
    attributes: &[AFTER_EVERYTHING, SELF_CONTAINED],
    check,
    ..super::VERIFY
};

fn check(repo: &Repo) -> Outcome {
    let declared = requirements::load(repo, &repo.plugin_path("requirements.txt")?);
    if !declared.listed.is_empty() {
        super::require_listed()?;
        let wanted =
            declared.listed.iter().map(|it| (&it.requirement.name, &it.requirement.marker));
        let missing: Vec<bool> =
            script::run(include_str!("dependencies.py"), &json!(wanted.collect::<Vec<_>>()))?;
        let missing = declared.listed.iter().zip(missing).filter(|&(_, missing)| missing);
        let doubt = execute::why_not_installed(repo)?;
        let findings = missing.map(|(listed, _)| {
            let message = format!("`{}` {}", listed.requirement.name, offline::NOT_INSTALLED);
            let finding = Finding { lowered: doubt.map(Into::into), ..Finding::new(message) };
            finding.span(&listed.path, listed.span.clone()).help(
                "install it in the `install` hook, or have a verify hook reach the code that does",
            )
        });
        offline::report(repo, findings)?;
    }
    if declared.unreadable.is_empty() { Ok(()) } else { skip("a requirements file is unreadable") }
}
