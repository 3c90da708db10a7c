//! Imports run one way: between the host's modules, and between any two files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::support::{Sandbox, checkout};

#[test]
fn each_module_uses_only_those_before_it() {
    let words = |pattern: &str, text: &str| -> Vec<String> {
        Regex::new(pattern).unwrap().captures_iter(text).map(|it| it[1].to_owned()).collect()
    };
    let page = fs::read_to_string(checkout("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("The host")).unwrap();
    let order = words(r"`(\w+)`", &words(r"(?m)^\|([^|]*)", section).concat());

    let mut listed = order.clone();
    listed.sort();
    let root = fs::read_to_string(checkout("host/src/lib.rs")).unwrap();
    assert_eq!(listed, words(r"mod (\w+);", &root));

    for (index, module) in order.iter().enumerate() {
        let find = format!("find . -path './{module}[./]*' -name '*.rs' -exec cat {{}} +");
        let source =
            Sandbox::empty().sh(&format!("cd '{}'; {find}", checkout("host/src").display()));
        let used = words(r"\b(\w+)\b", &words(r"crate::(\w+|\{[^;]*)", &source.stdout).join(" "));
        let later = used.iter().find(|&name| order[index + 1..].contains(name));
        assert_eq!(later, None, "`{module}` uses a module that comes after it");
    }
}

#[test]
fn no_two_files_import_each_other() {
    let find = "git ls-files '*/src/lib.rs' | grep -E '^(host|crates|policies)/'";
    let roots = Sandbox::empty().sh(&format!("cd '{}'; {find}", checkout("").display())).stdout;
    let mut mutual = Vec::new();
    for root in roots.lines() {
        let mut files = Files::default();
        files.read(Vec::new(), &checkout(root));
        let imports = files.imports();
        let both_ways = |(a, b): &&(Name, Name)| a < b && imports.contains(&(b.clone(), a.clone()));
        let pairs = imports.iter().filter(both_ways);
        mutual.extend(pairs.map(|(a, b)| format!("{root}: {} and {}", a.join("::"), b.join("::"))));
        assert!(root != "host/src/lib.rs" || imports.len() > 500, "the imports were not found");
    }
    assert_eq!(mutual, [""; 0]);
}

/// The segments of a path.
type Name = Vec<String>;

/// The files of one crate, by their module.
#[derive(Default)]
struct Files(BTreeMap<Name, File>);

#[derive(Default)]
struct File {
    submodules: Vec<String>,
    /// What each `use` binds, re-exports included.
    bound: BTreeMap<String, Name>,
    /// The paths that its own code needs. A re-export is none of them.
    used: Vec<Name>,
}

impl Files {
    fn read(&mut self, module: Name, path: &Path) {
        let mut file = File::default();
        file.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
        for name in &file.submodules {
            let is_top = path.ends_with("mod.rs") || path.ends_with("lib.rs");
            let stem =
                if is_top { path.with_file_name(name) } else { path.with_extension("").join(name) };
            let path = if stem.is_dir() { stem.join("mod.rs") } else { stem.with_extension("rs") };
            self.read([&module[..], std::slice::from_ref(name)].concat(), &path);
        }
        self.0.insert(module, file);
    }

    /// Each file with each file that defines something it uses.
    fn imports(&self) -> BTreeSet<(Name, Name)> {
        let uses =
            self.0.iter().flat_map(|(from, file)| file.used.iter().map(move |it| (from, it)));
        uses.map(|(from, path)| (from.clone(), self.definer(from, path))).collect()
    }

    fn definer(&self, module: &[String], path: &[String]) -> Name {
        let [first, rest @ ..] = path else { return module.into() };
        let file = &self.0[module];
        match (first.as_str(), file.bound.get(first)) {
            ("crate", _) => self.definer(&[], rest),
            ("super", _) => self.definer(&module[..module.len() - 1], rest),
            ("self", _) => self.definer(module, rest),
            _ if file.submodules.contains(first) => {
                self.definer(&[module, std::slice::from_ref(first)].concat(), rest)
            }
            (_, Some(full)) if full[0] != *first => self.definer(module, &[full, rest].concat()),
            _ => module.into(),
        }
    }
}

impl File {
    fn bind(&mut self, mut path: Name, tree: &UseTree, is_private: bool) {
        let (name, alias) = match tree {
            UseTree::Path(it) => {
                path.push(it.ident.to_string());
                return self.bind(path, &it.tree, is_private);
            }
            UseTree::Group(it) => {
                return it.items.iter().for_each(|it| self.bind(path.clone(), it, is_private));
            }
            UseTree::Glob(_) => return self.used.push(path),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.used.extend(is_private.then(|| path.clone()));
        self.bound.insert(alias.or(path.last().cloned()).unwrap(), path);
    }
}

impl Visit<'_> for File {
    /// An inline module is skipped: it holds tests or generated code.
    fn visit_item_mod(&mut self, module: &ItemMod) {
        self.submodules.extend(module.content.is_none().then(|| module.ident.to_string()));
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.bind(Vec::new(), &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let name: Name = path.segments.iter().map(|it| it.ident.to_string()).collect();
        // A lone lower-case name is a variable, even if a module is called the same.
        if name.len() > 1 || name[0].starts_with(char::is_uppercase) {
            self.used.push(name);
        }
        visit::visit_path(self, path);
    }
}
