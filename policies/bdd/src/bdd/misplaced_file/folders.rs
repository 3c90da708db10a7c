//! The folders in which people put tests.

use a0kit_sdk::{Entry, Repo};

/// At the top of the repository or of the plugin.
const TESTS: [&str; 13] = [
    "acceptance",
    "bdd",
    "e2e",
    "e2e-tests",
    "e2e_tests",
    "feature",
    "features",
    "scenarios",
    "spec",
    "specs",
    "steps",
    "test",
    "tests",
];

/// What these hold is data, or somebody else's.
const FOREIGN: [&str; 9] = [
    "_testkit",
    "data",
    "examples",
    "fixtures",
    "node_modules",
    "site-packages",
    "templates",
    "testdata",
    "vendor",
];

/// The files in those folders, and those directly at the top.
pub fn test_files(repo: &Repo) -> Vec<&Entry> {
    let plugin = repo.plugin_path("").unwrap_or_default();
    let is_test = |entry: &&Entry| {
        let path = entry.path.strip_prefix(&plugin).unwrap_or(&entry.path).to_lowercase();
        let Some((folder, _)) = path.rsplit_once('/') else { return true };
        let mut folders = folder.split('/');
        folders.next().is_some_and(|top| TESTS.contains(&top))
            && !folders.any(|it| FOREIGN.contains(&it) || it.starts_with('.'))
    };
    repo.entries().iter().filter(is_test).collect()
}
