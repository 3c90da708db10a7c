//! `a0kit.lock`: the exact bundles, their grants and the image that a repository is judged with.

use std::collections::BTreeSet;

use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::error::{Context, Error, Result};
use crate::repo::Repo;
use crate::rule::Grant;
use crate::util::digest::Digest;
use crate::util::{files, json};

pub(super) const FILE: &str = "a0kit.lock";
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lock {
    format: u32,
    pub bundles: Vec<Pin>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<ImagePin>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub name: String,
    pub version: Version,
    /// `builtin`, a path from the repository's root, or an OCI reference.
    pub source: String,
    pub digest: Digest,
    #[serde(default)]
    pub grants: BTreeSet<Grant>,
    /// Kept here so that a cached bundle can be verified offline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ImagePin {
    pub reference: String,
    pub digest: Digest,
}

impl Default for Lock {
    fn default() -> Self {
        Self { format: FORMAT, bundles: Vec::new(), image: None }
    }
}

impl Lock {
    pub(crate) fn read(repo: &Repo) -> Result<Option<Self>> {
        let next_step = "restore it from Git, or delete it and run `a0kit bundle pin`";
        let bytes = repo.own_file(FILE, MAX_BYTES)?;
        bytes.map(|bytes| json::parse_stored(FILE, bytes, FORMAT, next_step)).transpose()
    }

    pub(crate) fn write(&self, repo: &Repo) -> Result<()> {
        let json = serde_json::to_string_pretty(self).or_no_verdict(|| "cannot write the lock")?;
        files::rewrite_text_in(repo.dir()?, FILE, &(json + "\n"))
    }

    /// Adds a pin, in place of the one with its name or its source.
    pub(crate) fn set(&mut self, pin: Pin) {
        self.bundles.retain(|old| old.name != pin.name && old.source != pin.source);
        self.bundles.push(pin);
        self.bundles.sort_by(|a, b| a.name.cmp(&b.name));
    }

    pub(crate) fn pin_named(&self, name: &str) -> Option<&Pin> {
        self.bundles.iter().find(|pin| pin.name == name)
    }

    /// Whether a pin stands for this entry of the configuration's `bundles`.
    pub(super) fn covers(&self, wanted: &Source, repo: &Repo) -> bool {
        self.bundles.iter().any(|pin| match (wanted, Source::parse(&pin.source, &repo.path)) {
            (Source::Builtin, _) => pin.name == super::builtin::NAME,
            (Source::Registry(wanted), Ok(Source::Registry(pinned))) => {
                // An update moves the pin to a later tag of the same channel.
                let channel =
                    wanted.tag().map(|tag| VersionReq::parse(tag.trim_start_matches('v')));
                let in_channel = matches!(channel, Some(Ok(it)) if it.matches(&pin.version));
                let same_place = (wanted.registry(), wanted.repository())
                    == (pinned.registry(), pinned.repository());
                *wanted == pinned || (same_place && in_channel && wanted.digest().is_none())
            }
            _ => wanted.to_string() == pin.source,
        })
    }
}

impl Pin {
    pub(super) fn mismatch(&self) -> Error {
        let Self { name, version, source, digest, .. } = self;
        Error::usage(format!("`{source}` is not the bundle that `{FILE}` pins: its digest differs"))
            .detail(format!("pinned: {name} {version} {digest}"))
            .help("restore the file, or accept the change with `a0kit bundle update`")
    }
}
