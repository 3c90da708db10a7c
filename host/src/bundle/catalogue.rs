//! The bundles that judge one repository.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::conventions::Conventions;
use super::{Bundle, Component, ImagePin, Source, builtin};
use crate::error::{Error, Result};
use crate::facts::Table;
use crate::repo::Packing;
use crate::rule::{Grant, Rule};
use crate::wasm::Program;

/// A bundle, with how it came here and what it may do.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub bundle: Arc<Bundle>,
    pub source: Source,
    pub grants: BTreeSet<Grant>,
    pub pinned: bool,
    /// The text of its minisign signature.
    pub signature: Option<String>,
    /// The configured key that the signature fits.
    pub signed_by: Option<String>,
}

impl Loaded {
    /// Neither pinned nor signed, and granted nothing.
    pub(crate) fn new(bundle: Arc<Bundle>, source: Source) -> Self {
        Self {
            bundle,
            source,
            grants: BTreeSet::new(),
            pinned: false,
            signature: None,
            signed_by: None,
        }
    }

    /// A release in the binary, which gets what it asks for.
    pub(super) fn builtin(bundle: Arc<Bundle>) -> Self {
        Self { grants: bundle.manifest.requested_grants(), ..Self::new(bundle, Source::Builtin) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.bundle.manifest.name
    }
}

/// One component of a loaded bundle.
#[derive(Clone)]
pub(crate) struct Member {
    loaded: Arc<Loaded>,
    index: usize,
}

impl Member {
    pub(crate) fn bundle(&self) -> &Bundle {
        &self.loaded.bundle
    }

    pub(crate) fn component(&self) -> &Component {
        &self.bundle().manifest.components[self.index]
    }

    pub(crate) fn program(&self) -> Program {
        let mut program = self.loaded.bundle.program(self.component());
        // Those releases rely on it, and a lock on one keeps its verdicts.
        program.may_skip_unreadable =
            self.loaded.name() == builtin::NAME && self.bundle().manifest.version.major < 2;
        program
    }

    /// What it both asks for and is granted.
    pub(crate) fn grants(&self) -> BTreeSet<Grant> {
        &self.component().grants & &self.loaded.grants
    }
}

#[derive(Clone)]
pub(crate) struct Catalogue {
    bundles: Vec<Arc<Loaded>>,
    /// The A0 image that the repository's lock pins.
    pub image: Option<ImagePin>,
}

impl Catalogue {
    pub(crate) fn new(mut bundles: Vec<Loaded>, image: Option<ImagePin>) -> Result<Self> {
        let mut seen = BTreeSet::new();
        bundles.retain(|loaded| seen.insert(loaded.bundle.digest));
        let mut owners = BTreeMap::new();
        for Loaded { bundle, .. } in &bundles {
            for Rule { id, .. } in bundle.manifest.rules() {
                if let Some(first) = owners.insert(id, bundle) {
                    let (first, second) = (first.title(), bundle.title());
                    return Err(Error::usage(format!(
                        "duplicate rule id `{id}`, in {first} and {second}"
                    ))
                    .help("use only one of the two bundles, or rename the rule"));
                }
            }
        }
        Ok(Self { bundles: bundles.into_iter().map(Arc::new).collect(), image })
    }

    pub(crate) fn bundles(&self) -> impl Iterator<Item = &Loaded> {
        self.bundles.iter().map(AsRef::as_ref)
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = Member> {
        self.bundles.iter().flat_map(|loaded| {
            let indices = 0..loaded.bundle.manifest.components.len();
            indices.map(|index| Member { loaded: loaded.clone(), index })
        })
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.bundles().flat_map(|loaded| loaded.bundle.manifest.rules())
    }

    /// The conventions of the first bundle that has any.
    pub(crate) fn conventions(&self) -> Result<Conventions> {
        let stated = self.bundles().find_map(|it| it.bundle.manifest.conventions.clone());
        stated.map_or_else(Conventions::implied, Ok)
    }

    /// Which files ship, as the first bundle that states it says.
    pub(crate) fn packing(&self) -> Result<Packing> {
        let mut conventions =
            self.bundles().filter_map(|it| it.bundle.manifest.conventions.as_ref());
        match conventions.find_map(|it| it.package.clone()) {
            Some(stated) => Ok(stated),
            None => Ok(Conventions::implied()?.package.unwrap_or_default()),
        }
    }

    /// The facts of the first bundle that has any.
    pub(crate) fn facts(&self) -> Table {
        self.bundles().find_map(|loaded| loaded.bundle.facts()).unwrap_or_default()
    }
}
