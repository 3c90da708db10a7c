//! Behaviours: where they are defined, and what cites them.

mod documents;
mod id;

use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo, skip};
pub use id::{Id, Mention};
use syntax::through_link;

use crate::features::{FeatureFile, Features};

pub const SPEC: &str = "docs/spec/behaviour-spec.md";
pub const TRACE: &str = "docs/spec/e2e.feature.md";

struct Defined(Vec<Mention>);
struct Traced(Vec<Mention>);

/// What the two documents say.
pub struct Specification {
    defined: Rc<Defined>,
    traced: Option<Rc<Traced>>,
}

impl Specification {
    /// Skips the rule without a specification, which `bdd/missing-spec-doc` reports.
    pub fn load(repo: &Repo) -> Outcome<Self> {
        let text = |path| {
            repo.text_lossy(&through_link(repo, path)).ok().filter(|text| !text.trim().is_empty())
        };
        let Some(spec) = text(SPEC) else { return skip(format!("`{SPEC}` is missing or empty")) };
        Ok(Self {
            defined: repo.memo(SPEC, || Defined(documents::definitions(&spec))),
            traced: text(TRACE).map(|trace| repo.memo(TRACE, || Traced(documents::traces(&trace)))),
        })
    }

    /// The first definition of each behaviour.
    pub fn defined(&self) -> &[Mention] {
        &self.defined.0
    }

    /// Whether the trace document covers it, or tracks it as skipped.
    pub fn traces(&self, id: Id) -> Outcome<bool> {
        match &self.traced {
            Some(traced) => Ok(traced.0.iter().any(|mention| mention.covers(id))),
            None => skip(format!("`{TRACE}` is missing or empty")),
        }
    }
}

/// An id in a feature file.
pub struct Citation<'a> {
    pub file: &'a FeatureFile,
    pub mention: Mention,
    /// Whether the scenario that it stands in runs.
    pub runs: bool,
}

pub fn citations(features: &Features) -> Vec<Citation<'_>> {
    let mut citations = Vec::new();
    for file in &features.files {
        for block in file.blocks() {
            let mentions = id::mentions(&file.text[block.span.clone()], block.span.start);
            citations.extend(mentions.into_iter().map(|mention| Citation {
                file,
                mention,
                runs: block.runs,
            }));
        }
    }
    citations
}
