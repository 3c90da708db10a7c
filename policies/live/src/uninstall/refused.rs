use a0kit_sdk::live::lifecycle;
use a0kit_sdk::{Outcome, Repo, Rule, Stage};

use crate::{excerpt, install};

pub const RULE: Rule = Rule {
    id: "uninstall/refused",
    summary: "The plugin cannot be removed",
    explanation: "\
A0 calls `uninstall` in `hooks.py` before it deletes a plugin. If that raises, the plugin stays, and \
a user can remove it only from a shell. A `FileNotFoundError` is the usual cause, and A0 then even \
answers as if there were no such plugin.",
    enforces: &["REQ-LC-001"],
    bad: &[("hooks.py", "import os\n\ndef uninstall():\n    os.remove(\"/a0/usr/demo.db\")\n")],
    good: &[(
        "hooks.py",
        "from pathlib import Path\n\ndef uninstall():\n    Path(\"/a0/usr/demo.db\").unlink(missing_ok=True)\n",
    )],
    stage: Stage::Uninstall,
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let Some(refusal) = lifecycle::refusal("uninstall") else { return Ok(()) };
    let mut finding = excerpt::traceback("A0 refused to remove the plugin", &refusal, |file| {
        install::in_repo(repo, file)
    });
    let hooks = repo.plugin_path("hooks.py")?;
    if finding.path.is_none() && repo.exists(&hooks) {
        finding = finding.in_file(hooks);
    }
    let help = "let `uninstall` always return, also when what it removes is already gone";
    offline::report(repo, [finding.help(help)])
}
