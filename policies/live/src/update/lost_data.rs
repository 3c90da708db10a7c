use std::cell::RefCell;

use a0kit_sdk::live::lifecycle::{self, Step};
use a0kit_sdk::live::plugin;
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use super::HOOKS;
use super::files::{Fate, Moment};
use crate::{earlier_hooks, excerpt};

pub const RULE: Rule = Rule {
    id: "update/lost-data",
    summary: "An update deletes or empties what the plugin has saved for the user",
    explanation: "\
A0 calls `install` again at each update. A hook that starts from scratch, by deleting a folder or \
writing an empty file, then destroys the user's data. a0kit uses the plugin before the update, and \
notes each file that this writes under `/a0/usr`. The rule fails if the update deletes or shortens one.

A file that has grown or moved is fine. So is one whose path says that it is a cache, a log, a lock \
or temporary. If a file is rewritten and no shorter, the finding is a warning, because the hook may \
have converted it.",
    bad: &[HANDLER, (HOOKS, "from pathlib import Path\n\ndef install():\n    \
         Path(__file__).with_name(\"visits.txt\").write_text(\"\")\n")],
    good: &[HANDLER, (HOOKS, "from pathlib import Path\n\ndef install():\n    \
         Path(__file__).with_name(\"visits.txt\").touch()\n")],
    check,
    ..super::UPDATE
};

const HANDLER: (&str, &str) = (
    "api/visit.py",
    "from pathlib import Path\nfrom helpers.api import ApiHandler\n\nclass Visit(ApiHandler):\n    \
     async def process(self, input, request):\n        \
     (Path(__file__).parent.parent / \"visits.txt\").write_text(\"one visit\")\n        return {}\n",
);

/// Words in the path of a file that a plugin makes again when it needs it.
const DISPOSABLE: &[&str] = &[
    "bin", "cache", "cached", "caches", "lock", "locks", "log", "logs", "pid", "shm", "status",
    "temp", "tmp", "vendor", "venv", "wal",
];

/// How hooks change a file, or reach other code that may.
const WRITES: &[&str] = &[
    "copy",
    "delete",
    "from .",
    "import_module",
    "move",
    "open(",
    "os.system",
    "rename",
    "replace(",
    "rmtree",
    "save",
    "spec_from",
    "sqlite",
    "subprocess",
    "sys.path",
    "unlink",
    "usr.plugins",
    "write",
];

fn check(repo: &Repo) -> Outcome {
    let (last, step) = (repo.memo("", RefCell::<Moment>::default), lifecycle::next_step());
    // Git alone deletes nothing that it does not track.
    let changed = lifecycle::earlier_release().map(|it| it.changed_files).unwrap_or_default();
    let may_lose = changed.iter().any(|path| path == HOOKS)
        || (["install", "pre_update"].iter().any(|hook| super::has_hook(repo, hook))
            && WRITES.iter().any(|it| repo.text_lossy(HOOKS).is_ok_and(|code| code.contains(it))));
    match step {
        Some(Step::UseBefore | Step::Action) | None if may_lose => {}
        Some(_) => return super::unneeded(),
        None => return Ok(()),
    }
    let now = last.take().next()?;
    if step.is_none() {
        let inside = |path: &str| path.replacen(&format!("{}/", plugin::folder()), "", 1);
        let lost = now.lost.iter().filter(|(path, _)| !is_disposable(&inside(path)));
        let (rewritten, destroyed): (Vec<_>, Vec<_>) =
            lost.partition(|(_, fate)| **fate == Fate::Rewritten);
        report(repo, &destroyed, None);
        report(repo, &rewritten, Some("the hook may have converted it"));
    }
    last.replace(now);
    Ok(())
}

fn report(repo: &Repo, lost: &[(&String, &Fate)], doubt: Option<&str>) {
    let line = |(path, fate): &(&String, &Fate)| match fate {
        Fate::Deleted => format!("`{path}` is deleted"),
        Fate::Shortened => format!("`{path}` is cut short"),
        Fate::Rewritten => format!("`{path}` is rewritten"),
    };
    if !lost.is_empty() {
        let verb = if doubt.is_some() { "replaces" } else { "destroys" };
        let headline = format!("an update {verb} what the plugin has saved");
        let lines: Vec<_> = lost.iter().map(line).collect();
        let finding = Finding::new(excerpt::with_head(&headline, &lines))
            .help("A0 calls `install` at each update, so let it create only what is missing");
        let finding = Finding { lowered: doubt.map(Into::into), ..finding };
        repo.report(earlier_hooks::blame(repo, finding));
    }
}

fn is_disposable(path: &str) -> bool {
    let lower = path.to_lowercase();
    lower.split(|it: char| !it.is_alphanumeric()).any(|word| DISPOSABLE.contains(&word))
}
