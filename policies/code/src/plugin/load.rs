//! Parses and resolves the plugin's Python, once for all rules.

use std::iter;
use std::rc::Rc;

use a0kit_sdk::{Kind, Outcome, Repo};
use python::{FxHashMap, FxHashSet, ModuleName, Source, Version};
use syntax::Manifest;

use super::model::ImportHacks;
use super::{Dependencies, Execution, File, Names, Plugin};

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
                source: repo.memo_of_file(&entry.path, || Source::read(repo, &entry.path, python)),
                execution: Execution::Never,
                is_imported: false,
                is_named: false,
                is_needed: false,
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
            holders: holders(&files),
            import_hacks: ImportHacks::default(),
            name,
            package,
            python,
            files,
        };
        for at in 0..plugin.files.len() {
            plugin.files[at].resolved = plugin.resolve_imports(repo.a0(), &plugin.files[at]);
        }
        plugin.propagate_execution();
        Ok(plugin)
    }
}

fn holders(files: &[File]) -> FxHashMap<String, Vec<String>> {
    let (mut holders, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
    let names = files.iter().flat_map(|it| iter::once(&*it.name.dotted).chain(it.name.packages()));
    for (package, name) in names.filter(|it| seen.insert(*it)).filter_map(|it| it.rsplit_once('.'))
    {
        holders.entry(name.to_owned()).or_default().push(package.to_owned());
    }
    holders
}
