//! The bundles that travel in the binary.

use std::env;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

pub(crate) use super::source::BUILTIN as NAME;
use super::{Bundle, source};
use crate::error::{Error, Result};
use crate::repo::Limits;
use crate::util::digest::Digest;

/// Today's first, then each earlier release.
static EMBEDDED: &[(Digest, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundles.rs"));

/// The rules that judge a repository which chooses no others. `A0KIT_BUILTIN` names a file to use
/// in their place, which spares whoever works on them a rebuild of a0kit.
pub(crate) fn current() -> Result<Arc<Bundle>> {
    static CURRENT: OnceLock<Result<Arc<Bundle>>> = OnceLock::new();
    let load = || match env::var_os("A0KIT_BUILTIN") {
        Some(path) => source::open_file(Path::new(&path), Limits::default().bundle_bytes),
        None => open(EMBEDDED.first().ok_or_else(|| {
            Error::no_verdict("this a0kit was built without its rules").help("run `make bundle`")
        })?),
    };
    CURRENT.get_or_init(load).clone()
}

/// The release with this digest, if the binary has it.
pub(super) fn with_digest(digest: Digest) -> Result<Option<Arc<Bundle>>> {
    let current = current()?;
    if current.digest == digest {
        return Ok(Some(current));
    }
    EMBEDDED.iter().find(|embedded| embedded.0 == digest).map(open).transpose()
}

/// Every release that the binary has, oldest first.
pub(super) fn releases() -> Result<Vec<Arc<Bundle>>> {
    let mut all =
        EMBEDDED.iter().skip(1).map(open).chain([current()]).collect::<Result<Vec<_>>>()?;
    all.sort_by(|a, b| a.manifest.version.cmp(&b.manifest.version));
    Ok(all)
}

fn open(&(digest, bytes): &(Digest, &'static [u8])) -> Result<Arc<Bundle>> {
    Bundle::unverified(NAME, digest, Bytes::from_static(bytes), u64::MAX)
}
