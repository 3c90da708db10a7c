//! The changes to files that are not A0's, a package's or the user's.

use std::collections::{BTreeMap, BTreeSet};

use a0kit_sdk::Finding;
use a0kit_sdk::live::snapshots::{Change, ContainerChanges, FileChange, FileKind};

use super::entries;
use super::expected::ExpectedChanges;
use super::lines::Lines;
use super::origins::Origins;
use crate::excerpt;

/// By path, each with its changed entries if it is one of A0's own files.
pub struct Leftovers(BTreeMap<String, (FileChange, Vec<String>)>);

/// One file, or a new folder with all that is in it.
pub struct Leftover {
    pub path: String,
    line: Option<u32>,
    headline: String,
    /// What leads from the headline to the details.
    joint: &'static str,
    details: Vec<String>,
}

impl Leftovers {
    /// `excused` are paths that are judged elsewhere, or that the plugin wrote for the user.
    pub fn of(changes: &ContainerChanges, origins: &Origins, excused: &BTreeSet<String>) -> Self {
        let expected = ExpectedChanges::of(changes);
        let (mut left, mut needed) = (BTreeMap::new(), BTreeSet::new());
        for file in &changes.files {
            let is_owned = file.owner.is_some() || excused.contains(&file.path);
            let entries = match is_owned || expected.contains(file) {
                true => Some(Vec::new()),
                false => entries::changed(file, origins, changes.restarted),
            };
            if entries.is_some() {
                needed.extend(above(&file.path));
            }
            if entries.as_ref().is_none_or(|entries| !entries.is_empty()) {
                left.insert(file.path.clone(), (file.clone(), entries.unwrap_or_default()));
            }
        }
        // A new folder is no fault if it was needed for a file of A0 or of a package.
        left.retain(|path, (file, _)| !is_new(file) || !needed.contains(path.as_str()));
        Self(left)
    }

    /// Those at the chosen paths, without the new folders that the others need.
    pub fn among(&self, is_chosen: impl Fn(&str) -> bool) -> Vec<Leftover> {
        let (chosen, others): (Vec<_>, Vec<_>) = self.0.iter().partition(|(it, _)| is_chosen(it));
        let needed: BTreeSet<_> = others.iter().flat_map(|(path, _)| above(path)).collect();
        let chosen: BTreeMap<_, _> = (chosen.into_iter().map(|(path, it)| (path.as_str(), it)))
            .filter(|(path, (file, _))| !is_new(file) || !needed.contains(path))
            .collect();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &path in chosen.keys() {
            match above(path).find(|folder| chosen.get(folder).is_some_and(|it| is_new(&it.0))) {
                Some(top) => groups.entry(top).or_default().push(path[top.len() + 1..].to_owned()),
                None => drop(groups.entry(path).or_default()),
            }
        }
        let describe = |(top, inside)| {
            let (file, entries) = chosen[top];
            Leftover::new(file, entries, inside)
        };
        groups.into_iter().map(describe).collect()
    }
}

impl Leftover {
    fn new(file: &FileChange, entries: &[String], inside: Vec<String>) -> Self {
        let path = &file.path;
        let Lines { shown, first } =
            Lines::of(file).unwrap_or(Lines { shown: vec![], first: None });
        let (headline, joint, details) = match (file.change, file.kind) {
            _ if !entries.is_empty() => (format!("`{path}` stays changed"), "", entries.to_vec()),
            (Change::Gone, _) => (format!("`{path}` is gone"), "", shown),
            (Change::Changed, _) if file.before == file.after => {
                (format!("`{path}` stays changed, in content, mode or owner"), "", shown)
            }
            (Change::Changed, _) => (format!("`{path}` stays changed"), ", by these lines", shown),
            (Change::Added, FileKind::Folder) => {
                let empty = if inside.is_empty() { "empty " } else { "" };
                (format!("the {empty}folder `{path}` is left behind"), ", with", inside)
            }
            (Change::Added, FileKind::Link) => {
                (format!("the link `{path}` is left behind"), "", shown)
            }
            (Change::Added, _) => (format!("`{path}` is left behind"), "", shown),
        };
        let line = first.filter(|_| entries.is_empty());
        Self { path: path.clone(), line, headline, joint, details }
    }

    pub fn finding(&self) -> Finding {
        let Self { path, line, headline, joint, details } = self;
        let finding = Finding::new(match &details[..] {
            [] => headline.clone(),
            [entry] if joint.is_empty() => format!("{headline}: {}", excerpt::clipped(entry)),
            _ => excerpt::with_head(&format!("{headline}{joint}"), details),
        });
        match *line {
            Some(line) => finding.at(path, line, 1),
            None => finding.in_file(path),
        }
    }
}

fn is_new(file: &FileChange) -> bool {
    file.change == Change::Added
}

/// The folders above an absolute path, outermost first.
fn above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').skip(1).map(|(end, _)| &path[..end])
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
        let (unlisted_files, packages, processes, listeners) = Default::default();
        let changes =
            ContainerChanges { files, unlisted_files, packages, processes, listeners, restarted };
        let left = Leftovers::of(&changes, &Origins::default(), &BTreeSet::new());
        let left = left.among(|path| path != "/data/kept");
        left.iter().map(|it| it.finding().message).collect()
    }

    #[test]
    fn a0s_own_folders_do_not_hide_a_plugins_files() {
        let own = [
            "/a0/logs/log_1.html",
            "/a0/usr/chats/",
            "/a0/usr/chats/x/",
            "/a0/usr/memory/",
            "/a0/usr/memory/default/",
            "/data/",
            "/data/kept",
            "/opt/venv-a0/.lock",
            "/tmp/uv-setuptools-1.lock",
        ];
        assert!(messages(own.map(added).into(), false).is_empty());
        let left = [
            "/a0/logs/demo.log",
            "/a0/usr/.lock",
            "/a0/usr/chats/x/demo.json",
            "/a0/usr/memory/default/behaviour.md",
            "/x/",
            "/x/y/",
            "/x/y/z",
        ];
        assert_eq!(
            messages(own.into_iter().chain(left).map(added).collect(), false),
            [
                "`/a0/logs/demo.log` is left behind",
                "`/a0/usr/.lock` is left behind",
                "`/a0/usr/chats/x/demo.json` is left behind",
                "`/a0/usr/memory/default/behaviour.md` is left behind",
                "the folder `/x` is left behind, with:\ny\ny/z"
            ]
        );
    }

    #[test]
    fn a_restart_excuses_only_what_the_first_boot_wrote_too() {
        let files = || vec![added("/run/demo.pid"), edited("/run/sshd.pid", "1", "2")];
        assert_eq!(messages(files(), true), ["`/run/demo.pid` is left behind"]);
        assert_eq!(messages(files(), false)[1], "`/run/sshd.pid` stays changed");
    }

    #[test]
    fn a_chat_may_grow_but_not_go() {
        let chat = edited("/a0/usr/chats/x/chat.json", "{}", "[]");
        let gone = FileChange { change: Change::Gone, ..chat.clone() };
        assert!(messages(vec![chat], false).is_empty());
        assert_eq!(messages(vec![gone], false), ["`/a0/usr/chats/x/chat.json` is gone"]);
    }

    #[test]
    fn lines_are_shown_only_of_a0s_source() {
        let paths = ["/a0/agent.py", "/a0/usr/presets.yaml", "/root/.netrc"];
        assert_eq!(
            messages(paths.map(|path| edited(path, "", "import x\nTOKEN = 'y'\n")).into(), false),
            [
                "`/a0/agent.py` stays changed, by these lines:\n+ import x\n+ TOKEN =…",
                "`/a0/usr/presets.yaml` stays changed",
                "`/root/.netrc` stays changed"
            ]
        );
    }
}
