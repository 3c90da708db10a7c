//! `embedded.zip`: every release of the built-in bundle, in far less room than their zips take.
//!
//! Each distinct file of theirs is there once, under its digest. The manifest and the facts of the
//! newest release are stored as they are, because every check reads them. All other files are
//! compressed one by one, most as the difference from a similar file.

use std::collections::BTreeMap;
use std::io;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use zstd::zstd_safe::{self, CCtx, CParameter, DCtx};

use super::archive::{self, Archive};
use super::manifest::{self, Manifest};
use crate::rule::World;
use crate::util::digest::Digest;

const INDEX: &str = "index.json";

/// The highest levels save a twentieth, and take ten times as long.
const LEVEL: i32 = 9;

/// A match may reach 16 MiB back, which is through a whole file and its base.
const WINDOW_LOG: u32 = 24;

pub(super) struct Embedded {
    archive: Archive,
    index: Index,
}

#[derive(Default, Serialize, Deserialize)]
struct Index {
    releases: Vec<Release>,
    compressed: BTreeMap<Digest, Compressed>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Release {
    /// Of the zip that these files make, which is what a lock pins. Only making that zip proves it.
    pub digest: Digest,
    /// The manifest has the digests of all other files.
    pub manifest: Digest,
}

#[derive(Serialize, Deserialize)]
struct Compressed {
    size: usize,
    /// The file that this is the difference from.
    base: Option<Digest>,
}

/// A release to embed.
pub(super) struct Unpacked<'a> {
    pub digest: Digest,
    pub manifest: &'a Manifest,
    /// By name, the manifest's own included.
    pub files: BTreeMap<String, Bytes>,
}

impl Embedded {
    pub(super) fn open(bytes: Bytes) -> io::Result<Self> {
        let archive = Archive::open(bytes)?;
        Ok(Self { index: serde_json::from_slice(&archive.read(INDEX)?)?, archive })
    }

    /// Newest first.
    pub(super) fn releases(&self) -> &[Release] {
        &self.index.releases
    }

    /// A file that is not compressed is not copied.
    pub(super) fn read(&self, digest: Digest) -> io::Result<Bytes> {
        let stored = self.archive.read(&digest.hex())?;
        let Some(Compressed { size, base }) = self.index.compressed.get(&digest) else {
            return Ok(stored);
        };
        let base = base.map(|base| self.read(base)).transpose()?.unwrap_or_default();
        let mut content = Vec::with_capacity(*size);
        let mut context = DCtx::create();
        context.ref_prefix(&base).map_err(zstd_error)?;
        context.decompress(&mut content, &stored).map_err(zstd_error)?;
        Ok(content.into())
    }
}

/// `earlier` comes newest first. The same releases always give the same bytes.
pub(super) fn write(newest: &Unpacked, earlier: &[Unpacked]) -> io::Result<Vec<u8>> {
    // A check needs no file but these, so they have no base. The others share their libraries.
    let policies = newest.manifest.components.iter().filter(|it| it.world == World::Policy);
    let policies: Vec<_> = policies.map(|component| &newest.files[&component.file()]).collect();
    let largest = policies.iter().copied().max_by_key(|wasm| wasm.len());

    let (mut index, mut members) = (Index::default(), BTreeMap::new());
    for release in [newest].into_iter().chain(earlier) {
        let manifest = Digest::of(&release.files[manifest::FILE]);
        index.releases.push(Release { digest: release.digest, manifest });
        for (name, content) in &release.files {
            let digest = Digest::of(content);
            if members.contains_key(&digest.hex()) {
                continue;
            }
            let base = match newest.files.get(name) {
                Some(today) if today != content => Some(today),
                Some(_) if !name.ends_with(".wasm") => {
                    members.insert(digest.hex(), content.clone());
                    continue;
                }
                _ => largest.filter(|_| !policies.contains(&content)),
            };
            members.insert(digest.hex(), compress(content, base.map_or(&[], |it| &it[..]))?.into());
            let compressed = Compressed { size: content.len(), base: base.map(Digest::of) };
            index.compressed.insert(digest, compressed);
        }
    }
    members.insert(INDEX.into(), serde_json::to_vec(&index)?.into());
    archive::write(&members)
}

fn compress(content: &[u8], base: &[u8]) -> io::Result<Vec<u8>> {
    let mut context = CCtx::create();
    for parameter in [
        CParameter::CompressionLevel(LEVEL),
        CParameter::WindowLog(WINDOW_LOG),
        CParameter::EnableLongDistanceMatching(true),
    ] {
        context.set_parameter(parameter).map_err(zstd_error)?;
    }
    context.ref_prefix(base).map_err(zstd_error)?;
    let mut frame = Vec::with_capacity(zstd::compress_bound(content.len()));
    context.compress2(&mut frame, content).map_err(zstd_error)?;
    Ok(frame)
}

fn zstd_error(code: zstd_safe::ErrorCode) -> io::Error {
    io::Error::other(zstd_safe::get_error_name(code))
}
