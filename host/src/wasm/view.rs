//! All that static rules can learn about one repository, and the record of what they asked for.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::{Map, Value};

use crate::facts::Facts;
use crate::repo::{ReadError, Repo};
use crate::rule::Profile;
use crate::util::digest::Digest;
use crate::util::mutex::lock;

/// Shared by every component that judges the repository.
pub(crate) struct View {
    pub repo: Arc<Repo>,
    pub facts: Arc<Facts>,
    pub profile: Profile,
    /// Whether a rule found more secrets than a report keeps, so that no source is safe to quote.
    pub has_unknown_secrets: Arc<AtomicBool>,
    /// Why the plugin does not load on a release. It is set once the rules have said so.
    pub excluded_releases: OnceLock<BTreeMap<String, String>>,
    pub(super) settings: Map<String, Value>,
    reads: Mutex<BTreeMap<String, Digest>>,
}

impl View {
    pub(crate) fn new(repo: Arc<Repo>, facts: Arc<Facts>, profile: Profile) -> Arc<Self> {
        let settings = repo.config().to_json();
        let (has_unknown_secrets, excluded_releases, reads) = Default::default();
        Arc::new(Self {
            repo,
            facts,
            profile,
            has_unknown_secrets,
            excluded_releases,
            settings,
            reads,
        })
    }

    /// The same repository, judged against another A0.
    pub(crate) fn against(&self, facts: Arc<Facts>) -> Arc<Self> {
        Arc::new(Self { facts, ..self.copy() })
    }

    /// The same view of the repository as a build left it.
    pub(crate) fn with_repo(&self, repo: Arc<Repo>) -> Arc<Self> {
        Arc::new(Self { repo, ..self.copy() })
    }

    fn copy(&self) -> Self {
        Self {
            repo: self.repo.clone(),
            facts: self.facts.clone(),
            profile: self.profile,
            has_unknown_secrets: self.has_unknown_secrets.clone(),
            excluded_releases: OnceLock::new(),
            settings: self.settings.clone(),
            reads: self.reads().into(),
        }
    }

    /// No files and no facts.
    pub(crate) fn empty() -> Arc<Self> {
        Self::new(Arc::default(), Arc::default(), Profile::Plugin)
    }

    /// Reads a file, and records its digest for the audit.
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let bytes = self.repo.read(path)?;
        let digest = Digest::of(&bytes);
        lock(&self.reads).insert(path.into(), digest);
        Ok(bytes)
    }

    /// The digest of each file that was read so far.
    pub(crate) fn reads(&self) -> BTreeMap<String, Digest> {
        lock(&self.reads).clone()
    }
}
