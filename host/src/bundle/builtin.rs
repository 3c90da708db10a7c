//! The bundles that travel in the binary.

use std::env;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use bytes::Bytes;

use super::embedded::{self, Embedded, Release, Unpacked};
pub(crate) use super::source::BUILTIN as NAME;
use super::{Bundle, source};
use crate::error::{Context, Error, Help, Result};
use crate::repo::Limits;
use crate::util::digest::Digest;

static EMBEDDED: LazyLock<Result<Arc<Embedded>>> =
    LazyLock::new(|| open(Bytes::from_static(include_bytes!("../../bundles/embedded.zip"))));

/// The rules that judge a repository which chooses no others. `A0KIT_BUILTIN` names a file to use
/// in their place, which spares whoever works on them a rebuild of a0kit.
pub(crate) fn current() -> Result<Arc<Bundle>> {
    static CURRENT: OnceLock<Result<Arc<Bundle>>> = OnceLock::new();
    let load = || match env::var_os("A0KIT_BUILTIN") {
        Some(path) => source::open_file(Path::new(&path), Limits::default().bundle_bytes),
        None => find(|_| true)?.ok_or_else(|| {
            Error::no_verdict("this a0kit was built without its rules").help("run `make bundle`")
        }),
    };
    CURRENT.get_or_init(load).clone()
}

/// The release with this digest, if the binary has it.
pub(super) fn with_digest(digest: Digest) -> Result<Option<Arc<Bundle>>> {
    let current = current()?;
    if current.digest == digest {
        return Ok(Some(current));
    }
    find(|release| release.digest == digest)
}

/// The release that a reference such as `builtin@1.0.1` names. None for any other reference.
pub(super) fn named(reference: &str) -> Result<Option<Arc<Bundle>>> {
    let Some((NAME, wanted)) = reference.split_once('@') else { return Ok(None) };
    let releases = releases()?;
    let versions: Vec<_> = releases.iter().map(|it| it.manifest.version.to_string()).collect();
    let at = versions.iter().rposition(|version| version == wanted).ok_or_else(|| {
        Error::usage(format!("this a0kit has no `{reference}`"))
            .help(format!("it has {}", versions.join(", ")))
    })?;
    Ok(Some(releases[at].clone()))
}

/// Every release that the binary has, oldest first.
pub(super) fn releases() -> Result<Vec<Arc<Bundle>>> {
    let (mut all, current) = (all_in(&EMBEDDED.clone()?)?, current()?);
    all.retain(|bundle| bundle.manifest.version != current.manifest.version);
    all.push(current);
    all.sort_by(|a, b| a.manifest.version.cmp(&b.manifest.version));
    Ok(all)
}

/// A new `embedded.zip` with `newest`, and with those releases of `old` that have a lower version.
pub(crate) fn embed(newest: &Bundle, old: Option<Bytes>) -> Result<Vec<u8>> {
    let mut kept = old.map_or(Ok(Vec::new()), |old| all_in(&open(old)?))?;
    if let Some(later) = kept.iter().find(|it| it.manifest.version > newest.manifest.version) {
        return Err(Error::usage(format!("{} is older than {}", newest.title(), later.title()))
            .help("raise the `version` in its `bundle.yml`"));
    }
    kept.retain(|it| it.manifest.version < newest.manifest.version);
    let earlier = kept.iter().map(|bundle| unpack(bundle)).collect::<Result<Vec<_>>>()?;
    embedded::write(&unpack(newest)?, &earlier).or_no_verdict(|| "cannot compress the bundles")
}

fn unpack(bundle: &Bundle) -> Result<Unpacked<'_>> {
    Ok(Unpacked { digest: bundle.digest, manifest: &bundle.manifest, files: bundle.files()? })
}

fn open(bytes: Bytes) -> Result<Arc<Embedded>> {
    let embedded = Embedded::open(bytes).or_no_verdict(|| "the embedded bundles are damaged");
    embedded.help("restore `host/bundles/embedded.zip` from Git").map(Arc::new)
}

/// The newest of the binary's releases that is wanted.
fn find(is_wanted: impl Fn(&Release) -> bool) -> Result<Option<Arc<Bundle>>> {
    let embedded = EMBEDDED.clone()?;
    let found = embedded.releases().iter().copied().find(is_wanted);
    found.map(|release| Bundle::embedded(&embedded, release)).transpose()
}

fn all_in(embedded: &Arc<Embedded>) -> Result<Vec<Arc<Bundle>>> {
    embedded.releases().iter().map(|&release| Bundle::embedded(embedded, release)).collect()
}
