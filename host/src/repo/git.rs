//! What Git tracks, read from its files. Running `git` would obey a stranger's `.git/config`.

use std::collections::BTreeMap;
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use crate::error::{Context, Help, Result};
use crate::util::files::read_in;

const INDEX_BYTES: u64 = 256 << 20;
const TEXT_BYTES: u64 = 16 << 20;

pub(super) struct Git {
    /// Holds `HEAD` and the index.
    own: Dir,
    /// Holds the references. It is another folder only for a linked work tree.
    common: Option<Dir>,
}

/// The paths in the index, each with whether it is a submodule.
pub(super) type Tracked = BTreeMap<String, bool>;

impl Git {
    pub fn find(root: &Dir, root_path: &Path) -> Option<Self> {
        let own = root.open_dir(".git").ok().or_else(|| elsewhere(root, root_path))?;
        let common = text(&own, "commondir")
            .filter(|path| path == "../.." && !root.is_dir(".git"))
            .and_then(|_| own.open_parent_dir(ambient_authority()).ok())
            .and_then(|worktrees| worktrees.open_parent_dir(ambient_authority()).ok());
        Some(Self { own, common })
    }

    pub fn tracked(&self) -> Result<Tracked> {
        if !self.own.exists("index") {
            return Ok(Tracked::new());
        }
        const NEXT_STEP: &str = "run `git status` to see whether the checkout is whole";
        let cannot = || "cannot read Git's index";
        let bytes = read_in(&self.own, "index", INDEX_BYTES).or_usage(cannot).help(NEXT_STEP)?;
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(INDEX_BYTES as usize),
            ..Default::default()
        };
        let written = std::time::UNIX_EPOCH.into();
        let decoded = gix_index::State::from_bytes(&bytes, written, gix_hash::Kind::Sha1, options);
        let (index, _) = decoded.or_usage(cannot).help(NEXT_STEP)?;
        let entries = index.entries().iter();
        Ok(entries
            .map(|entry| (entry.path(&index).to_string(), entry.mode.is_submodule()))
            .collect())
    }

    /// The ignore patterns that hold for this clone only.
    pub fn excludes(&self) -> Vec<u8> {
        read_in(self.common(), "info/exclude", TEXT_BYTES).unwrap_or_default()
    }

    pub fn commit(&self) -> Option<String> {
        let head = text(&self.own, "HEAD")?;
        let commit = match head.strip_prefix("ref: ") {
            None => head,
            Some(branch) => text(self.common(), branch).or_else(|| {
                let packed = text(self.common(), "packed-refs")?;
                let mut references = packed.lines().filter_map(|line| line.split_once(' '));
                Some(references.find(|&(_, name)| name == branch)?.0.to_owned())
            })?,
        };
        (commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then_some(commit)
    }

    fn common(&self) -> &Dir {
        self.common.as_ref().unwrap_or(&self.own)
    }
}

/// Follows the `.git` file of a work tree or a submodule, but only to a folder that points back:
/// a stranger's file could name any other.
fn elsewhere(root: &Dir, root_path: &Path) -> Option<Dir> {
    let path = root_path.join(text(root, ".git")?.strip_prefix("gitdir: ")?);
    let dir = Dir::open_ambient_dir(&path, ambient_authority()).ok()?;
    let back = match text(&dir, "gitdir") {
        Some(dot_git) => path.join(dot_git).parent()?.to_owned(),
        None => {
            let config = text(&dir, "config")?;
            path.join(config.lines().find_map(|line| line.trim().strip_prefix("worktree = "))?)
        }
    };
    (back.canonicalize().ok()? == root_path.canonicalize().ok()?).then_some(dir)
}

fn text(dir: &Dir, path: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&read_in(dir, path, TEXT_BYTES).ok()?).trim().to_owned())
}
