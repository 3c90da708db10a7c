//! Decides which bundles judge a repository, and holds them to its lock and keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use tokio::sync::{Mutex, OnceCell};

use super::registry::Registry;
use super::{
    Bundle, Catalogue, Keys, Loaded, Lock, Pin, Source, builtin, keys, lock, pack, source, store,
};
use crate::error::{Error, Result};
use crate::repo::{Limits, Repo};
use crate::rule::Grant;
use crate::util::digest::Digest;
use crate::util::{console, files};
use crate::wasm::Runtime;

/// The user's own choice of bundles, which comes before the repository's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    /// References to use in place of the repository's bundles.
    pub bundles: Vec<String>,
    /// What the hooks of those may use.
    pub grants: Vec<Grant>,
    /// Minisign public keys or key files, one of which must have signed each bundle.
    pub keys: Vec<String>,
    /// Whether a lock must pin every bundle in use.
    pub locked: bool,
}

pub(crate) struct Loader {
    pub(super) runtime: Arc<Runtime>,
    pub(super) choice: Choice,
    given: OnceCell<Vec<Loaded>>,
    /// So that a fleet which pins one bundle holds it once.
    opened: Mutex<BTreeMap<Digest, Arc<Bundle>>>,
}

impl Loader {
    pub(crate) fn new(runtime: Arc<Runtime>, choice: Choice) -> Self {
        Self { runtime, choice, given: OnceCell::new(), opened: Mutex::default() }
    }

    pub(crate) async fn catalogue(&self, repo: &Repo) -> Result<Catalogue> {
        let lock = match Lock::read(repo)? {
            None if self.choice.locked => {
                return Err(Error::usage(format!(
                    "`--locked` needs `{}`, and there is none",
                    lock::FILE
                ))
                .help("run `a0kit bundle pin`, and commit the file"));
            }
            lock => lock.unwrap_or_default(),
        };
        let mut bundles = match self.choice.bundles.is_empty() {
            true => self.repository_choice(repo, &lock).await?,
            false => self.command_line_choice(repo, &lock).await?,
        };
        let keys = Keys::new(&self.choice.keys, repo)?;
        bundles.iter_mut().try_for_each(|loaded| keys.enforce(loaded))?;
        if self.choice.locked {
            if let Some(loose) = bundles.iter().find(|loaded| !loaded.pinned) {
                return Err(not_pinned(&loose.source));
            }
            if let Some((wanted, pinned)) = repo.config().a0_image.as_ref().zip(lock.image.as_ref())
                && *wanted != pinned.reference
            {
                return Err(Error::usage(format!(
                    "`{}` pins another image than `a0_image`",
                    lock::FILE
                ))
                .at(repo.settings.locate(&["a0_image"]))
                .help(format!("run `a0kit bundle pin --image {wanted}`")));
            }
        }
        Catalogue::new(bundles, lock.image)
    }

    /// The lock's bundles, the configuration's others, and the built-in one unless it is replaced.
    async fn repository_choice(&self, repo: &Repo, lock: &Lock) -> Result<Vec<Loaded>> {
        let mut bundles = Vec::new();
        for pin in &lock.bundles {
            bundles.push(self.pinned(pin, repo).await?);
            note_newer_rules(pin)?;
        }
        for (index, source) in unpinned_sources(repo, lock)? {
            let here =
                |error: Error| error.at(repo.settings.locate(&["bundles", &index.to_string()]));
            // Only a digest makes it safe to reach outside a stranger's repository.
            match &source {
                Source::Local(path) if is_inside(&repo.path, path) => {}
                Source::Local(path) if !repo.path.join(path).exists() => {}
                Source::Builtin => continue,
                _ => return Err(here(not_pinned(&source))),
            }
            bundles.push(self.fetch(source, &repo.path, repo.limits()).await.map_err(here)?);
        }
        if !bundles.iter().any(|loaded| loaded.name() == builtin::NAME) {
            bundles.push(self.fetch(Source::Builtin, &repo.path, repo.limits()).await?);
        }
        bundles.sort_by_key(|loaded| loaded.name() != builtin::NAME);
        Ok(bundles)
    }

    async fn command_line_choice(&self, repo: &Repo, lock: &Lock) -> Result<Vec<Loaded>> {
        let given = self.given.get_or_try_init(async || {
            let mut given = Vec::new();
            for reference in &self.choice.bundles {
                given.push(self.fetch_reference(reference).await?);
            }
            Result::<_>::Ok(given)
        });
        let mut bundles = given.await?.clone();
        for loaded in &mut bundles {
            for pin in &lock.bundles {
                if pin.digest == loaded.bundle.digest {
                    loaded.pinned = true;
                    loaded.grants.extend(&pin.grants);
                } else if let Source::Local(path) = &loaded.source
                    && path.canonicalize().ok() == repo.path.join(&pin.source).canonicalize().ok()
                {
                    return Err(pin.mismatch());
                }
            }
            if loaded.name() == builtin::NAME {
                loaded.grants = loaded.bundle.manifest.requested_grants();
            }
            loaded.grants.extend(&self.choice.grants);
        }
        Ok(bundles)
    }

    /// What a reference on the command line names today.
    pub(crate) async fn fetch_reference(&self, reference: &str) -> Result<Loaded> {
        if let Some(release) = builtin::named(reference)? {
            return Ok(Loaded::builtin(release));
        }
        let here = Path::new("");
        self.fetch(Source::parse(reference, here)?, here, Limits::default()).await
    }

    /// What `source` names today. A path counts from `base`.
    pub(super) async fn fetch(
        &self,
        source: Source,
        base: &Path,
        limits: Limits,
    ) -> Result<Loaded> {
        match &source {
            Source::Builtin => builtin::current().map(Loaded::builtin),
            Source::Registry(reference) => {
                Registry::new(reference)?.pull(limits.bundle_bytes).await
            }
            Source::Local(path) => {
                let path = base.join(path);
                let bundle = match path.is_dir() {
                    true => pack(&self.runtime, &path, None).await?,
                    false => source::open_file(&path, limits.bundle_bytes)?,
                };
                Ok(Loaded { signature: signature_beside(&path), ..Loaded::new(bundle, source) })
            }
        }
    }

    /// The very bundle that was pinned, or an error.
    pub(super) async fn pinned(&self, pin: &Pin, repo: &Repo) -> Result<Loaded> {
        let (source, limit) = (Source::parse(&pin.source, &repo.path)?, repo.limits().bundle_bytes);
        let mut signature = pin.signature.clone();
        let mut opened = self.opened.lock().await;
        let bundle = match (&source, opened.get(&pin.digest)) {
            (Source::Local(path), known) => {
                let path = repo.path.join(path);
                let bytes = source::read_file(&path, limit)?;
                signature = signature.or_else(|| signature_beside(&path));
                match known {
                    Some(known) if known.bytes().is_ok_and(|it| it == bytes) => known.clone(),
                    // Whatever else is wrong with a changed file, the change is the news.
                    _ => match Bundle::open(&pin.source, bytes.clone().into(), limit) {
                        Ok(bundle) if bundle.digest == pin.digest => bundle,
                        Err(error) if Digest::of(&bytes) == pin.digest => return Err(error),
                        _ => return Err(pin.mismatch()),
                    },
                }
            }
            (Source::Builtin, _) => pinned_builtin(pin)?,
            (Source::Registry(_), Some(known)) => known.clone(),
            (Source::Registry(reference), None) => match store::get(pin.digest, limit) {
                Some(cached) => cached,
                None => Registry::new(reference)?.pull_digest(pin.digest, limit).await?,
            },
        };
        opened.insert(pin.digest, bundle.clone());
        Ok(Loaded {
            grants: pin.grants.clone(),
            pinned: true,
            signature,
            ..Loaded::new(bundle, source)
        })
    }
}

fn pinned_builtin(pin: &Pin) -> Result<Arc<Bundle>> {
    if let Some(bundle) = builtin::with_digest(pin.digest)? {
        return Ok(bundle);
    }
    let next_step = match pin.version < builtin::current()?.manifest.version {
        true => "move to the nearest rules that it has with `a0kit bundle update`",
        false => "upgrade a0kit, or pin its own rules with `a0kit bundle pin builtin`",
    };
    let message = format!("`{}` pins builtin {}, which this a0kit lacks", lock::FILE, pin.version);
    Err(Error::usage(message).detail(format!("pinned: {}", pin.digest)).help(next_step))
}

/// One line, however many repositories a command judges.
fn note_newer_rules(pin: &Pin) -> Result<()> {
    static NOTED: Once = Once::new();
    if pin.source != builtin::NAME {
        return Ok(());
    }
    let (old, new) = (&pin.version, &builtin::current()?.manifest.version);
    if old < new {
        let flag = if old.major < new.major { " --major" } else { "" };
        let line = format!(
            "newer rules exist: `a0kit bundle update{flag}` moves the lock from {old} to {new}"
        );
        NOTED.call_once(|| console::note(&line));
    }
    Ok(())
}

/// The entries of the configuration's `bundles` that the lock does not cover, with their indices.
pub(super) fn unpinned_sources(repo: &Repo, lock: &Lock) -> Result<Vec<(usize, Source)>> {
    let sources = repo.config().bundles.iter().map(|text| Source::parse(text, &repo.path));
    let sources = sources.collect::<Result<Vec<_>>>()?.into_iter().enumerate();
    Ok(sources.filter(|(_, source)| !lock.covers(source, repo)).collect())
}

fn not_pinned(source: &Source) -> Error {
    Error::usage(format!("`{}` does not pin the bundle `{source}`", lock::FILE))
        .help(format!("run `a0kit bundle pin {source}`, and commit the lock"))
}

fn is_inside(root: &Path, path: &Path) -> bool {
    let real = root.canonicalize().ok().zip(root.join(path).canonicalize().ok());
    real.is_some_and(|(root, path)| path.starts_with(root))
}

/// Where minisign keeps the signature of a file.
pub(crate) fn signature_path(bundle: &Path) -> PathBuf {
    bundle.with_added_extension("minisig")
}

fn signature_beside(bundle: &Path) -> Option<String> {
    a0kit_text::decode(files::read(&signature_path(bundle), keys::TEXT_BYTES).ok()?).ok()
}
