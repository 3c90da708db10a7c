//! What the plugin has put outside `/a0/usr`, and so loses with its container.

use std::rc::Rc;

use a0kit_sdk::live::exec;
use a0kit_sdk::live::snapshots::ContainerChanges;
use a0kit_sdk::live::tracer::Exception;
use a0kit_sdk::{Finding, Outcome, Repo};
use syntax::mentions;

use crate::residue;

pub struct Lost {
    changes: Rc<ContainerChanges>,
    /// Those of no package. A new folder stands for all that is in it.
    paths: Vec<String>,
}

impl Lost {
    /// Ask in the old container.
    pub fn find(repo: &Repo) -> Outcome<Self> {
        let mut paths = residue::plugins_paths(repo)?;
        paths.retain(|path| !path.starts_with("/a0/usr/"));
        Ok(Self { changes: residue::changes(repo)?, paths })
    }

    /// In words. None if nothing is lost.
    pub fn example(&self) -> Option<String> {
        let package = self.changes.packages.first().map(|it| format!("the package `{}`", it.name));
        package.or_else(|| self.paths.first().map(|path| format!("`{path}`")))
    }

    /// Whether the exception names a module, a program or a file that is lost.
    pub fn explains(&self, exception: &Exception) -> bool {
        let Some(name) = exception.message.split('\'').nth(1) else { return false };
        let is_lost = |path: &str| self.paths.iter().any(|it| path.starts_with(it.as_str()));
        let files = self.changes.files.iter();
        let mut lost =
            files.filter(|it| it.owner.is_some() || is_lost(&it.path)).map(|it| &it.path);
        if exception.is("ModuleNotFoundError") {
            let root = name.split('.').next().unwrap_or(name);
            let endings = [format!("/{root}/__init__.py"), format!("-packages/{root}.py")];
            return lost.any(|path| endings.iter().any(|ending| path.ends_with(ending)));
        }
        exception.is("FileNotFoundError")
            && lost.any(|path| path == name || path.ends_with(&format!("/bin/{name}")))
    }

    /// The imports in these files of a package that the new container still lacks.
    pub fn imports(&self, files: &[(&str, String)]) -> Outcome<Vec<Finding>> {
        let mut findings = Vec::new();
        for file in self.changes.files.iter().filter(|file| file.owner.is_some()) {
            let inside = file.path.split_once("-packages/").map(|(_, inside)| inside);
            let module =
                inside.and_then(|it| it.strip_suffix("/__init__.py").or(it.strip_suffix(".py")));
            let Some(module) = module.filter(|module| !module.contains('/')) else { continue };
            let place = files.iter().find_map(|(path, text)| {
                Some((*path, text.lines().position(|line| is_import_of(line, module))?))
            });
            if let Some((path, index)) = place
                && exec::read_file(&file.path)?.is_none()
            {
                let message = format!("`{module}` is gone, and nothing installs it again");
                findings.push(Finding::new(message).at(path, index as u32 + 1, 1));
            }
        }
        Ok(findings)
    }
}

fn is_import_of(line: &str, module: &str) -> bool {
    let mut words = line.split_whitespace();
    matches!(words.next(), Some("from" | "import"))
        && words.next().is_some_and(|name| name.starts_with(module) && mentions(name, module))
}
