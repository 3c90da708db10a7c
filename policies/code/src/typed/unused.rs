//! Code that nothing runs breaks nothing yet.

use a0kit_sdk::Finding;
use python::{Module, ScopeKind};

use super::code::{Code, Spot};
use crate::plugin::Execution;

/// A0 calls no function of the files in these folders by its name.
const PRIVATE_FOLDERS: [&str; 4] = ["api/", "extensions/", "helpers/", "tools/"];

impl Code<'_> {
    pub fn lower_if_unused(&self, spot: Spot, finding: Finding) -> Finding {
        match (spot.file.execution, self.uncalled_function(spot)) {
            (Execution::Never, _) => finding.lower("nothing in the plugin imports this file"),
            (Execution::ByHand, _) => {
                finding.lower("only a script that is run by hand uses this file")
            }
            (_, Some(name)) => finding.lower(format!("nothing in the plugin calls `{name}`")),
            _ => finding,
        }
    }

    /// The top-level function around a spot, if the plugin never names it.
    fn uncalled_function<'p>(&self, spot: Spot<'p>) -> Option<&'p str> {
        let mut scopes = spot.module.enclosing(spot.place.scope).map(|id| &spot.module.scopes[id]);
        let ScopeKind::Function(function) = scopes.find(|it| it.parent == Some(Module::TOP))?.kind
        else {
            return None;
        };
        let name = function.name.as_str();
        let is_unused = PRIVATE_FOLDERS.iter().any(|folder| spot.file.inner.starts_with(folder))
            && function.decorator_list.is_empty()
            && !self.words().contains(name);
        is_unused.then_some(name)
    }
}
