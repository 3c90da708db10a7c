use std::collections::{BTreeMap, BTreeSet};

use a0kit_sdk::live::snapshots::{Change, ContainerChanges, FileChange, FileKind};
use a0kit_sdk::{Finding, Outcome, Repo, Rule};

use super::expected::ExpectedChanges;
use super::globs::Globs;
use super::keeps;
use super::lines::{self, Lines};
use crate::excerpt;

pub const RULE: Rule = Rule {
    id: "residue/files",
    summary: "A file anywhere in the container is added, changed or gone",
    explanation: "\
A0 deletes only the plugin's own folder. Whatever the plugin wrote elsewhere stays with the user for \
good, unless `uninstall` in `hooks.py` undoes it. After each uninstall the whole container is \
compared with how it was before the first install, by content.

What A0 writes by itself does not count, such as its logs and chats, nor do the caches of pip and \
apt. The files of a package are left to `residue/packages`. To leave something on purpose, name it \
in `a0kit.yml`, as a file, a folder or a glob:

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
    check,
    ..super::RESIDUE
};

const UNDO: &str = "undo it in `uninstall` in `hooks.py`, or name it under `keeps` with a reason";

fn check(repo: &Repo) -> Outcome {
    let changes = super::changes(repo)?;
    findings(&changes, &keeps::paths(repo)?).into_iter().for_each(|it| repo.report(it.help(UNDO)));
    Ok(())
}

fn findings(changes: &ContainerChanges, kept: &Globs) -> Vec<Finding> {
    let expected = ExpectedChanges::of(changes);
    let (excused, left): (Vec<_>, Vec<_>) = changes.files.iter().partition(|file| {
        file.owner.is_some()
            || kept.matches(&file.path)
            || expected.contains(file)
            || lines::has_only_a0s_changes(file)
    });
    // A new folder is no fault if it was needed for something that may stay.
    let needed: BTreeSet<_> = excused.iter().flat_map(|file| above(&file.path)).collect();
    let left =
        left.into_iter().filter(|it| it.change != Change::Added || !needed.contains(&*it.path));
    let left: BTreeMap<_, _> = left.map(|file| (file.path.as_str(), file)).collect();

    // A new folder is one finding, with all that is in it.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &path in left.keys() {
        let is_new = |folder: &&str| left.get(folder).is_some_and(|it| it.change == Change::Added);
        match above(path).find(is_new) {
            Some(top) => groups.entry(top).or_default().push(path[top.len() + 1..].to_owned()),
            None => drop(groups.entry(path).or_default()),
        }
    }
    let mut findings: Vec<_> =
        groups.iter().map(|(top, inside)| describe(left[top], inside)).collect();
    if changes.unlisted_files > 0 {
        let count = changes.unlisted_files;
        findings.push(Finding::new(format!("{count} more files differ, too many to list")));
    }
    findings
}

/// The folders above an absolute path, outermost first.
fn above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').skip(1).map(|(end, _)| &path[..end])
}

fn describe(file: &FileChange, inside: &[String]) -> Finding {
    let path = &file.path;
    let lines = Lines::of(file).filter(|lines| !lines.shown.is_empty());
    let message = match (file.change, file.kind, &lines) {
        (Change::Gone, ..) => format!("`{path}` is gone"),
        (Change::Changed, _, Some(lines)) => {
            excerpt::with_head(&format!("`{path}` stays changed, by these lines"), &lines.shown)
        }
        (Change::Changed, ..) => format!("`{path}` stays changed, in content, mode or owner"),
        (Change::Added, FileKind::Folder, _) if inside.is_empty() => {
            format!("the empty folder `{path}` is left behind")
        }
        (Change::Added, FileKind::Folder, _) => {
            excerpt::with_head(&format!("the folder `{path}` is left behind, with"), inside)
        }
        (Change::Added, ..) => format!("`{path}` is left behind"),
    };
    match lines.and_then(|lines| lines.first) {
        Some(line) => Finding::new(message).at(path, line, 1),
        None => Finding::new(message).in_file(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A path that ends in `/` is a folder.
    fn added(path: &str) -> FileChange {
        let kind = if path.ends_with('/') { FileKind::Folder } else { FileKind::File };
        let path = path.trim_end_matches('/').into();
        FileChange { path, change: Change::Added, kind, owner: None, before: None, after: None }
    }

    fn edited(path: &str, before: &str, after: &str) -> FileChange {
        let (before, after) = (Some(before.into()), Some(after.into()));
        FileChange { change: Change::Changed, before, after, ..added(path) }
    }

    fn messages(files: Vec<FileChange>, restarted: bool) -> Vec<String> {
        let (packages, processes, listeners) = Default::default();
        let changes = ContainerChanges {
            files,
            unlisted_files: 0,
            packages,
            processes,
            listeners,
            restarted,
        };
        findings(&changes, &Globs::new(["/data/kept"])).into_iter().map(|it| it.message).collect()
    }

    #[test]
    fn a0s_own_folders_do_not_hide_a_plugins_files() {
        let own =
            ["/a0/logs/log_1.html", "/a0/usr/chats/", "/a0/usr/chats/x/", "/data/", "/data/kept"];
        assert!(messages(own.map(added).into(), false).is_empty());
        let left = ["/a0/logs/demo.log", "/a0/usr/chats/x/demo.json", "/x/", "/x/y/", "/x/y/z"];
        assert_eq!(
            messages(own.into_iter().chain(left).map(added).collect(), false),
            [
                "`/a0/logs/demo.log` is left behind",
                "`/a0/usr/chats/x/demo.json` is left behind",
                "the folder `/x` is left behind, with:\ny\ny/z"
            ]
        );
    }

    #[test]
    fn what_a_boot_writes_is_excused_only_after_a_restart() {
        let shadow = || vec![edited("/etc/shadow", "root:a:1\n", "root:b:1\n")];
        assert!(messages(shadow(), true).is_empty());
        assert_eq!(
            messages(shadow(), false),
            ["`/etc/shadow` stays changed, by these lines:\n+ root:…\n- root:…"]
        );
    }

    #[test]
    fn a_variable_in_dotenv_is_named_without_its_value() {
        let own = "ROOT_PASSWORD=new\n\nAPI_KEY_OPENAI=\n";
        let dotenv = |after: &str| {
            messages(vec![edited("/a0/usr/.env", "ROOT_PASSWORD=old\n", after)], false)
        };
        assert!(dotenv(own).is_empty());
        assert_eq!(
            dotenv(&format!("{own}DEMO=hunter2\n")),
            ["`/a0/usr/.env` stays changed, by these lines:\n+ DEMO=…"]
        );
    }
}
