use a0kit_sdk::live::SELF_CONTAINED;
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use super::keeps;

pub const RULE: Rule = Rule {
    id: "residue/files",
    summary: "A file anywhere in the container is added, changed or gone",
    explanation: "\
A0 deletes only the plugin's own folder. Whatever the plugin wrote elsewhere stays with the user for \
good, unless `uninstall` in `hooks.py` undoes it. After each uninstall the whole container is \
compared with how it was before the first install, by content.

What A0 writes by itself does not count, such as its logs and chats, nor do the caches of pip, uv, npm \
and apt. A0's own files are compared entry by entry, and no value from them is shown. So a scheduled \
task counts, and so do a variable in `.env` or `secrets.env`, a text in the agent's memory, and \
another plugin's config or switch, unless it is back at its default.

What the plugin wrote for the user while it was used does not count either: in the work folder, a \
chat, the memory, a project, the scheduler or a temporary folder, or at a path that a call named.

The files of a package are left to `residue/packages`. To leave something on purpose, name it in \
`a0kit.yml`, as a file, a folder or a glob. The summary then lists it:

```yaml
keeps:
  - path: /a0/usr/notes
    reason: The user's notes outlive the plugin.
```",
    enforces: &["REQ-VER-004", "DEC-022", "DEC-029", "DEC-035"],
    bad: &[("hooks.py", "def install():\n    open(\"/a0/usr/demo.db\", \"w\").close()\n")],
    good: &[(
        "hooks.py",
        "import os\n\ndef install():\n    open(\"/a0/usr/demo.db\", \"w\").close()\n\n\
         def uninstall():\n    os.remove(\"/a0/usr/demo.db\")\n",
    )],
    attributes: &[SELF_CONTAINED],
    check,
    ..super::RESIDUE
};

const UNDO: &str = "undo it in `uninstall` in `hooks.py`, or name it under `keeps` with a reason";

fn check(repo: &Repo) -> Outcome {
    let (leftovers, kept) = (super::leftovers(repo)?, keeps::paths(repo)?);
    let is_kept = |path: &str| kept.iter().any(|keep| keep.covers.matches(path));
    for leftover in leftovers.among(|path| !is_kept(path)) {
        repo.report(leftover.finding().help(UNDO));
    }
    if let count @ 1.. = super::changes(repo)?.unlisted_files {
        repo.report(
            Finding::new(format!("{count} more files differ, too many to list")).help(UNDO),
        );
    }
    Ok(())
}
