use a0kit_sdk::{Finding, Outcome, Repo, Rule};

pub const RULE: Rule = Rule {
    id: "conformance/doctor",
    summary: "The plugin has no `scripts/doctor.py`",
    explanation: "\
The doctor is how a user finds out why an installed plugin does not work. It runs inside A0, \
prints PASS or FAIL for the plugin's dependencies, settings and extensions, and exits with 0 only \
if all is well. `a0kit run` calls it after each install, and `a0kit new plugin` writes one to \
start from.",
    levels: crate::levels::HOUSE_STYLE,
    enforces: &["REQ-DR-001", "DEC-052"],
    bad: &[("doctor.py", "print('PASS config')\n")],
    good: &[("scripts/doctor.py", "print('PASS config')\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let path = repo.plugin_path("scripts/doctor.py")?;
    if repo.entry(&path).is_none_or(|entry| entry.size == 0) {
        let finding = Finding::new("there is no doctor script, so users cannot check an install");
        let help = format!("write `{path}`, which prints each check and exits with 0 if all pass");
        repo.report(finding.in_file(path).help(help));
    }
    Ok(())
}
