//! Which files make the package. A bundle states this, so that a lock pins it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ignores::Ignores;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Packing {
    /// Names at the top of the plugin's folder, in any letter case, that serve only its development.
    pub scaffolding: Vec<String>,
    /// Names of what tools leave behind, at any depth.
    pub litter: Vec<String>,
    /// `.gitignore` patterns for a developer's own state. It is never packed, but rules see it as
    /// part of the plugin, because an install from Git has it.
    pub local_state: Vec<String>,
    /// `.gitignore` patterns for the code that is searched for paths of files that are left out.
    pub code: Vec<String>,
    /// Whether static rules see the files behind links and the outputs of the build. If not, they
    /// see the files as Git lists them, and `run` checks before it builds.
    pub rules_see_package: bool,
}

impl Packing {
    /// The start of a path inside the plugin, up to the name that keeps it from shipping.
    pub(crate) fn left_out_part<'a>(&self, path: &'a str) -> Option<&'a str> {
        let mut end = 0;
        path.split('/').find_map(|name| {
            let is_scaffolding =
                end == 0 && self.scaffolding.iter().any(|it| it.eq_ignore_ascii_case(name));
            end += name.len() + 1;
            (is_scaffolding || self.has_litter(name)).then(|| &path[..end - 1])
        })
    }

    pub(crate) fn has_litter(&self, path: &str) -> bool {
        path.split('/').any(|name| self.litter.iter().any(|it| it == name))
    }

    pub(crate) fn local_state(&self) -> Ignores {
        Ignores::of(&self.local_state)
    }

    pub(crate) fn code(&self) -> Ignores {
        Ignores::of(&self.code)
    }
}
