//! The plugin as the rules see it.

use a0kit_sdk::A0;
use python::{FxHashMap, Module, Version};

use super::{Dependencies, File, Names};

pub struct Plugin {
    /// None when the manifest does not say.
    pub name: Option<String>,
    /// `usr.plugins.<name>`
    pub package: String,
    /// The plugins that it declares in `depends_on`.
    pub depends_on: Vec<String>,
    pub files: Vec<File>,
    pub names: Names,
    pub dependencies: Dependencies,
    pub python: Version,
    /// The index of each module's file.
    pub(super) modules: FxHashMap<String, usize>,
    /// For the name of a module or a package, the packages that have one of that name.
    pub(super) holders: FxHashMap<String, Vec<String>>,
    pub(super) import_hacks: ImportHacks,
}

/// What the plugin does to Python's way of finding modules.
#[derive(Default)]
pub(super) struct ImportHacks {
    pub edits_path: bool,
    pub edits_modules: bool,
    pub makes_links: bool,
}

impl Plugin {
    /// The files that parse. The others are `python/syntax`'s findings.
    pub fn parsed(&self) -> impl Iterator<Item = (&File, &Module<'_>)> {
        self.files.iter().filter_map(|file| Some((file, file.module()?)))
    }

    /// The files that parse and are meant to run in A0.
    pub fn code(&self) -> impl Iterator<Item = (&File, &Module<'_>)> {
        self.parsed().filter(|(file, _)| file.is_plugin_code())
    }

    /// The file at a path in the plugin.
    pub fn file(&self, inner: &str) -> Option<&File> {
        let at = self.files.binary_search_by(|file| file.inner.as_str().cmp(inner)).ok()?;
        Some(&self.files[at])
    }

    /// Whether a name is that of a built-in plugin or of a declared dependency.
    pub fn is_known_plugin(&self, a0: A0, name: &str) -> bool {
        self.depends_on.iter().any(|it| it == name) || !a0.lookup("plugin", name).is_empty()
    }

    pub(super) fn file_of(&self, module: &str) -> Option<&File> {
        self.modules.get(module).map(|&at| &self.files[at])
    }
}
