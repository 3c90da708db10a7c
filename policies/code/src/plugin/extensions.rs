//! The plugin's Python extensions, and who calls the points where they sit.

use std::rc::Rc;

use a0_files::loaded::in_profile;
use a0kit_sdk::Repo;
use python::extension_points::Point;
use syntax::paths;

use super::{File, Plugin};
use crate::releases::Support;

pub struct Extension<'p> {
    pub file: &'p File,
    /// Its folder below `extensions/python/`.
    pub point: &'p str,
}

/// Where a point is called.
pub struct Callers {
    pub any: Support,
    /// Without awaiting the result.
    pub synchronous: Support,
}

impl Plugin {
    /// Every file below `extensions/python/`, also in an agent profile, but for `__init__.py`.
    pub fn extensions(&self) -> impl Iterator<Item = Extension<'_>> {
        self.files.iter().filter(|file| file.stem() != "__init__").filter_map(|file| {
            let inner = in_profile(&file.inner).unwrap_or(&file.inner);
            Some(Extension {
                file,
                point: paths::parent(inner.strip_prefix("extensions/python/")?),
            })
        })
    }

    /// Whether it may give A0 tools that are not in `tools/`, by extending or patching `get_tool`.
    pub fn supplies_tools(&self) -> bool {
        let mut stores = self.code().flat_map(|(_, module)| &module.stores);
        self.extensions()
            .any(|it| it.point.contains("/get_tool/") || it.point.contains("/process_tools/"))
            || stores
                .any(|it| it.target.as_attribute_expr().is_some_and(|it| &it.attr == "get_tool"))
    }

    /// Whether its set-up may copy or link files into another `extensions` folder.
    pub fn installs_extensions(&self) -> bool {
        self.code().any(|(_, module)| {
            let copies = |name: &str| name.starts_with("copy") || name.starts_with("symlink");
            let mut callees = module
                .calls
                .iter()
                .filter(|call| copies(call.name) && !call.node.arguments.is_empty());
            callees.next().is_some()
                && module.strings.iter().any(|(it, _)| it.split('/').any(|it| it == "extensions"))
        })
    }

    /// The points that the plugin calls itself.
    pub fn own_points(&self, repo: &Repo) -> Rc<Vec<Point>> {
        let points = |(file, module): (&File, &python::Module)| {
            module.extension_points(&[&file.name.dotted, file.stem()])
        };
        repo.memo("", || self.parsed().flat_map(points).collect())
    }

    pub fn callers(&self, repo: &Repo, point: &str) -> Callers {
        let facts = repo.a0().lookup("python-point", point);
        let mut callers = Callers {
            any: Support::of(&facts),
            synchronous: Support::of(facts.iter().filter(|fact| fact.detail == "sync")),
        };
        for own in self.own_points(repo).iter().filter(|own| own.name == point) {
            callers.any = Support::ALL;
            if !own.is_async {
                callers.synchronous = Support::ALL;
            }
        }
        callers
    }
}
