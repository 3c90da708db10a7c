//! The per-user cache. It holds native code, so it is private and outside any repository.

use std::env;
use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use crate::error::{Context, Error, Help, Result};

pub(crate) const NEXT_STEP: &str = "set A0KIT_CACHE to a folder that you can write to";

/// The cache's folder for one purpose, made if it is missing.
pub(crate) fn dir(purpose: &str) -> Result<PathBuf> {
    let dir = root()?.join(purpose);
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&dir);
    made.or_no_verdict(|| format!("cannot make the cache `{}`", dir.display())).help(NEXT_STEP)?;
    Ok(dir)
}

fn root() -> Result<PathBuf> {
    // A relative path would put the cache into whichever repository is being checked.
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    env::var_os("A0KIT_CACHE")
        .and_then(|path| std::path::absolute(path).ok())
        .or_else(|| Some(absolute("XDG_CACHE_HOME")?.join("a0kit")))
        .or_else(|| Some(absolute("HOME")?.join(".cache/a0kit")))
        .ok_or_else(|| Error::no_verdict("there is no home folder for the cache").help(NEXT_STEP))
}
