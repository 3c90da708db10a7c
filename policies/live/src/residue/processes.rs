use a0kit_sdk::live::SELF_CONTAINED;
use a0kit_sdk::live::snapshots::{Listener, Process};
use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};

use super::expected;
use crate::excerpt;

pub const RULE: Rule = Rule {
    id: "residue/processes",
    summary: "A process or listening port stays",
    explanation: "\
A0 does not stop what a plugin started. A server or a worker runs on until the container restarts, and \
holds its port against the plugin's next install. Stop it in `uninstall`; one that ends within a \
second does not count.",
    levels: Levels::new(Level::Warn, Level::Error),
    enforces: &["REQ-VER-004"],
    bad: &[(
        "hooks.py",
        "import subprocess\n\ndef install():\n    subprocess.Popen([\"sleep\", \"999\"])\n",
    )],
    good: &[(
        "hooks.py",
        "import subprocess\n\ndef install():\n    subprocess.run([\"sleep\", \"1\"])\n",
    )],
    attributes: &[SELF_CONTAINED],
    check,
    ..super::RESIDUE
};

fn check(repo: &Repo) -> Outcome {
    let changes = super::changes(repo)?;
    let report =
        |message| repo.report(Finding::new(message).help("stop it in `uninstall` in `hooks.py`"));
    for Process { command, .. } in &changes.processes {
        if !expected::COMMANDS.iter().any(|start| command.starts_with(start)) {
            report(format!("the process `{}` is still running", excerpt::clipped(command)));
        }
    }
    for Listener { protocol, address, port } in &changes.listeners {
        report(format!("{protocol} port {port} is still open on {address}"));
    }
    Ok(())
}
