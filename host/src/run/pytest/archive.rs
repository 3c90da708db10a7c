//! What pytest needs in the container besides the installed plugin, as `unpack.py` takes it.

use std::io;

use tar::{Builder, EntryType, Header};

use super::wheels::Wheel;
use crate::error::{Context, Error, Help, Result};
use crate::repo::{Kind, ReadError, Repo};

pub(super) fn of(repo: &Repo, wheels: &[Wheel]) -> Result<Vec<u8>> {
    let mut archive = Archive { tar: Builder::new(Vec::new()), repo };
    for Wheel { name, content } in wheels {
        let added = archive.add_file(&format!("wheels/{name}"), content, false);
        added.or_no_verdict(|| "cannot pack pytest")?;
    }
    archive.add_unshipped(repo, "")?;
    // The devkit's helpers for pytest are in a submodule.
    for entry in repo.entries().iter().filter(|entry| entry.kind == Kind::Submodule) {
        let submodule = Repo::open(&repo.path.join(&entry.path));
        let submodule = submodule.map_err(|it| it.context(format!("in `{}`", entry.path)))?;
        archive.add_unshipped(&submodule, &format!("{}/", entry.path))?;
    }
    archive.tar.into_inner().or_no_verdict(|| "cannot pack the tests")
}

struct Archive<'a> {
    tar: Builder<Vec<u8>>,
    repo: &'a Repo,
}

impl Archive<'_> {
    fn add_unshipped(&mut self, source: &Repo, folder: &str) -> Result<()> {
        let (limit, packing) = (self.repo.limits().package_bytes, &self.repo.packing);
        for entry in source.entries().iter().filter(|it| !it.ships && !packing.has_litter(&it.path))
        {
            let name = format!("repo/{folder}{}", entry.path);
            let cannot = || format!("cannot copy `{folder}{}` into A0's container", entry.path);
            let added = match source.read_entry(entry, limit) {
                Ok(content) => self.add_file(&name, &content, entry.executable),
                Err(ReadError::Link(target)) => self.add_link(&name, &target),
                Err(ReadError::NotAFile) => continue,
                Err(error) => Err(io::Error::other(error)),
            };
            added.or_usage(cannot).help("make it readable, or name it in `.gitignore`")?;
            if self.tar.get_ref().len() as u64 > limit {
                let message = format!("the repository is larger than the limit of {limit} bytes");
                return Err(Error::usage(message).help(
                    "name what the tests do not need in `.gitignore`, or raise `limits.package_bytes`",
                ));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str, content: &[u8], executable: bool) -> io::Result<()> {
        let mut header = Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(if executable { 0o755 } else { 0o644 });
        self.tar.append_data(&mut header, name, content)
    }

    fn add_link(&mut self, name: &str, target: &str) -> io::Result<()> {
        let mut header = Header::new_gnu();
        header.set_size(0);
        header.set_entry_type(EntryType::Symlink);
        self.tar.append_link(&mut header, name, target)
    }
}
