use std::time::Duration;

use a0kit_sdk::live::exec::Command;
use a0kit_sdk::live::{lifecycle, plugin};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};

use crate::excerpt;

pub const RULE: Rule = Rule {
    id: "install/doctor",
    summary: "`scripts/doctor.py` exits non-zero",
    explanation: "\
A plugin's doctor tells a user whether the plugin is healthy. a0kit runs it in the container, with \
A0's interpreter and with A0's modules on the path, for at most five minutes. It should exit with 0 \
after a mere warning.",
    enforces: &["REQ-DR-003", "DEC-052"],
    bad: &[("scripts/doctor.py", "raise SystemExit(\"FAIL no key\")\n")],
    good: &[("scripts/doctor.py", "print(\"WARN no key\")\n")],
    check,
    ..super::VERIFY
};

const SCRIPT: &str = "scripts/doctor.py";
const TIME_LIMIT: Duration = Duration::from_secs(300);

fn check(repo: &Repo) -> Outcome {
    if !lifecycle::packaged_files().iter().any(|name| name == SCRIPT) {
        return skip(format!("the plugin has no `{SCRIPT}`"));
    }
    super::require_listed()?;
    let doctor = Command::python(&[&format!("{}/{SCRIPT}", plugin::folder())]);
    let output = doctor.env("PYTHONPATH", "/a0").time_limit(TIME_LIMIT).run()?;
    let headline = match output.exit_code {
        Some(0) => return Ok(()),
        Some(code) => format!("the doctor exits with {code}"),
        None => "the doctor does not finish in time".into(),
    };
    let finding = Finding::new(excerpt::with_tail(&headline, &output.transcript()));
    let finding = finding.in_file(repo.plugin_path(SCRIPT)?);
    offline::report(repo, [finding.help("fix what the doctor reports")])
}
