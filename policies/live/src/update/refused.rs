use a0kit_sdk::live::lifecycle;
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use super::HOOKS;
use crate::{earlier_hooks, excerpt, repeated_use};

pub const RULE: Rule = Rule {
    id: "update/refused",
    summary: "A0 cannot update the plugin",
    explanation: "\
To update a plugin, A0 calls `pre_update` in `hooks.py`, runs `git pull` and calls `install` again. \
The update fails if `pre_update` raises, or if the plugin has changed a file that the update changes \
too. If only `install` raises, the new files are in place by then, so that is a warning.

a0kit updates from the previous release, which is the newest earlier tag or what `--from` names. A0 \
takes both hooks from the old `hooks.py`, so a0kit also updates once from the work tree to the same \
files. A fault in the hooks of a release that is out is only a warning.",
    bad: &[(HOOKS, "import os\n\ndef pre_update():\n    os.remove(\"/tmp/demo.pid\")\n")],
    good: &[(
        HOOKS,
        "from pathlib import Path\n\ndef pre_update():\n    Path(\"/tmp/demo.pid\").unlink(missing_ok=True)\n",
    )],
    attributes: &[],
    check,
    ..super::UPDATE
};

fn check(repo: &Repo) -> Outcome {
    let Some(refusal) = lifecycle::refusal("update") else { return Ok(()) };
    if refusal.contains("would be overwritten") {
        repo.report(conflict(repo, &refusal));
        return Ok(());
    }
    let exceptions = repeated_use::exceptions()?;
    let finding = match exceptions.iter().rfind(|it| it.entry_point == HOOKS) {
        Some(exception) => {
            let outermost = exception.frames.iter().find(|it| it.path.ends_with(HOOKS));
            let hook = outermost.map_or("", |frame| &frame.function);
            let raised = repeated_use::raised(repo, exception);
            match hook {
                "install" => {
                    let message =
                        format!("A0 reports a failed update: `install` raises {exception}");
                    Finding { message, ..raised }
                        .lower("the new files arrive all the same, so the plugin may still work")
                }
                _ => {
                    let message =
                        format!("A0 cannot update the plugin: `{hook}` raises {exception}");
                    Finding { message, ..raised }
                }
            }
        }
        None => Finding::new(excerpt::with_tail("A0 cannot update the plugin", &refusal)),
    };
    let help = "let `pre_update` always return, and let `install` work on an installed plugin";
    offline::report(repo, [earlier_hooks::blame(repo, finding.help(help))])
}

fn conflict(repo: &Repo, refusal: &str) -> Finding {
    let release = lifecycle::earlier_release();
    let name = release.as_ref().map_or("the installed plugin", |it| &it.name);
    let headline =
        format!("A0 cannot update from {name}, which has written a file that this release changes");
    let finding = Finding::new(excerpt::with_tail(&headline, refusal))
        .help("leave that file as it was in that release, and write to one that Git ignores");
    let mut words = refusal.split_whitespace().map(|word| word.trim_matches('\''));
    let changed = release.as_ref().map_or(&[][..], |it| &it.changed_files);
    match words.find(|word| changed.iter().any(|path| path == word)) {
        Some("config.json") => finding.lower("it happens only to users who have saved settings"),
        Some(path) if repo.exists(path) => finding.in_file(path),
        _ => finding,
    }
}
