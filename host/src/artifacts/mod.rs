//! Folders for what a0kit makes, which Git ignores and which no write can leave. The user's own
//! files in them stay.

pub(crate) mod reports;
mod unlisted;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

pub(crate) use self::reports::{HTML_REPORT, JSON_REPORT};
use crate::error::{Context, Error, Help, Result};
use crate::repo::Repo;
use crate::util::generated::Generated;
use crate::util::mutex::lock;
use crate::util::{console, files};

/// A folder of evidence, or one inside it. Clones share it.
#[derive(Clone)]
pub(crate) struct Artifacts {
    dir: Arc<Dir>,
    generated: Arc<Mutex<Generated>>,
    root: PathBuf,
    /// The top of one plugin's evidence, below `root`.
    top: PathBuf,
    /// Where this handle writes, below `root`.
    below: PathBuf,
}

impl Artifacts {
    /// The folder that the user named.
    pub(crate) fn at(path: &Path) -> Result<Self> {
        let made = fs::create_dir_all(path);
        Self::new(made.and_then(|()| Dir::open_ambient_dir(path, ambient_authority())), path.into())
    }

    /// A folder of the repository. A link in its place cannot lead out of the repository.
    pub(crate) fn in_repo(repo: &Repo, name: &str) -> Result<Self> {
        let (dir, path) = (repo.dir()?, repo.path.join(name));
        let shown = path.strip_prefix(".").unwrap_or(&path);
        Self::new(dir.create_dir_all(name).and_then(|()| dir.open_dir(name)), shown.into())
    }

    fn new(dir: io::Result<Dir>, root: PathBuf) -> Result<Self> {
        let dir = prepare(dir, &root)?;
        let generated = Arc::new(Mutex::new(Generated::read(&dir, &root, "")?));
        Ok(Self { dir: Arc::new(dir), generated, root, top: PathBuf::new(), below: PathBuf::new() })
    }

    /// Learns which files are a0kit's, once no other a0kit writes here. Programs look for the
    /// reports by name, so it refuses a folder in which the user has taken one of those names.
    pub(crate) fn claim(&self) -> Result<()> {
        if let Some(name) = reports::ALL.into_iter().find(|it| !reports::may_write(&self.dir, it)) {
            let path = self.root.join(name);
            let message = format!(
                "`{}` was not written by a0kit, so a0kit does not replace it",
                path.display()
            );
            return Err(
                Error::usage(message).help("rename it, or name another folder with `--artifacts`")
            );
        }
        let mut generated = Generated::read(&self.dir, &self.root, "")?;
        if !generated.has_list() {
            unlisted::adopt(&self.dir, &mut generated);
        }
        *lock(&self.generated) = generated;
        Ok(())
    }

    /// Removes the last run's reports, so that a run that is killed does not leave them standing.
    pub(crate) fn remove_reports(&self) {
        // A folder that cannot be written to says so at the first save.
        let _ = lock(&self.generated).save();
        for name in reports::ALL.into_iter().filter(|name| reports::may_write(&self.dir, name)) {
            let _ = self.dir.remove_file(name);
        }
    }

    /// A folder of evidence inside this one, made now.
    pub(crate) fn nested(&self, name: &str) -> Result<Self> {
        let folder = self.folder(name);
        let dir =
            self.dir.create_dir_all(&folder.below).and_then(|()| self.dir.open_dir(&folder.below));
        prepare(dir, &folder.location())?;
        Ok(Self { top: folder.below.clone(), ..folder })
    }

    /// A part of this folder, made at its first write.
    pub(crate) fn folder(&self, name: &str) -> Self {
        Self { below: self.below.join(file_name(name)), ..self.clone() }
    }

    /// As the user would name it.
    pub(crate) fn location(&self) -> PathBuf {
        self.root.components().chain(self.below.components()).collect()
    }

    /// Of a file that [`Self::save`] has named, as the user would name it.
    pub(crate) fn location_of(&self, saved: &str) -> PathBuf {
        self.root.join(&self.top).join(saved)
    }

    /// The absolute path, for another program to write to. The folder then exists.
    pub(crate) fn path(&self) -> Result<PathBuf> {
        let made = self.dir.create_dir_all(&self.below);
        made.and_then(|()| std::path::absolute(self.location()))
            .or_no_verdict(|| format!("cannot make `{}`", self.location().display()))
    }

    /// Writes a file whole, and returns its path from the top of the evidence. A run that is under
    /// way must not fail for a name, so if a file of the user's has it, a number is added.
    pub(crate) fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<String> {
        let (wanted, mut generated) = (self.path_of(name), lock(&self.generated));
        let is_report = reports::ALL.contains(&&*wanted);
        if is_report && reports::may_write(&self.dir, &wanted) {
            return files::write_in(&self.dir, &wanted, bytes).map(|()| wanted);
        }
        let first = (!is_report).then(|| wanted.clone());
        let mut paths = first.into_iter().chain((2..).map(|number| numbered(&wanted, number)));
        let path = paths.find(|path| generated.may_write(path)).unwrap_or_default();
        generated.write(&[(path.clone(), bytes)])?;
        if path != wanted {
            let [theirs, ours] =
                [&wanted, &path].map(|it| self.root.join(it).display().to_string());
            console::note(&format!("`{theirs}` is not a0kit's, so a0kit wrote `{ours}`"));
        }
        let from_top = Path::new(&path).strip_prefix(&self.top).unwrap_or(path.as_ref());
        Ok(from_top.to_string_lossy().into())
    }

    /// Whether [`Self::save`] would use this very name.
    pub(crate) fn may_save(&self, name: &str) -> bool {
        lock(&self.generated).may_write(&self.path_of(name))
    }

    /// Removes what an earlier run saved under this name, as a file or in a folder.
    pub(crate) fn remove(&self, name: &str) {
        let stale = self.path_of(name);
        let _ = lock(&self.generated).remove(|path| Path::new(path).starts_with(&stale));
    }

    fn path_of(&self, name: &str) -> String {
        PathBuf::from_iter(self.below.join(name).components()).to_string_lossy().into()
    }

    /// Whether `name` names a file inside a folder.
    pub(crate) fn is_valid_name(name: &str) -> bool {
        let is_plain = |part| matches!(part, Component::Normal(it) if it.len() <= NAME_BYTES);
        !name.is_empty()
            && !name.ends_with('/')
            && !name.contains('\0')
            && Path::new(name).components().all(is_plain)
    }
}

fn prepare(dir: io::Result<Dir>, shown: &Path) -> Result<Dir> {
    let dir = dir
        .or_no_verdict(|| format!("cannot use the folder `{}`", shown.display()))
        .help("make it a folder that you can write to, or name another")?;
    // One that already holds files may be the author's own.
    if dir.entries().is_ok_and(|mut entries| entries.next().is_none()) {
        files::write_in(&dir, ".gitignore", "*\n")?;
    }
    Ok(dir)
}

/// `a/b.trace.zip` as `a/b.2.trace.zip`.
fn numbered(path: &str, number: u32) -> String {
    let name = path.rfind('/').map_or(0, |slash| slash + 1);
    let (stem, ending) = path.split_at(path[name..].find('.').map_or(path.len(), |dot| name + dot));
    format!("{stem}.{number}{ending}")
}

/// The name that [`Artifacts::save`] was given, for a path that it returned.
pub(crate) fn intended_name(path: &str) -> String {
    let parts = path.rsplit('/').next().unwrap_or(path).split('.').enumerate();
    let kept = parts.filter(|(index, part)| *index != 1 || part.parse::<u32>().is_err());
    Vec::from_iter(kept.map(|(_, part)| part)).join(".")
}

const NAME_BYTES: usize = 200;

/// A file name made from any text. Texts that differ get names that differ.
pub(crate) fn file_name(text: &str) -> String {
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
