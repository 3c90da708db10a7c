//! What A0's Python tells.

use std::collections::BTreeSet;

use a0_files::loaded::is_loaded_by_path;
use a0kit_sdk::Repo;
use python::{Module, ModuleName, Source, Symbol, Version, is_identifier, join, split_root};
use syntax::paths;

use crate::table::{Facts, owner};
use crate::{arguments, declarations, main_loop};

/// Folders whose Python is no part of the running A0.
const NOT_RUN: [&str; 9] =
    ["docker", "docs", "knowledge", "lib", "scripts", "skills", "tests", "tmp", "usr"];

/// Returns the foreign top-level modules that A0 cannot do without, each with the built-in
/// plugin that imports it, which is empty for the core.
pub(crate) fn extract(repo: &Repo, facts: &mut Facts) -> BTreeSet<(String, String)> {
    let paths = repo.entries().iter().map(|entry| entry.path.as_str());
    let paths: Vec<_> = paths.filter(|path| is_run(path)).collect();
    let roots = paths.iter().filter_map(|path| path.split(['/', '.']).next()).collect();
    let mut reader = Reader { facts, roots, foreign: BTreeSet::new(), imported: BTreeSet::new() };
    // A module that is run or loaded by path has a second name only if something imports it.
    let mut if_imported = Vec::new();
    let mut sources = Vec::new();
    for path in paths {
        let name = ModuleName::new("", path);
        for package in name.packages().filter(|package| *package != name.dotted) {
            reader.symbol(package, Symbol::Module(Vec::new()));
        }
        let Ok(source) = Source::read(repo, path, Version::NEWEST) else {
            reader.symbol(&name.dotted, Symbol::Module(vec![Symbol::ANYTHING.to_owned()]));
            continue;
        };
        let module = source.module();
        reader.read(module, &name, path);
        let first_name = match path.contains('/') {
            false if module.is_script => "__main__",
            _ if is_loaded_by_path(owner(path).1) => paths::file_name(path).trim_end_matches(".py"),
            _ => &name.dotted,
        };
        reader.points(module.extension_points(&[first_name]));
        if_imported.push((module.extension_points(&[&name.dotted]), name.clone()));
        sources.push((name, source));
    }
    for (points, name) in if_imported {
        if reader.imported.contains(&name.dotted) {
            reader.points(points);
        }
    }
    declarations::extract(&sources, reader.facts);
    main_loop::extract(&sources, reader.facts);
    reader.foreign
}

fn is_run(path: &str) -> bool {
    let Some(stem) = path.strip_suffix(".py") else { return false };
    let top = owner(path).1.split_once('/').map(|(folder, _)| folder);
    stem.split('/').all(is_identifier) && !top.is_some_and(|folder| NOT_RUN.contains(&folder))
}

struct Reader<'a> {
    facts: &'a mut Facts,
    /// A0's top-level modules and packages.
    roots: BTreeSet<&'a str>,
    foreign: BTreeSet<(String, String)>,
    /// The dotted names of A0 that A0 imports.
    imported: BTreeSet<String>,
}

impl Reader<'_> {
    fn read(&mut self, module: &Module, name: &ModuleName, path: &str) {
        module.symbols(name).into_iter().for_each(|(name, symbol)| self.symbol(&name, symbol));
        module.hooks().for_each(|hook| self.facts.add("hook", hook, ""));
        arguments::extract(module, self.facts);
        for import in module.imports.iter().filter(|import| import.level == 0) {
            let root = split_root(import.module).0;
            let is_needed = !module.catches_failure_of(import) && !import.site.typing_only;
            if self.roots.contains(root) {
                self.imported
                    .extend([import.module.to_owned(), join(import.module, import.member())]);
            } else if is_needed && !import.site.script_only {
                self.foreign.insert((root.to_owned(), owner(path).0.to_owned()));
            }
        }
        let patterns = module.strings.iter().map(|(text, _)| *text);
        for pattern in patterns.filter(|text| is_tool_prompt_pattern(text)) {
            self.facts.add("tool-prompt", pattern, "");
        }
    }

    /// Says nothing of what lies outside A0.
    fn symbol(&mut self, name: &str, mut symbol: Symbol) {
        let is_foreign = |name: &str| !self.roots.contains(split_root(name).0);
        match &mut symbol {
            Symbol::Alias(target) if is_foreign(target) => symbol = Symbol::Value,
            Symbol::Module(sources) | Symbol::Class(sources)
                if sources.iter().any(|it| is_foreign(it)) =>
            {
                sources.retain(|source| !is_foreign(source));
                sources.push(Symbol::ANYTHING.to_owned());
            }
            _ => {}
        }
        self.facts.add("symbol", name, symbol.detail());
    }

    fn points(&mut self, points: Vec<python::extension_points::Point>) {
        for point in points {
            self.facts.add(
                "python-point",
                point.name,
                if point.is_async { "async" } else { "sync" },
            );
        }
    }
}

/// A0 collects the prompts that describe tools with a pattern such as `agent.system.tool.*.md`.
fn is_tool_prompt_pattern(text: &str) -> bool {
    matches!(text.split_once('*'), Some((start, ".md")) if start.contains("tool") && !start.contains([' ', '/']))
}
