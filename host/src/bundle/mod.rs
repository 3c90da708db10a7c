//! Rule bundles: their file, where they come from, and which of them judge a repository.

mod archive;
pub(crate) mod builtin;
mod catalogue;
mod changes;
mod conventions;
mod embedded;
mod keys;
mod loader;
mod lock;
mod manifest;
mod pack;
mod pin;
pub(crate) mod registry;
mod source;
mod store;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
pub(crate) use catalogue::{Catalogue, Loaded, Member};
pub(crate) use changes::{Change, RuleChange, rule_changes};
pub(crate) use keys::{Keys, generate_keys, is_signature, sign};
pub(crate) use loader::{Choice, Loader, signature_path};
pub(crate) use lock::{ImagePin, Lock, Pin};
pub(crate) use manifest::{Component, Manifest};
pub(crate) use pack::{folder_name, pack};
pub(crate) use pin::Update;
pub(crate) use source::Source;

use self::archive::Archive;
use self::embedded::{Embedded, Release};
use self::manifest::PACK_AGAIN;
use crate::error::{Context, Error, Help, Result};
use crate::facts::Table;
use crate::util::cache;
use crate::util::digest::Digest;
use crate::wasm::Program;
use crate::wasm::shape::Shape;

/// One release of a rule set.
pub(crate) struct Bundle {
    pub manifest: Manifest,
    /// Of the whole file.
    pub digest: Digest,
    contents: Contents,
    facts: OnceLock<Option<Table>>,
}

enum Contents {
    Zip(Archive),
    /// Among the files of other releases. The digest is the manifest's.
    Embedded(Arc<Embedded>, Digest),
}

impl Bundle {
    /// Opens a bundle of at most `limit` bytes unpacked, and checks it against its manifest.
    pub(crate) fn open(label: &str, bytes: Bytes, limit: u64) -> Result<Arc<Self>> {
        let bundle = Self::unverified(label, Digest::of(&bytes), bytes, limit)?;
        // Unpacking takes longer than a check, and the same bytes will verify again.
        let mark = cache::dir("bundles").map(|dir| dir.join(bundle.digest.hex() + ".verified"));
        if !mark.as_ref().is_ok_and(|mark| mark.exists()) {
            bundle.verify().map_err(|error| error.context(format_args!("`{label}`")))?;
            // Without the mark, the bundle is merely verified again.
            let _ = mark.map(File::create);
        }
        Ok(bundle)
    }

    fn unverified(label: &str, digest: Digest, bytes: Bytes, limit: u64) -> Result<Arc<Self>> {
        let no_bundle = || format!("`{label}` is not a bundle, or is damaged");
        let archive = Archive::open(bytes).or_usage(no_bundle).help(PACK_AGAIN)?;
        let members = archive.members().or_usage(no_bundle).help(PACK_AGAIN)?;
        if members.iter().fold(0, |sum: u64, (_, size)| sum.saturating_add(*size)) > limit {
            return Err(Error::usage(format!(
                "`{label}` unpacks to more than the limit of {limit} bytes"
            ))
            .help("raise `limits.bundle_bytes` if you trust it"));
        }
        let json = archive.read(manifest::FILE).or_usage(no_bundle).help(PACK_AGAIN)?;
        let manifest = Manifest::parse(label, &json)?;
        let listed = manifest.files();
        let is_listed = |name: &String| name == manifest::FILE || listed.contains_key(name);
        if let Some((stray, _)) = members.iter().find(|(name, _)| !is_listed(name)) {
            let message = format!("`{label}` holds `{stray}`, which its manifest does not list");
            return Err(Error::usage(message).help(PACK_AGAIN));
        }
        Ok(Self::new(manifest, digest, Contents::Zip(archive)))
    }

    fn embedded(embedded: &Arc<Embedded>, release: Release) -> Result<Arc<Self>> {
        let json =
            embedded.read(release.manifest).or_no_verdict(|| "an embedded bundle is damaged")?;
        let contents = Contents::Embedded(embedded.clone(), release.manifest);
        Ok(Self::new(Manifest::parse("builtin", &json)?, release.digest, contents))
    }

    fn new(manifest: Manifest, digest: Digest, contents: Contents) -> Arc<Self> {
        Arc::new(Self { manifest, digest, contents, facts: OnceLock::new() })
    }

    fn verify(&self) -> Result<()> {
        for component in &self.manifest.components {
            let wasm = self.read(&component.file(), component.digest)?;
            if Shape::of(&component.name, &wasm)?.world != component.world {
                let message = format!(
                    "`{}` is not the kind of component that the manifest lists",
                    component.name
                );
                return Err(Error::usage(message).help(PACK_AGAIN));
            }
        }
        self.manifest
            .facts
            .map_or(Ok(()), |digest| self.read(manifest::FACTS_FILE, digest).map(drop))
    }

    fn read_unverified(&self, name: &str, digest: Digest) -> io::Result<Bytes> {
        match &self.contents {
            Contents::Zip(archive) => archive.read(name),
            Contents::Embedded(embedded, _) => embedded.read(digest),
        }
    }

    fn read(&self, name: &str, digest: Digest) -> Result<Bytes> {
        let bytes = self
            .read_unverified(name, digest)
            .or_usage(|| format!("`{name}` is damaged"))
            .help(PACK_AGAIN)?;
        match Digest::of(&bytes) == digest {
            true => Ok(bytes),
            false => Err(Error::usage(format!("`{name}` does not have the digest that is listed"))
                .help(PACK_AGAIN)),
        }
    }

    /// Each of its files by name, the manifest included.
    fn files(&self) -> Result<BTreeMap<String, Bytes>> {
        let json = match &self.contents {
            Contents::Zip(archive) => archive.read(manifest::FILE),
            Contents::Embedded(embedded, digest) => embedded.read(*digest),
        };
        let json =
            json.or_usage(|| "the manifest is damaged").map(|it| (manifest::FILE.into(), it));
        let listed = self.manifest.files().into_iter();
        listed
            .map(|(name, digest)| self.read(&name, digest).map(|it| (name, it)))
            .chain([json])
            .collect()
    }

    /// The whole file. That of an embedded bundle is made again, and held to its digest.
    pub(crate) fn bytes(&self) -> Result<Bytes> {
        if let Contents::Zip(archive) = &self.contents {
            return Ok(archive.bytes().clone());
        }
        let zip = archive::write(&self.files()?).or_no_verdict(|| "cannot write the bundle")?;
        match Digest::of(&zip) == self.digest {
            true => Ok(zip.into()),
            false => Err(Error::no_verdict(format!(
                "this a0kit cannot write an exact copy of {}",
                self.title()
            ))
            .help("its zip library is not the release's; install a0kit with `--locked`")),
        }
    }

    /// Such as `builtin 2.0.0`.
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.manifest.name, self.manifest.version)
    }

    pub(crate) fn facts(&self) -> Option<Table> {
        let read = || self.read_unverified(manifest::FACTS_FILE, self.manifest.facts?).ok();
        self.facts.get_or_init(|| read().map(Table::new)).clone()
    }

    pub(crate) fn program(self: &Arc<Self>, component: &Component) -> Program {
        let (bundle, file, digest) = (self.clone(), component.file(), component.digest);
        let name = format!("{}/{}", self.manifest.name, component.name);
        Program::lazy(name, component.world, digest, move || bundle.read(&file, digest))
    }
}

/// Whether the bytes are a bundle's file, even one that would not verify.
pub(crate) fn is_bundle(bytes: Vec<u8>) -> bool {
    Bundle::unverified("", Digest::of(&bytes), bytes.into(), u64::MAX).is_ok()
}
