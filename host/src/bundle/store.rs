//! Bundles in the cache, by digest. Whatever is wrong with an entry makes it a miss.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use super::Bundle;
use crate::util::digest::Digest;
use crate::util::{cache, files};

fn path(digest: Digest, extension: &str) -> Option<PathBuf> {
    Some(cache::dir("bundles").ok()?.join(digest.hex()).with_extension(extension))
}

pub(super) fn get(digest: Digest, limit: u64) -> Option<Arc<Bundle>> {
    let bytes = files::read(&path(digest, "zip")?, limit).ok()?;
    Bundle::open("cached", bytes.into(), limit).ok().filter(|bundle| bundle.digest == digest)
}

pub(super) fn put(bundle: &Bundle) {
    if let Some(Err(error)) = path(bundle.digest, "zip").map(|it| files::write(&it, bundle.bytes()))
    {
        tracing::warn!(%error, "the bundle is not cached, so it will not work offline");
    }
}

pub(super) fn is_verified(digest: Digest) -> bool {
    path(digest, "verified").is_some_and(|mark| mark.exists())
}

/// Without a mark the bundle is merely verified again.
pub(super) fn mark_verified(digest: Digest) {
    let _ = path(digest, "verified").map(File::create);
}
