//! Where a setting is written. Its value comes from [`Repo::setting`].

use a0kit_sdk::{Finding, Repo};

use crate::yaml;

/// The file that the host reads as `.devkit.yml`, if there is one.
pub fn devkit_file(repo: &Repo) -> Option<&str> {
    file(repo, ".devkit")
}

/// A finding on the value of `key`, or on the file where it would be set.
pub fn finding(repo: &Repo, key: &str, message: impl Into<String>) -> Finding {
    let mut files = file(repo, "a0kit").into_iter().chain(devkit_file(repo));
    let mut documents = files.clone().filter_map(|path| yaml::load(repo, path).ok());
    match documents.find_map(|document| Some((document.root.get(key)?.clone(), document))) {
        Some((value, document)) => document.finding(&value, message),
        None => Finding::new(message).in_file(files.next().unwrap_or("a0kit.yml")),
    }
}

/// The host takes either extension, and any letter case.
fn file<'a>(repo: &'a Repo, stem: &str) -> Option<&'a str> {
    let spellings = [format!("{stem}.yml"), format!("{stem}.yaml")];
    let mut paths = repo.entries().iter().map(|entry| entry.path.as_str());
    paths.find(|path| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(path)))
}
