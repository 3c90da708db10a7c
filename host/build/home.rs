//! Finds a0kit's home: the repository on GitHub that this checkout came from.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// `OWNER/REPO`, and after an `@` a commit that is there. No other part of a URL gets into it.
///
/// A checkout of the release's `tag` names no commit.
pub fn of_checkout(root: &Path, tag: &str) -> Option<String> {
    let origin = git(root, &["config", "--get", "remote.origin.url"])?;
    let head = git(root, &["rev-parse", "HEAD"]);
    let (repository, commit) = match root.join(".cargo-ok").exists() {
        // `cargo install --git` clones from Cargo's own copy, which remembers what it fetched.
        true => {
            let copy = Path::new(origin.trim_start_matches("file://"));
            let fetched = fs::read_to_string(copy.join("FETCH_HEAD")).ok()?;
            (on_github(fetched.split_whitespace().last()?)?, head.clone())
        }
        false => (on_github(&origin)?, newest_pushed(root)),
    };
    let is_release = git(root, &["rev-parse", &format!("refs/tags/{tag}^{{commit}}")]) == head;
    Some(match commit.filter(|_| !is_release) {
        Some(commit) => format!("{repository}@{commit}"),
        None => repository,
    })
}

/// The files that change when the answer does.
pub fn inputs(root: &Path) -> Vec<PathBuf> {
    let path = |name| git(root, &["rev-parse", "--path-format=absolute", "--git-path", name]);
    let paths = ["config", "refs/remotes/origin"].into_iter().filter_map(path).map(PathBuf::from);
    paths.filter(|path| path.exists()).collect()
}

/// Whether `text` is `OWNER/REPO` or `OWNER/REPO@REF`.
pub fn is_valid(text: &str) -> bool {
    let (repository, reference) = text.split_once('@').unwrap_or((text, "any"));
    repository.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
        && reference.split(['/', '+']).all(is_name)
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn on_github(url: &str) -> Option<String> {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    let (server, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':')?,
    };
    let host = server.rsplit('@').next()?.split(':').next()?.to_ascii_lowercase();
    let (owner, name) = path.trim_start_matches('/').split_once('/')?;
    let is_github = host == "github.com" || host.ends_with(".github.com");
    (is_github && is_name(owner) && is_name(name)).then(|| format!("{owner}/{name}"))
}

/// A workflow cannot call a commit that is only on this machine.
fn newest_pushed(root: &Path) -> Option<String> {
    let tips = git(root, &["for-each-ref", "--format=%(objectname)", "refs/remotes/origin"])?;
    git(root, &Vec::from_iter(["merge-base", "HEAD"].into_iter().chain(tips.lines())))
}

fn git(root: &Path, args: &[&str]) -> Option<String> {
    // Without this, Git would answer for a repository around the checkout.
    let output = Command::new("git").arg("--git-dir").arg(root.join(".git")).args(args).output();
    let output = output.ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}
