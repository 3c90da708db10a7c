//! The plugin's Python, parsed and resolved once for all rules.

mod classes;
pub mod commands;
mod dependencies;
pub mod extensions;
mod imports;
mod names;
mod prompts;
mod reach;

use std::rc::Rc;

use a0kit_sdk::{Finding, Kind, Outcome, Place, Repo};
use python::{Fault, FxHashMap, Import, Module, ModuleName, Source, Version};
use syntax::{Manifest, paths};

pub use classes::Definition;
pub use dependencies::Dependencies;
pub use imports::{Resolved, Spelling, Target};
pub use names::Names;
pub use prompts::Prompts;
pub use reach::{Chance, Reach};

/// The folders whose Python is written for A0's own process.
const CODE_FOLDERS: [&str; 7] =
    ["agents", "api", "commands", "extensions", "helpers", "prompts", "tools"];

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
    python: Version,
    /// The index of each module's file.
    modules: FxHashMap<String, usize>,
    tricks: reach::Tricks,
}

/// One Python file that ships.
pub struct File {
    /// Its path in the repository.
    pub path: String,
    /// Its path in the plugin.
    pub inner: String,
    pub name: ModuleName,
    pub source: Result<Source, Box<Fault>>,
    pub reach: Reach,
    /// Whether another file of the plugin imports or names it.
    pub is_used: bool,
    /// One for each of the module's imports.
    pub resolved: Vec<Resolved>,
}

impl Plugin {
    pub fn load(repo: &Repo) -> Outcome<Rc<Self>> {
        repo.memo("", || Self::read(repo).map(Rc::new)).as_ref().clone()
    }

    fn read(repo: &Repo) -> Outcome<Self> {
        let manifest = Manifest::load(repo).ok();
        let name = manifest.as_ref().and_then(Manifest::name).map(str::to_owned);
        let package = format!("usr.plugins.{}", name.as_deref().unwrap_or("<name>"));
        // A tree without the scripts that build A0's image gets the newest release's Python.
        let versions = repo.a0().search("python", "").into_iter();
        let version = versions.max_by_key(|fact| (fact.on_target, fact.releases));
        let python = version.and_then(|it| Version::parse(&it.name)).unwrap_or(Version::NEWEST);

        let sources = repo
            .shipped()?
            .filter(|(it, entry)| it.ends_with(".py") && entry.kind != Kind::Submodule);
        let files: Vec<_> = sources
            .map(|(inner, entry)| File {
                path: entry.path.clone(),
                inner: inner.to_owned(),
                name: ModuleName::new(&package, inner),
                source: Source::read(repo, &entry.path, python),
                reach: Reach::Never,
                is_used: false,
                resolved: Vec::new(),
            })
            .collect();
        let mut plugin = Self {
            // A malformed value is `readme/dependencies`'s finding.
            depends_on: repo.setting("depends_on").ok().flatten().unwrap_or_default(),
            names: Names::new(repo, &package, &files)?,
            dependencies: Dependencies::read(repo, &files)?,
            modules: files
                .iter()
                .enumerate()
                .map(|(at, it)| (it.name.dotted.clone(), at))
                .collect(),
            tricks: reach::Tricks::default(),
            name,
            package,
            python,
            files,
        };
        for at in 0..plugin.files.len() {
            plugin.files[at].resolved = plugin.resolve_imports(repo.a0(), &plugin.files[at]);
        }
        plugin.trace();
        Ok(plugin)
    }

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

    fn file_of(&self, module: &str) -> Option<&File> {
        self.modules.get(module).map(|&at| &self.files[at])
    }
}

impl File {
    pub fn module(&self) -> Option<&Module<'_>> {
        self.source.as_ref().ok().map(Source::module)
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
        self.reach <= Reach::Started || folder.is_none_or(|folder| CODE_FOLDERS.contains(&folder))
    }

    /// States that a fault here keeps the plugin from working on any release.
    pub fn rules_out(&self, repo: &Repo, finding: &Finding) {
        if self.reach <= Reach::Started && finding.lowered.is_none() {
            let offset = if let Place::Span(span) = &finding.place { span.start } else { 0 };
            repo.a0().needs_releases(0, "has code that fails on every release", &self.path, offset);
        }
    }

    /// Lowers a finding in a file that users are unlikely to run.
    pub fn weigh(&self, finding: Finding) -> Finding {
        if self.is_plugin_code() { finding } else { finding.lower("A0 never loads this file") }
    }
}

/// The plugin's own HTML and JavaScript, each file with its path in the repository.
pub fn web_files(repo: &Repo) -> Outcome<Rc<Vec<(String, String)>>> {
    let files = repo.shipped()?.filter(|(inner, _)| {
        (inner.starts_with("webui/") || inner.starts_with("extensions/webui/"))
            && matches!(paths::extension(inner).as_str(), "html" | "htm" | "xhtml" | "js" | "mjs")
            && !inner.contains(".min.")
            && !inner.contains("/vendor/")
    });
    let read =
        files.filter_map(|(_, entry)| Some((entry.path.clone(), repo.text(&entry.path).ok()?)));
    Ok(repo.memo("web files", || read.collect()))
}
