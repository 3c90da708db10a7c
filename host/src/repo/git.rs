//! What Git knows of a folder. gix reads it, since `git` would run what a stranger's configuration
//! names.

use std::collections::BTreeMap;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use gix::discover::path::{from_gitdir_file, from_plain_file_relative_to_file};
use gix::index::entry::Flags;
use gix::odb::store::init::Slots;
use gix::open::Options;

use super::ignores::Ignores;
use crate::error::{Context, Error, Help, Result};

const FILE_BYTES: u64 = 256 << 20;
const NEXT_STEP: &str = "run `git status` to see whether the checkout is whole";

pub(super) struct Git {
    repo: gix::Repository,
    /// The top of the work tree.
    top: PathBuf,
    /// The folder's path from the top, with a slash at its end. Empty for the top itself.
    prefix: String,
}

/// What the index says of a folder. Paths count from that folder.
#[derive(Default)]
pub(super) struct Index {
    /// Each path with whether it is a submodule.
    pub tracked: BTreeMap<String, bool>,
    /// What a sparse checkout lacks.
    pub absent: Vec<String>,
}

impl Git {
    /// The repository that holds the folder, which may start further up.
    pub(super) fn find(folder: &Path) -> Result<Option<Self>> {
        let folder =
            folder.canonicalize().or_usage(|| format!("cannot open `{}`", folder.display()))?;
        for top in folder.ancestors() {
            let dot_git = top.join(".git");
            let own = match dot_git.is_file() {
                true => from_gitdir_file(&dot_git).ok(),
                false => Some(dot_git.clone()),
            };
            let Some(own) = own.filter(|own| own.is_dir()) else { continue };
            require_ordinary_files(&own)?;
            if let Some(Ok(common)) = from_plain_file_relative_to_file(&own.join("commondir")) {
                require_ordinary_files(&common)?;
            }
            if gix::discover::is_git(&dot_git).is_err() {
                continue;
            }
            // No object is read. The environment and `include` could lead to any other file.
            let options = Options::isolated().object_store_slots(Slots::Given(1));
            let repo = (options.open(&dot_git))
                .or_usage(|| format!("cannot read the Git repository `{}`", dot_git.display()))
                .help(NEXT_STEP)?;
            let below = folder.components().skip(top.components().count());
            let prefix = below.map(|it| format!("{}/", it.as_os_str().display())).collect();
            return Ok(Some(Self { repo, top: top.into(), prefix }));
        }
        Ok(None)
    }

    pub(super) fn index(&self) -> Result<Index> {
        let options = gix::index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(FILE_BYTES as usize),
            ..Default::default()
        };
        let (path, hash) = (self.repo.git_dir().join("index"), self.repo.object_hash());
        let file = gix::index::File::at_or_default(path, hash, false, options)
            .or_usage(|| "cannot read Git's index")
            .help(NEXT_STEP)?;
        let mut index = Index::default();
        for entry in file.entries() {
            let path = String::from_utf8_lossy(entry.path(&file));
            // A sparse index has one entry for a whole folder that is left out.
            let is_absent = || {
                entry.mode.is_sparse()
                    || (entry.flags.contains(Flags::SKIP_WORKTREE)
                        && self.top.join(&*path).symlink_metadata().is_err())
            };
            if let Some(inner) = path.strip_prefix(&self.prefix).filter(|it| !it.is_empty()) {
                index.absent.extend(is_absent().then(|| inner.to_owned()));
                index.tracked.insert(inner.to_owned(), entry.mode.is_submodule());
            } else if self.prefix.starts_with(path.strip_suffix(".gitignore").unwrap_or(&path))
                && (entry.mode.is_sparse() || path.ends_with(".gitignore"))
                && is_absent()
            {
                index.absent.push(path.into_owned());
            }
        }
        Ok(index)
    }

    /// The patterns from outside the folder: the user's, the clone's and those of each parent.
    pub(super) fn ignores(&self) -> Result<Ignores> {
        let users = gix::config(Some(self.repo.git_dir()), &Options::default())
            .or_usage(|| "cannot read your Git configuration")
            .help("run `git config --list` to see what is wrong with it")?;
        let snapshot = self.repo.config_snapshot();
        let configs = [snapshot.plumbing(), &users];
        let home = gix::path::env::home_dir();
        let context = gix::config::path::interpolate::Context {
            home_dir: home.as_deref(),
            ..Default::default()
        };
        let global = match configs.iter().find_map(|it| it.path("core.excludesFile")) {
            Some(path) => path.interpolate(context).ok(),
            None => gix::path::env::xdg_config("ignore", &mut |name| {
                env::var_os(name).filter(|value| !value.is_empty())
            }),
        };
        let any_case = configs.iter().find_map(|it| it.boolean("core.ignoreCase").ok()?);

        let mut ignores = Ignores::new(self.prefix.clone(), any_case == Some(true));
        for file in global.into_iter().chain([self.repo.common_dir().join("info/exclude")]) {
            ignores.add_outer("", &self.top.join(file))?;
        }
        let mut parent = String::new();
        for name in self.prefix.split_inclusive('/') {
            ignores.add_outer(&parent, &self.top.join(&parent).join(".gitignore"))?;
            parent += name;
        }
        Ok(ignores)
    }

    /// The repository with its objects, and the folder's path in it.
    pub(super) fn with_objects(self) -> Option<(gix::Repository, String)> {
        let repo = self.points_back().then(|| Options::isolated().open(self.top.join(".git")))?;
        Some((repo.ok()?, self.prefix))
    }

    pub(super) fn commit(&self) -> Option<String> {
        let mut head = self.repo.find_reference("HEAD").ok().filter(|_| self.points_back())?;
        if let Some(branch) = head.target().try_name().map(ToString::to_string) {
            let folders = [self.repo.git_dir(), self.repo.common_dir()];
            let is_safe = folders.iter().all(|it| is_ordinary(&it.join(&branch)));
            head = is_safe.then(|| head.follow())??.ok()?;
        }
        Some(head.try_id()?.to_string())
    }

    /// A stranger's `.git` file could name any repository, and so put its commit into a report.
    fn points_back(&self) -> bool {
        let own = self.repo.git_dir();
        let submodule = self.repo.config_snapshot().string("core.worktree");
        let back = match (from_plain_file_relative_to_file(&own.join("gitdir")), submodule) {
            (Some(Ok(dot_git)), _) => dot_git.with_file_name(""),
            (_, Some(top)) => own.join(top.to_string()),
            _ => own.join(".."),
        };
        back.canonicalize().is_ok_and(|back| back == self.top)
    }
}

/// gix reads files to their end, which a pipe or a device in a stranger's `.git` never reaches.
fn require_ordinary_files(git_dir: &Path) -> Result<()> {
    let mut paths = fs::read_dir(git_dir).into_iter().flatten().flatten().map(|it| it.path());
    match paths.find(|path| !is_ordinary(path)) {
        Some(path) => {
            Err(Error::usage(format!("`{}` is not a file that Git wrote", path.display()))
                .help("remove it, or clone the repository again"))
        }
        None => Ok(()),
    }
}

fn is_ordinary(path: &Path) -> bool {
    // The endless files in `/proc` claim to be empty.
    let sizes = u64::from(path.is_symlink())..=FILE_BYTES;
    path.metadata().ok().is_none_or(|it| {
        it.is_dir() || it.file_type().is_socket() || (it.is_file() && sizes.contains(&it.len()))
    })
}
