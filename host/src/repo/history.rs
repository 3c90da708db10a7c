//! The files of earlier commits. What a shallow or partial clone lacks is just not there.

use std::collections::{BTreeMap, HashMap};

use gix::ObjectId;
use gix::revision::walk::Sorting;

use super::Repo;
use super::git::Git;

pub(crate) struct History {
    git: gix::Repository,
    /// The folder's path from the top, with a slash at its end. Empty for the top itself.
    prefix: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Commit(ObjectId);

/// A file as Git stores it.
#[derive(Clone)]
pub(crate) struct Blob {
    /// For a symbolic link, its target.
    pub content: bytes::Bytes,
    pub is_executable: bool,
    pub is_link: bool,
}

impl History {
    /// None for a zip, and for a folder that is in no repository.
    pub(crate) fn of(repo: &Repo) -> Option<Self> {
        repo.dir().ok()?;
        let (git, prefix) = Git::find(&repo.path).ok()??.with_objects()?;
        Some(Self { git, prefix })
    }

    /// The tags from which `HEAD` descends, the newest first.
    pub(crate) fn tags(&self) -> Option<impl Iterator<Item = (String, Commit)>> {
        let references = self.git.references().ok()?;
        let tags = references.tags().ok()?.flatten().filter_map(|mut tag| {
            Some((tag.peel_to_commit().ok()?.id, tag.name().shorten().to_string()))
        });
        let mut tags: HashMap<_, _> = tags.collect();
        let head = self.git.head_id().ok().filter(|_| !tags.is_empty())?;
        let walk = self.git.rev_walk([head]).sorting(Sorting::ByCommitTime(Default::default()));
        let commits = walk.all().ok()?.map_while(Result::ok);
        Some(commits.filter_map(move |it| Some((tags.remove(&it.id)?, Commit(it.id)))))
    }

    /// A tag, a branch or a commit's id, with any `~N` or `^` after it.
    pub(crate) fn find(&self, revision: &str) -> Option<Commit> {
        if let Some((child, count)) =
            revision.strip_suffix('^').zip(Some("")).or(revision.rsplit_once('~'))
        {
            let count = if count.is_empty() { 1 } else { count.parse::<usize>().ok()? };
            return (0..count).try_fold(self.find(child)?, |Commit(id), _| {
                Some(Commit(self.git.find_commit(id).ok()?.parent_ids().next()?.detach()))
            });
        }
        let id = match self.git.try_find_reference(revision).ok().flatten() {
            Some(mut reference) => reference.peel_to_id().ok()?.detach(),
            None => {
                let start = gix::hash::Prefix::from_hex(revision).ok()?;
                self.git.objects.lookup_prefix(start, None).ok()??.ok()?
            }
        };
        Some(Commit(self.git.find_object(id).ok()?.peel_to_commit().ok()?.id))
    }

    /// The folder's files that are `wanted`, by their paths and sizes. None if one cannot be read, or
    /// if they hold more than `limit` bytes.
    pub(crate) fn files(
        &self,
        Commit(id): Commit,
        wanted: impl Fn(&str, u64) -> bool,
        mut limit: u64,
    ) -> Option<BTreeMap<String, Blob>> {
        let mut tree = self.git.find_commit(id).ok()?.tree().ok()?;
        if !self.prefix.is_empty() {
            let folder = tree.lookup_entry_by_path(&self.prefix).ok()??;
            tree = self.git.find_tree(folder.object_id()).ok()?;
        }
        let mut files = BTreeMap::new();
        let entries = tree.traverse().breadthfirst.files().ok()?;
        for entry in entries.iter().filter(|entry| entry.mode.is_blob_or_symlink()) {
            let (path, size) =
                (entry.filepath.to_string(), self.git.find_header(entry.oid).ok()?.size());
            if wanted(&path, size) {
                limit = limit.checked_sub(size)?;
                let content = self.git.find_blob(entry.oid).ok()?.take_data().into();
                let (is_executable, is_link) = (entry.mode.is_executable(), entry.mode.is_link());
                files.insert(path, Blob { content, is_executable, is_link });
            }
        }
        Some(files)
    }
}
