//! Resolves each import.

use a0_files::loaded::is_loaded_by_path;
use a0kit_sdk::A0;
use python::{Import, join, split_root};

use super::{File, Plugin, Resolved, Spelling, Target};
use crate::releases::Support;
use crate::similar_names::are_similar;

impl Plugin {
    pub(super) fn resolve_imports(&self, a0: A0, file: &File) -> Vec<Resolved> {
        let imports = file.module().into_iter().flat_map(|module| &module.imports);
        imports.map(|import| Resolver::new(self, a0, file, import).resolve(import.level)).collect()
    }
}

struct Resolver<'a> {
    plugin: &'a Plugin,
    a0: A0<'a>,
    file: &'a File,
    module: String,
    member: &'a str,
}

impl<'a> Resolver<'a> {
    fn new(plugin: &'a Plugin, a0: A0<'a>, file: &'a File, import: &Import<'a>) -> Self {
        let module = file.name.absolute(&(".".repeat(import.level) + import.module));
        let (module, member) = match module.as_str() {
            // What is taken from these is a plugin, and so a module.
            "plugins" | "usr.plugins" => (join(&module, import.member()), ""),
            _ => (module, import.member()),
        };
        Self { plugin, a0, file, module, member }
    }

    fn resolve(&self, level: usize) -> Resolved {
        let names = &self.plugin.names;
        let (root, rest) = split_root(&self.module);
        if let Some(inner) = names.in_plugin(&self.module) {
            return self.own(inner, if level > 0 { Spelling::Relative } else { Spelling::Right });
        }
        if let Some(rest) = self.module.strip_prefix("usr.plugins.") {
            return self.user_plugin(rest);
        }
        if level > 0 || root == "usr" || self.plugin.python.provides(root) {
            return self.other(Target::Library);
        }
        if root == "python" && names.is_known(self.a0, split_root(&join(rest, self.member)).0) {
            return Resolved { support: Support::NONE, ..self.other(Target::Legacy) };
        }
        if names.is_known(self.a0, root) {
            return self.in_a0(root, rest);
        }
        if self.is_installed(root) {
            return self.other(Target::Library);
        }
        self.bare(Spelling::Bare).unwrap_or_else(|| self.other(Target::Undeclared))
    }

    fn user_plugin(&self, rest: &str) -> Resolved {
        let (name, inner) = split_root(rest);
        let is_declared = self.plugin.depends_on.iter().any(|it| it == name);
        match &self.plugin.name {
            None if self.has_own(inner) => self.own(inner, Spelling::Right),
            Some(own) if !is_declared && (self.has_own(inner) || are_similar(own, name)) => {
                self.own(inner, Spelling::OtherName(name.to_owned()))
            }
            _ => self.other(Target::OtherPlugin(name.to_owned())),
        }
    }

    fn in_a0(&self, root: &str, rest: &str) -> Resolved {
        let support = self.plugin.names.importable(self.a0, &self.module, self.member);
        let in_a0 = Resolved { support, ..self.other(Target::A0) };
        if root == "plugins" {
            let (name, inner) = split_root(rest);
            let is_named = self.plugin.name.as_deref() == Some(name);
            match self.plugin.names.is_known(self.a0, &join(root, name)) {
                // One of A0's own plugins is being checked.
                true if is_named => return self.own(inner, Spelling::Right),
                false if is_named || self.has_own(inner) => {
                    return self.own(inner, Spelling::AsBuiltIn);
                }
                _ => {}
            }
        }
        // A script's own folder comes first on its path.
        if support.on_target && self.file.inner != "execute.py" {
            return in_a0;
        }
        // A0's folders are namespace packages, so a distribution of the same name wins.
        if self.plugin.dependencies.lists(root) {
            return self.other(Target::Library);
        }
        self.bare(Spelling::Shadowed).unwrap_or(in_a0)
    }

    /// The plugin's module that the import finds from the file's folder, from one above it, or
    /// from any that the plugin may have put on `sys.path`.
    fn bare(&self, spelling: Spelling) -> Option<Resolved> {
        let plugin = self.plugin;
        let root = split_root(&self.module).0;
        let others = plugin.holders.get(root).into_iter().flatten().map(String::as_str);
        let folders = self.file.name.packages().chain(others);
        let mut candidates = folders.map(|folder| join(folder, &self.module));
        let found = candidates.find(|module| {
            let Some(inner) = plugin.names.in_plugin(module) else { return false };
            // A wrapper is often named after the library that it wraps.
            let is_wrapper = plugin.file_of(module).is_some_and(|it| {
                let mut imports = it.module().into_iter().flat_map(|module| &module.imports);
                !self.module.contains('.')
                    && !it.inner.ends_with("__init__.py")
                    && (is_loaded_by_path(&it.inner) && self.member.is_empty()
                        || imports.any(|it| it.level == 0 && split_root(it.module).0 == root))
            });
            !is_wrapper && self.has_own(inner)
        })?;
        Some(self.own(plugin.names.in_plugin(&found)?, spelling))
    }

    fn is_installed(&self, root: &str) -> bool {
        self.plugin.dependencies.provides(root)
            || self.a0.lookup("import", root).iter().any(|fact| fact.on_target)
    }

    /// Whether the plugin has what is imported, below a path that says more than its name.
    fn has_own(&self, inner: &str) -> bool {
        let module = join(&self.plugin.package, inner);
        (!inner.is_empty() || !self.member.is_empty())
            && self.plugin.names.importable(self.a0, &module, self.member).on_target
    }

    fn own(&self, inner: &str, spelling: Spelling) -> Resolved {
        let module = join(&self.plugin.package, inner);
        let support = self.plugin.names.importable(self.a0, &module, self.member);
        Resolved { module, support, ..self.other(Target::Own(spelling)) }
    }

    fn other(&self, target: Target) -> Resolved {
        let (module, member) = (self.module.clone(), self.member.to_owned());
        Resolved { target, module, member, support: Support::ALL }
    }
}
