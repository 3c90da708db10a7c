//! Where a bundle comes from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oci_client::Reference;

use super::Bundle;
use crate::container::ImageName;
use crate::error::{Context, Error, Help, Result};
use crate::util::files;

/// The name of the bundle in the binary, and the reference that means it.
pub(crate) const BUILTIN: &str = "builtin";

const KINDS: &str =
    "a bundle is a file, a folder, an OCI reference such as `host/name:tag`, or `builtin`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Builtin,
    /// A file, or a folder of components.
    Local(PathBuf),
    Registry(Reference),
}

impl Source {
    /// A path counts from `base`. It wins over a reference that is spelled the same.
    pub(crate) fn parse(text: &str, base: &Path) -> Result<Self> {
        let names_a_host = text.split_once('/').is_some_and(|(first, _)| {
            !first.starts_with('.') && (first.contains(['.', ':']) || first == "localhost")
        });
        if text == BUILTIN {
            Ok(Self::Builtin)
        } else if !names_a_host || text.ends_with(".zip") || base.join(text).exists() {
            Ok(Self::Local(text.into()))
        } else {
            let name = ImageName::parse(text.trim_start_matches("oci://")).map_err(|_| {
                Error::usage(format!("`{text}` is not an OCI reference")).help(KINDS)
            })?;
            Ok(Self::Registry(reference(name)))
        }
    }
}

/// The crate's own parser compiles a pattern that costs more than three whole checks.
fn reference(ImageName { registry, repository, tag, digest }: ImageName) -> Reference {
    match (tag, digest) {
        (Some(tag), Some(digest)) => {
            Reference::with_tag_and_digest(registry, repository, tag, digest)
        }
        (None, Some(digest)) => Reference::with_digest(registry, repository, digest),
        (tag, None) => Reference::with_tag(registry, repository, tag.unwrap_or("latest".into())),
    }
}

/// Parses back to the same source, whatever files come to exist.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin => f.write_str(BUILTIN),
            Self::Local(path)
                if path.has_root() || path.starts_with(".") || path.starts_with("..") =>
            {
                path.display().fmt(f)
            }
            Self::Local(path) => write!(f, "./{}", path.display()),
            Self::Registry(reference) => write!(f, "oci://{}", reference.whole()),
        }
    }
}

pub(super) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    files::read(path, limit)
        .or_usage(|| format!("cannot read the bundle `{}`", path.display()))
        .help(KINDS)
}

pub(super) fn open_file(path: &Path, limit: u64) -> Result<Arc<Bundle>> {
    Bundle::open(&path.to_string_lossy(), read_file(path, limit)?.into(), limit)
}
