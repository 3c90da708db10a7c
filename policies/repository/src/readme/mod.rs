//! The repository's README.

pub mod badges;
pub mod broken_link;
pub mod compatibility;
pub mod config_keys;
pub mod dependencies;
pub mod description;
pub mod media;
pub mod missing;
pub mod skeleton;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::rc::Rc;

use a0kit_sdk::{Outcome, Repo, skip};
use syntax::{paths, through_link};

use crate::markdown::{Heading, Markdown};

/// The README that a visitor sees: the root's, else the plugin's, else the one in `.github/`.
fn find(repo: &Repo) -> Option<String> {
    const ENDINGS: [&str; 6] = [".md", ".markdown", ".rst", ".adoc", ".txt", ""];
    let is_named = |path: &&str| {
        paths::file_name(path).get(..6).is_some_and(|start| start.eq_ignore_ascii_case("readme"))
    };
    let readmes: Vec<_> = repo.entries().iter().map(|e| e.path.as_str()).filter(is_named).collect();
    let found =
        ["", repo.plugin_dir().unwrap_or_default(), ".github"].into_iter().find_map(|folder| {
            ENDINGS.into_iter().find_map(|ending| {
                readmes.iter().copied().find(|path| {
                    paths::parent(path) == folder
                        && paths::file_name(path)[6..].eq_ignore_ascii_case(ending)
                })
            })
        });
    found.map(|path| through_link(repo, path))
}

/// Skips the rule unless there is a README in Markdown that says something.
fn load(repo: &Repo) -> Outcome<Rc<Markdown>> {
    let read = || {
        let Some(path) = &find(repo) else { return skip("there is no README") };
        if !matches!(&*paths::extension(path), "md" | "markdown") {
            return skip("the README is not Markdown");
        }
        match repo.text_lossy(path)? {
            text if text.trim().is_empty() => skip("the README is empty"),
            text => Ok(Rc::new(Markdown::parse(path, text))),
        }
    };
    Outcome::clone(&repo.memo("readme", read))
}

/// Skips the rule when the section is missing, which `readme/skeleton` reports.
fn section<'a>(readme: &'a Markdown, name: &str) -> Outcome<(&'a Heading, Range<usize>)> {
    readme.section(name).map_or_else(|| skip(format!("the README has no \"{name}\" section")), Ok)
}

/// The repository path that a link leads to. None for a URL, an anchor, or a link that leaves
/// the repository, as `../../issues` does on GitHub.
fn resolve(readme: &Markdown, target: &str) -> Option<String> {
    let path = target.split(['#', '?']).next().filter(|path| !path.is_empty())?;
    if path.starts_with("//") || path.split('/').next()?.contains(':') {
        return None;
    }
    let folder = if path.starts_with('/') { "" } else { paths::parent(&readme.path) };
    paths::join(folder, &percent_decoded(path))
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let escape = part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.push(escape.unwrap_or(b'%'));
        bytes.extend(&part.as_bytes()[if escape.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
