//! The plugin's `default_config.yaml`.

pub mod empty_defaults;
pub mod invalid;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo, skip};
use syntax::yaml::{self, Document};

const FILE: &str = "default_config.yaml";

/// The defaults, if the plugin has that file. Skips the rule when it does not parse.
pub fn defaults(repo: &Repo) -> Outcome<Option<Rc<Document>>> {
    let path = repo.plugin_path(FILE)?;
    let document = repo.exists(&path).then(|| yaml::load(repo, &path)).transpose();
    document.or_else(|_| skip("`default_config.yaml` does not parse"))
}
