//! Bundles in the cache, by digest. Whatever is wrong with an entry makes it a miss.

use std::path::PathBuf;
use std::sync::Arc;

use super::Bundle;
use crate::util::digest::Digest;
use crate::util::{cache, files};

fn path(digest: Digest) -> Option<PathBuf> {
    Some(cache::dir("bundles").ok()?.join(digest.hex()).with_extension("zip"))
}

pub(super) fn get(digest: Digest, limit: u64) -> Option<Arc<Bundle>> {
    let bytes = files::read(&path(digest)?, limit).ok()?;
    Bundle::open("cached", bytes.into(), limit).ok().filter(|bundle| bundle.digest == digest)
}

pub(super) fn put(bundle: &Bundle) {
    if let Some(Err(error)) = path(bundle.digest).map(|it| files::write(&it, bundle.bytes()?)) {
        tracing::warn!(%error, "the bundle is not cached, so it will not work offline");
    }
}
