//! How sure it is that a line which cannot work also breaks the plugin.

use a0kit_sdk::{Finding, Repo};
use python::ast::Expr;
use python::{FxHashMap, Recovery, span};

use super::code::{Code, Spot};
use crate::releases::Support;

/// What goes wrong when a line runs.
pub struct Failure {
    pub exception: &'static str,
    /// What is wrong, without its consequence.
    pub fault: String,
    pub help: String,
    pub subject: Subject,
}

/// Whose code the line uses wrongly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The plugin's or Python's, which is the same on every A0.
    Fixed,
    /// With the releases on which the line works.
    A0(Support),
}

impl Spot<'_> {
    /// The finding for a failure here, unless the code around it expects one.
    pub fn judge(&self, code: &Code, failure: Failure) -> Option<Finding> {
        let Failure { exception, fault, help, subject } = failure;
        let (module, site, probes) = (self.module, self.node.site, code.probes(*self));
        // Code for several releases tries one way and then another.
        let works_elsewhere = matches!(subject, Subject::A0(support) if support != Support::NONE);
        let expected: &[_] =
            if exception == "UnboundLocalError" { &[exception, "NameError"] } else { &[exception] };
        let recovery = module.handler(site, &["Exception", "BaseException"]).map(|it| it.recovery);
        if module.handler(site, expected).is_some()
            || recovery == Some(Recovery::Fallback)
                && (works_elsewhere || exception == "AttributeError")
            || works_elsewhere && site.fallback_of.is_some()
        {
            return None;
        }
        let caught = if recovery.is_some() { " and the rest of its `try` never runs" } else { "" };
        let message = format!("{fault}, so this line raises `{exception}`{caught}");
        let finding = Finding::new(message).span(&self.file.path, span(self.node.expr)).help(help);
        Some(match recovery {
            Some(Recovery::Fallback) => {
                finding.lower("the error is caught, and there is a fallback")
            }
            Some(Recovery::Maybe) => {
                finding.lower("the error is caught, and other code may make up for it")
            }
            _ if subject != Subject::Fixed && site.fallback_of.is_some() => {
                finding.lower("it runs only if the `try` before it fails")
            }
            _ if site.conditional && works_elsewhere && probes.tells_releases_apart => {
                finding.lower("this branch may be meant for another release of A0")
            }
            _ if site.conditional && subject == Subject::Fixed && probes.tells_pythons_apart => {
                finding.lower("this branch may be meant for another version of Python")
            }
            _ => code.lower_if_unused(*self, finding),
        })
    }

    /// Narrows the plugin's range of releases, unless the code can do without this line.
    pub fn bound(&self, code: &Code, support: Support, reason: impl FnOnce() -> String) {
        let site = self.node.site;
        let mut root = self.node.expr;
        while let Some(inner) = head(root) {
            root = inner;
        }
        let import =
            root.as_name_expr().and_then(|name| self.module.imported(&name.id, site.scope));
        let is_optional = import.map(|at| &self.module.imports[at]).is_some_and(|import| {
            import.site.conditional || self.module.catches_failure_of(import)
        });
        if !is_optional && !site.conditional && site.guard.or(site.fallback_of).is_none() {
            support.bound(code.a0, reason, &self.file.path, span(self.node.expr).start);
        }
    }
}

fn head(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Attribute(it) => Some(&it.value),
        Expr::Await(it) => Some(&it.value),
        Expr::Call(it) => Some(&it.func),
        _ => None,
    }
}

/// Keeps one finding for each cause in each file: the first error, or else the first warning.
#[derive(Default)]
pub struct Findings {
    at: FxHashMap<(usize, String), usize>,
    kept: Vec<Finding>,
}

impl Findings {
    /// `find` is not called if the cause has its error already.
    pub fn add(&mut self, spot: Spot, cause: String, find: impl FnOnce() -> Option<Finding>) {
        let cause = (spot.place.file, cause);
        match self.at.get(&cause).map(|&at| &mut self.kept[at]) {
            Some(kept) if kept.lowered.is_none() => {}
            Some(kept) => {
                if let Some(error) = find().filter(|it| it.lowered.is_none()) {
                    *kept = error;
                }
            }
            None => {
                if let Some(finding) = find() {
                    self.at.insert(cause, self.kept.len());
                    self.kept.push(finding);
                }
            }
        }
    }

    pub fn report(self, repo: &Repo) {
        self.kept.into_iter().for_each(|finding| repo.report(finding));
    }
}
