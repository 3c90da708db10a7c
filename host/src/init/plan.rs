//! The changes that a command is about to make.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use similar::TextDiff;

use super::draft::Draft;
use super::home::Home;
use crate::error::{Context, Error, Help, Result};
use crate::repo::{Kind, Repo};
use crate::util::files;

pub(crate) struct Plan<'a> {
    pub(super) repo: &'a Repo,
    dir: &'a Dir,
    /// By real path, so that two names of one file share their edits.
    drafts: BTreeMap<String, Draft>,
    /// What the author should know beside the changes.
    pub notes: Vec<String>,
    /// Where this a0kit came from.
    pub(super) own_home: Option<Home>,
    /// The one that new files name.
    pub(super) home: Option<Home>,
    /// Whether something was left undone because there is none.
    pub(super) lacks_home: bool,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(repo: &'a Repo) -> Result<Self> {
        Ok(Self {
            repo,
            dir: repo.dir()?,
            drafts: BTreeMap::new(),
            notes: Vec::new(),
            own_home: Home::own()?,
            home: None,
            lacks_home: false,
        })
    }

    /// The file as the plan leaves it so far.
    pub(super) fn open(&self, path: &str) -> Result<Draft> {
        const NEXT_STEP: &str = "replace the link with a file or folder of its own";
        let real = self
            .resolve(Path::new(path))
            .or_usage(|| {
                format!(
                    "`{path}` is behind a symbolic link that leads to no file of this repository"
                )
            })
            .help(NEXT_STEP)?;
        if self.is_foreign(&real) {
            let message = format!("`{path}` leads into Git's own files or a submodule");
            return Err(Error::usage(message).help(NEXT_STEP));
        }
        let real = real.to_string_lossy().into_owned();
        if let Some(draft) = self.drafts.get(&real) {
            return Ok(draft.clone());
        }
        let bytes = self.repo.own_file(&real, self.repo.limits().file_bytes)?;
        Draft::new(real, bytes)
    }

    pub(super) fn save(&mut self, draft: Draft) {
        if draft.exists() && draft.before() != Some(&draft.after()) {
            self.drafts.insert(draft.path.clone(), draft);
        }
    }

    pub(super) fn changes(&self, file: &Draft) -> bool {
        self.drafts.contains_key(&file.path)
    }

    /// Whether a file that named `text` no longer will.
    pub(crate) fn removes(&self, text: &str) -> bool {
        let had = |draft: &&Draft| draft.before().is_some_and(|before| before.contains(text));
        self.drafts.values().filter(had).any(|draft| !draft.text().contains(text))
    }

    /// The first of `paths` that exists, in any letter case.
    pub(super) fn find(&self, paths: &[&str]) -> Option<String> {
        paths.iter().map(Path::new).find_map(|path| {
            let (folder, name) = (path.parent()?, path.file_name()?);
            let entries = self.dir.read_dir(Path::new(".").join(folder)).ok()?.flatten();
            let names = entries.map(|entry| entry.file_name());
            let found =
                names.filter(|it| it.eq_ignore_ascii_case(name)).min_by_key(|it| it != name);
            Some(folder.join(found?).to_string_lossy().into_owned())
        })
    }

    /// `dir` refuses to follow a link out of the repository.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let Some(existing) = path.ancestors().find(|it| self.dir.symlink_metadata(it).is_ok())
        else {
            return Ok(path.into());
        };
        let real = self.dir.canonicalize(existing)?;
        Ok(real.iter().chain(path.iter().skip(existing.iter().count())).collect())
    }

    fn is_foreign(&self, real: &Path) -> bool {
        let mut submodules = self.repo.entries().iter().filter(|it| it.kind == Kind::Submodule);
        real.iter().any(|part| part.eq_ignore_ascii_case(".git"))
            || submodules.any(|submodule| real.starts_with(&submodule.path))
    }

    /// All changes, for `git apply`. Empty if there are none.
    pub(crate) fn patch(&self) -> String {
        let diff = |(path, draft): (&String, &Draft)| {
            let old = draft.before().map_or("/dev/null".into(), |_| format!("a/{path}"));
            let after = draft.after();
            let diff = TextDiff::from_lines(draft.before().unwrap_or_default(), after.as_str());
            diff.unified_diff().header(&old, &format!("b/{path}")).to_string()
        };
        self.drafts.iter().map(diff).collect()
    }

    /// Writes the files, and returns a line about each.
    pub(crate) fn apply(&self) -> Result<Vec<String>> {
        let write = |(path, draft): (&String, &Draft)| {
            files::rewrite_in(self.dir, path, draft.after())?;
            Ok(format!("{} {path}", if draft.before().is_some() { "updated" } else { "created" }))
        };
        self.drafts.iter().map(write).collect()
    }
}
