//! One Python file of the plugin.

use std::rc::Rc;

use a0kit_sdk::{Finding, Place, Repo};
use python::{Fault, Import, Module, ModuleName, Source};
use syntax::paths;

use super::Resolved;

/// The folders whose Python is written for A0's own process.
const CODE_FOLDERS: [&str; 7] =
    ["agents", "api", "commands", "extensions", "helpers", "prompts", "tools"];

/// One Python file that ships.
pub struct File {
    /// Its path in the repository.
    pub path: String,
    /// Its path in the plugin.
    pub inner: String,
    pub name: ModuleName,
    pub source: Rc<Result<Source, Box<Fault>>>,
    pub execution: Execution,
    /// Whether another file of the plugin imports it.
    pub is_imported: bool,
    /// Whether another file of the plugin has its name in a string, and so may load it by its path.
    pub is_named: bool,
    /// Whether A0 runs it, or such a file imports it outside any `try` and `if`.
    pub is_needed: bool,
    /// One for each of the module's imports.
    pub resolved: Vec<Resolved>,
}

/// How a file comes to run, from the surest way to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Execution {
    /// A0 loads it into its own process, or such a file imports it.
    Loaded,
    /// It is `execute.py`, or running code names its file.
    Started,
    /// It is a script that somebody may run, or such a script imports it.
    ByHand,
    Never,
}

impl File {
    pub fn module(&self) -> Option<&Module<'_>> {
        (*self.source).as_ref().ok().map(Source::module)
    }

    /// Its name without the folder and `.py`.
    pub fn stem(&self) -> &str {
        paths::file_name(&self.inner).trim_end_matches(".py")
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Import<'_>, &Resolved)> {
        self.module().into_iter().flat_map(|module| &module.imports).zip(&self.resolved)
    }

    /// False for an example, a template or a maintainer's script that merely ships.
    pub fn is_plugin_code(&self) -> bool {
        let folder = self.inner.split_once('/').map(|(folder, _)| folder);
        self.execution <= Execution::Started
            || folder.is_none_or(|folder| CODE_FOLDERS.contains(&folder))
    }

    /// Whether it lies among the tools, handlers or extensions only for those to derive from.
    pub fn is_shared_base(&self) -> bool {
        let is_private = self.stem().starts_with('_') && !self.inner.contains("extensions/");
        is_private || self.is_imported && self.stem().contains("base")
    }

    /// States that a fault here keeps the plugin from working on any release.
    pub fn exclude_all_releases(&self, repo: &Repo, finding: &Finding) {
        if self.execution <= Execution::Started && finding.lowered.is_none() {
            let offset = if let Place::Span(span) = &finding.place { span.start } else { 0 };
            repo.a0().needs_releases(0, "has code that fails on every release", &self.path, offset);
        }
    }

    /// Lowers a finding in a file that users are unlikely to run.
    pub fn lower_if_never_loaded(&self, finding: Finding) -> Finding {
        if self.is_plugin_code() { finding } else { finding.lower("A0 never loads this file") }
    }
}
