//! Where a setting is written. Its value comes from [`Repo::setting`].

use a0kit_sdk::{Finding, Repo};

use crate::yaml;

const FILES: [&str; 2] = ["a0kit.yml", ".devkit.yml"];

/// A finding on the value of `key`, or on the file where it would be set.
pub fn finding(repo: &Repo, key: &str, message: impl Into<String>) -> Finding {
    let mut documents = FILES.iter().filter_map(|path| yaml::load(repo, path).ok());
    match documents.find_map(|document| Some((document.root.get(key)?.clone(), document))) {
        Some((value, document)) => document.finding(&value, message),
        None => {
            let file = FILES.into_iter().find(|path| repo.exists(path));
            Finding::new(message).in_file(file.unwrap_or(FILES[0]))
        }
    }
}
