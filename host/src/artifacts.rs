//! Folders for what a0kit makes, which Git ignores and which no write can leave.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use crate::error::{Context, Help, Result};
use crate::repo::Repo;
use crate::util::files;

pub const JSON_REPORT: &str = "report.json";
pub const HTML_REPORT: &str = "report.html";

/// A folder of evidence, or one inside it. Clones share it.
#[derive(Clone)]
pub struct Artifacts {
    dir: Arc<Dir>,
    root: PathBuf,
    /// Where this handle writes, below `root`.
    below: PathBuf,
}

impl Artifacts {
    /// The folder that the user named.
    pub fn at(path: &Path) -> Result<Self> {
        let made = fs::create_dir_all(path);
        Self::new(made.and_then(|()| Dir::open_ambient_dir(path, ambient_authority())), path.into())
    }

    /// A folder of the repository. A link in its place cannot lead out of the repository.
    pub fn in_repo(repo: &Repo, name: &str) -> Result<Self> {
        let (dir, path) = (repo.dir()?, repo.path.join(name));
        let shown = path.strip_prefix(".").unwrap_or(&path);
        Self::new(dir.create_dir_all(name).and_then(|()| dir.open_dir(name)), shown.into())
    }

    fn new(dir: io::Result<Dir>, root: PathBuf) -> Result<Self> {
        let dir = dir
            .or_no_verdict(|| format!("cannot use the folder `{}`", root.display()))
            .help("make it a folder that you can write to, or name another")?;
        // One that already holds files may be the author's own.
        if dir.entries().is_ok_and(|mut entries| entries.next().is_none()) {
            files::write_in(&dir, ".gitignore", "*\n")?;
        }
        Ok(Self { dir: Arc::new(dir), root, below: PathBuf::new() })
    }

    /// A folder of evidence inside this one, made now.
    pub fn nested(&self, name: &str) -> Result<Self> {
        let folder = self.folder(name);
        let dir =
            self.dir.create_dir_all(&folder.below).and_then(|()| self.dir.open_dir(&folder.below));
        Self::new(dir, folder.location())
    }

    /// A part of this folder, made at its first write.
    pub fn folder(&self, name: &str) -> Self {
        Self { below: self.below.join(file_name(name)), ..self.clone() }
    }

    /// As the user would name it.
    pub fn location(&self) -> PathBuf {
        self.root.components().chain(self.below.components()).collect()
    }

    /// The absolute path, for another program to write to. The folder then exists.
    pub fn path(&self) -> Result<PathBuf> {
        let made = self.dir.create_dir_all(&self.below);
        made.and_then(|()| std::path::absolute(self.location()))
            .or_no_verdict(|| format!("cannot make `{}`", self.location().display()))
    }

    /// Writes a file whole, and returns its path from the top of the evidence.
    pub fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<String> {
        let path = self.below.join(name);
        files::write_in(&self.dir, &path, bytes)?;
        Ok(path.to_string_lossy().into())
    }

    /// Removes a file of an earlier run, if it is there.
    pub fn remove(&self, name: &str) {
        let _ = self.dir.remove_file(self.below.join(name));
    }

    pub fn remove_folder(&self, name: &str) {
        let _ = self.dir.remove_dir_all(self.below.join(name));
    }

    /// Whether `name` names a file inside a folder.
    pub fn is_valid_name(name: &str) -> bool {
        let is_plain = |part| matches!(part, Component::Normal(it) if it.len() <= NAME_BYTES);
        !name.is_empty()
            && !name.ends_with('/')
            && !name.contains('\0')
            && Path::new(name).components().all(is_plain)
    }
}

const NAME_BYTES: usize = 200;

/// A file name made from any text. Texts that differ get names that differ.
pub fn file_name(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    let safe: String = text.chars().take(64).map(|c| if is_safe(c) { c } else { '-' }).collect();
    match safe == text && !text.is_empty() && !text.starts_with('.') {
        true => safe,
        false => {
            let tag = &crate::util::digest::Digest::of(text).hex()[..8];
            format!("{}-{tag}", safe.trim_matches(['.', '-'])).trim_start_matches('-').into()
        }
    }
}
