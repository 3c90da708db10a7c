//! Writes pins, and finds their successors.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use semver::{Version, VersionReq};

use super::loader::unpinned_sources;
use super::registry::Registry;
use super::{Catalogue, Keys, Loaded, Loader, Lock, Pin, Source, builtin, store};
use crate::error::{Error, Result};
use crate::repo::Repo;
use crate::rule::Grant;

/// A pinned bundle and the release that may replace it.
pub(crate) struct Update {
    /// None when a local file was overwritten and the cache has no copy.
    pub old: Option<Loaded>,
    pub new: Loaded,
}

impl Pin {
    pub(crate) fn of(loaded: &Loaded) -> Self {
        Self {
            name: loaded.name().to_owned(),
            version: loaded.bundle.manifest.version.clone(),
            source: loaded.source.to_string(),
            digest: loaded.bundle.digest,
            grants: loaded.grants.clone(),
            signature: loaded.signature.clone(),
        }
    }
}

impl Loader {
    /// Pins `references` and all else that is in force: the configuration's bundles and the
    /// built-in one. Only the named bundles get `grants`. Returns all that the lock then pins.
    pub(crate) async fn pin(
        &self,
        repo: &Repo,
        lock: &mut Lock,
        references: &[String],
        grants: &[Grant],
    ) -> Result<Vec<Loaded>> {
        for reference in references {
            if let Some(release) = builtin::named(reference)? {
                lock.set(Pin::of(&Loaded::builtin(release)));
                continue;
            }
            let source = match Source::parse(reference, Path::new(""))? {
                Source::Local(path) => Source::Local(seen_from(&repo.path, &path)),
                other => other,
            };
            self.add_pin(repo, lock, source, grants).await?;
        }
        for (_, source) in unpinned_sources(repo, lock)? {
            self.add_pin(repo, lock, source, &[]).await?;
        }
        if lock.pin_named(builtin::NAME).is_none() {
            self.add_pin(repo, lock, Source::Builtin, &[]).await?;
        }
        self.prove(repo, lock).await
    }

    /// Fails unless every pin loads, and they work side by side.
    pub(crate) async fn prove(&self, repo: &Repo, lock: &Lock) -> Result<Vec<Loaded>> {
        let keys = Keys::new(&self.choice.keys, repo)?;
        let mut bundles = Vec::new();
        for pin in &lock.bundles {
            let mut loaded = self.pinned(pin, repo).await?;
            keys.enforce(&mut loaded)?;
            if matches!(loaded.source, Source::Local(_)) {
                // So that `update` can still compare once the file is overwritten.
                store::put(&loaded.bundle);
            }
            bundles.push(loaded);
        }
        Catalogue::new(bundles.clone(), None).and(Ok(bundles))
    }

    async fn add_pin(
        &self,
        repo: &Repo,
        lock: &mut Lock,
        source: Source,
        grants: &[Grant],
    ) -> Result<()> {
        if matches!(&source, Source::Local(path) if repo.path.join(path).is_dir()) {
            return Err(Error::usage(format!("`{source}` is a folder, which cannot be pinned"))
                .help("make it a file with `a0kit bundle pack DIR -o FILE`, and pin that"));
        }
        let mut loaded = self.fetch(source, &repo.path, repo.limits()).await?;
        let before = lock.pin_named(loaded.name()).into_iter().flat_map(|pin| &pin.grants);
        let offered: BTreeSet<_> = before.chain(grants).copied().collect();
        let requested = loaded.bundle.manifest.requested_grants();
        // A replacement for the built-in rules is of no use without their reach.
        loaded.grants =
            if loaded.name() == builtin::NAME { requested } else { &requested & &offered };
        lock.set(Pin::of(&loaded));
        Ok(())
    }

    /// The newest release in the pin's channel, or with `major` in any, if that is another one.
    /// Only the built-in bundle gains grants.
    pub(crate) async fn update(
        &self,
        repo: &Repo,
        pin: &Pin,
        major: bool,
    ) -> Result<Option<Update>> {
        let is_allowed =
            |other: &Version| major && *other > pin.version || in_channel(&pin.version, other);
        let pinned_source = Source::parse(&pin.source, &repo.path)?;
        let mut new = self.newest(pinned_source.clone(), &is_allowed, repo).await?;
        if new.bundle.digest == pin.digest {
            return Ok(None);
        }
        if new.name() != pin.name || !is_allowed(&new.bundle.manifest.version) {
            let Pin { name, version, .. } = pin;
            let (source, found) = (&new.source, new.bundle.title());
            return Err(Error::usage(format!(
                "`{source}` is now {found}, which is not a compatible update of {name} {version}"
            ))
            .help(format!(
                "compare them with `a0kit bundle diff`, then run `a0kit bundle pin {source}`"
            )));
        }
        Keys::new(&self.choice.keys, repo)?.enforce(&mut new)?;
        new.grants.extend(&pin.grants);
        let cached = || store::get(pin.digest, repo.limits().bundle_bytes);
        let old = self.pinned(pin, repo).await.ok();
        Ok(Some(Update { old: old.or_else(|| Some(Loaded::new(cached()?, pinned_source))), new }))
    }

    /// The source's newest allowed release, or else what it is now.
    async fn newest(
        &self,
        mut source: Source,
        is_allowed: impl Fn(&Version) -> bool,
        repo: &Repo,
    ) -> Result<Loaded> {
        match &source {
            Source::Builtin => {
                let mut releases = builtin::releases()?.into_iter();
                if let Some(bundle) = releases.rfind(|it| is_allowed(&it.manifest.version)) {
                    return Ok(Loaded::builtin(bundle));
                }
            }
            Source::Registry(reference) if reference.tag().is_none_or(is_version) => {
                let mut releases = Registry::new(reference)?.releases().await?.into_iter();
                let newest = releases.rfind(|(version, _)| is_allowed(version));
                source = newest.map_or(source, |(_, reference)| Source::Registry(reference));
            }
            Source::Registry(_) | Source::Local(_) => {}
        }
        self.fetch(source, &repo.path, repo.limits()).await
    }
}

fn is_version(tag: &str) -> bool {
    Version::parse(tag.trim_start_matches('v')).is_ok()
}

/// Not older, and compatible as Cargo counts it: the same major, or below 1.0 the same minor.
fn in_channel(pinned: &Version, other: &Version) -> bool {
    VersionReq::parse(&format!("^{pinned}")).is_ok_and(|channel| channel.matches(other))
}

/// `path` as the lock names it: from the repository's root if it is inside, else absolute.
fn seen_from(root: &Path, path: &Path) -> PathBuf {
    let (Ok(root), Ok(real)) = (root.canonicalize(), path.canonicalize()) else {
        return path.into();
    };
    match real.strip_prefix(&root) {
        Ok(inside) => inside.into(),
        Err(_)
            if path.is_relative() && Path::new(".").canonicalize().is_ok_and(|it| it == root) =>
        {
            path.into()
        }
        Err(_) => real,
    }
}
