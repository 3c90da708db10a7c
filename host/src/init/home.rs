//! a0kit's home: the repository on GitHub whose workflows a plugin calls. It may be any fork.

use std::env;
use std::str::FromStr;

use a0kit_templates::workflow::is_pinned;
use semver::Version;

use super::slug::Slug;
use crate::error::{Context, Help, Result};

const RELEASE: &str = concat!("v", env!("CARGO_PKG_VERSION"));

/// `build.rs` sets it, from the variable of the same name or from the checkout.
const BUILT_FROM: &str = env!("A0KIT_HOME");

/// `OWNER/REPO[@REF]`, as a user writes it.
#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    repository: Slug,
    reference: Option<String>,
}

impl FromStr for Wanted {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_part = |part: &str| {
            !part.is_empty()
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c))
        };
        let (repository, reference) = text.split_once('@').unzip();
        match repository.unwrap_or(text).parse() {
            Ok(repository) if reference.is_none_or(|it| it.split('/').all(is_part)) => {
                Ok(Self { repository, reference: reference.map(str::to_owned) })
            }
            _ => Err("write it as `OWNER/REPO`, or with a tag or commit as `OWNER/REPO@REF`"),
        }
    }
}

/// What a file names before and after the name of a shared workflow or of an image.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Home {
    pub repository: String,
    pub reference: String,
}

impl Home {
    /// The one that this a0kit came from, if it knows. An empty `A0KIT_HOME` means none.
    pub(super) fn own() -> Result<Option<Self>> {
        let text = env::var("A0KIT_HOME").unwrap_or_else(|_| BUILT_FROM.into());
        let wanted = (!text.is_empty()).then(|| text.parse::<Wanted>()).transpose();
        let wanted = wanted.or_usage(|| "`A0KIT_HOME` is wrong").help("correct it, or unset it")?;
        Ok(wanted.map(|wanted| Self::of(wanted, None)))
    }

    pub(super) fn of(Wanted { repository, reference }: Wanted, own: Option<&Self>) -> Self {
        let repository = repository.to_string();
        Self { reference: reference.unwrap_or_else(|| this_release(&repository, own)), repository }
    }

    /// Where its releases publish their images. A branch or a commit has none of its own.
    pub(super) fn of_images(&self) -> Self {
        let owner = self.repository.split('/').next().unwrap_or_default().to_lowercase();
        let reference = version(&self.reference).map_or(RELEASE, |_| &self.reference);
        Self { repository: format!("ghcr.io/{owner}"), reference: reference.into() }
    }

    /// Whether it names this a0kit, or a branch, which has no one release.
    pub(super) fn is_current(&self, own: Option<&Self>) -> bool {
        !is_pinned(&self.reference)
            || [RELEASE, &this_release(&self.repository, own)].contains(&&*self.reference)
    }

    /// Moves an earlier version to this a0kit. In a0kit's own home it also moves a branch, and a
    /// commit if this a0kit is no release either.
    pub(super) fn advanced(self, own: Option<&Self>) -> Self {
        let reference = this_release(&self.repository, own);
        let is_behind = match version(&self.reference) {
            None if self.reference.contains("sha256:") || !is_own(&self.repository, own) => false,
            None => !is_pinned(&self.reference) || version(&reference).is_none(),
            pinned => pinned < version(RELEASE),
        };
        if is_behind { Self { reference, ..self } } else { self }
    }
}

/// What this a0kit is called in `repository`.
fn this_release(repository: &str, own: Option<&Home>) -> String {
    own.filter(|_| is_own(repository, own)).map_or(RELEASE, |own| &own.reference).into()
}

fn is_own(repository: &str, own: Option<&Home>) -> bool {
    own.is_some_and(|own| own.repository.eq_ignore_ascii_case(repository))
}

fn version(tag: &str) -> Option<Version> {
    Version::parse(tag.strip_prefix('v')?).ok()
}
