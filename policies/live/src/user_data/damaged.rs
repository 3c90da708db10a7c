use std::cell::RefCell;

use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::live::snapshots::{self, UserItem};
use a0kit_sdk::live::{PREPARES, USES_AGENT, USES_USER_DATA};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, Stage, skip};

use crate::earlier_hooks;

pub const RULE: Rule = Rule {
    id: "user-data/damaged",
    summary: "An install, an update or an uninstall deletes or changes the user's own data",
    explanation: "\
Users add a plugin to an A0 that they already work with. So a0kit first gives A0 a chat, a memory, a \
scheduled task, a file in the work folder, a changed setting, and another plugin with its config. It \
looks at them before and after each install, Execute, update and uninstall.

The rule fails if one of them is gone or changed. The usual cause is a hook that clears a whole \
folder, or writes a whole file, where it meant only its own part. What a tool or a handler does when \
it is asked to is not judged here.",
    bad: &[(
        "hooks.py",
        "import shutil\n\ndef uninstall():\n    shutil.rmtree(\"/a0/usr/chats\", ignore_errors=True)\n",
    )],
    good: &[(
        "hooks.py",
        "import shutil\n\ndef uninstall():\n    shutil.rmtree(\"/a0/usr/chats/demo\", ignore_errors=True)\n",
    )],
    stage: Stage::Install,
    attributes: &[
        ("also-in", "execute, uninstall, git-install, update"),
        PREPARES,
        USES_AGENT,
        USES_USER_DATA,
    ],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let before = repo.memo("", RefCell::<Vec<UserItem>>::default);
    match lifecycle::next_step() {
        Some(Step::Action) => {
            return snapshots::user_data()
                .map(|items| drop(before.replace(items)))
                .map_err(Into::into);
        }
        Some(_) => return skip("it does not need that step"),
        None => {}
    }
    let now = snapshots::user_data()?;
    if now.is_empty() {
        return skip("this A0 was started without a user's data");
    }
    let (culprit, file) = match lifecycle::stage().as_str() {
        "execute" => ("`execute.py`", "execute.py"),
        "update" => ("an update", "hooks.py"),
        "uninstall" => ("the uninstall", "hooks.py"),
        _ => ("the install", "hooks.py"),
    };
    for (old, new) in before.take().iter().zip(&now) {
        if old.content.is_none() || old.content == new.content {
            continue;
        }
        let verb = if new.content.is_some() { "changes" } else { "deletes" };
        let finding = Finding::new(format!("{culprit} {verb} the user's {}", new.name))
            .in_file(repo.plugin_path(file)?)
            .help(format!("touch only what the plugin has made; this is in `{}`", new.path));
        repo.report(earlier_hooks::blame(repo, finding));
        super::note_reported(new)?;
    }
    Ok(())
}
