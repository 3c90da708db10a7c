//! One repository in the editor, as it was last checked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::documents::Documents;
use super::problem::{self, Fault, Problem};
use super::steps::Steps;
use crate::check::{Checker, Selected, Subject};
use crate::repo::{MANIFEST, Unsaved};

/// How much of an earlier check is used again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// After a keystroke: only what the edit can have changed is done again.
    Quick,
    /// After a pause: the disk is read again, and every rule starts afresh.
    Full,
}

pub(super) struct Plugin {
    /// Without links.
    pub root: PathBuf,
    pub unsaved: Unsaved,
    /// None if the repository does not open, as with a broken configuration.
    pub subject: Option<Subject>,
    pub steps: Option<Arc<Steps>>,
    pub problems: Vec<Problem>,
}

impl Plugin {
    /// A quick pass uses `earlier` up, so it must run to its end. A full pass may be dropped.
    pub(super) async fn check(
        checker: &Checker,
        root: &Path,
        documents: &Documents,
        earlier: Option<&Self>,
        pass: Pass,
    ) -> Self {
        let unsaved = documents.unsaved_in(root);
        let reusable = earlier.filter(|_| pass == Pass::Quick).and_then(|it| it.subject.as_ref());
        let subject = match reusable.and_then(|subject| subject.edited(&unsaved)) {
            Some(subject) => Ok(subject),
            None => checker.open_unsaved(root, unsaved.clone()).await,
        };
        let mut steps = earlier.and_then(|it| it.steps.clone());
        let faults = match &subject {
            Err(error) => vec![Fault::of_error(error)],
            Ok(subject) => {
                let report = checker.check(subject).await;
                let mut faults =
                    report.map_or_else(|it| vec![Fault::of_error(&it)], Fault::of_report);
                if pass == Pass::Full || steps.is_none() {
                    steps = Steps::load(checker, subject, steps.as_ref(), pass == Pass::Full).await;
                }
                let unbound = steps.iter().flat_map(|steps| steps.unbound(subject.repo()));
                faults.extend(unbound.map(Fault::without_rule));
                faults
            }
        };
        let subject = subject.ok();
        let manifest = subject.as_ref().and_then(|it| it.repo().plugin_path(MANIFEST));
        let problems = problem::place(faults, root, manifest, documents);
        Self { root: root.into(), unsaved, subject, steps, problems }
    }

    pub(super) fn rule_of(&self, problem: &Problem) -> Option<&Selected> {
        let id = problem.fault.rule.as_ref()?;
        self.subject.as_ref()?.rules.iter().find(|selected| selected.rule().id == *id)
    }
}
