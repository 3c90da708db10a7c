//! Features in the wrong folder, or under the wrong name.

use a0kit_sdk::{Entry, Kind, Outcome, Repo};
use a0kit_text::nearest;
use syntax::paths;

use super::code::{Code, Fault};
use crate::features::FOLDER;

/// What editors and Git add to the name of a copy.
const COPIES: [&str; 5] = ["~", ".bak", ".orig", ".rej", ".swp"];

pub fn fault(repo: &Repo, entry: &Entry, code: &Code) -> Outcome<Option<Fault>> {
    let path = entry.path.as_str();
    let (name, extension) = (paths::file_name(path), paths::extension(path));
    let is_placed = path.starts_with(FOLDER);
    let is_copy = COPIES.iter().any(|it| path.strip_suffix(it).is_some_and(|it| repo.exists(it)));
    if is_placed && extension == "feature" || is_copy {
        return Ok(None);
    }
    let is_named_so = name.to_lowercase().contains(".feature")
        || nearest(&extension, ["feature", "feat", "gherkin"]).is_some();
    let may_be_one = is_named_so || is_placed && matches!(&*extension, "" | "txt" | "md" | "spec");
    let is_feature = extension == "feature"
        || may_be_one && entry.kind == Kind::File && holds_feature(&repo.text_lossy(path)?, name);
    let stem = name.split('.').next().unwrap_or_default();
    Ok((is_feature && !code.has_other_runner_for(repo, path)).then(|| match is_placed {
        true => (
            "this feature never runs, because its name does not end in `.feature`",
            format!("rename it to `{stem}.feature`; to leave it out, tag it `@skip`"),
        ),
        false => (
            "this feature never runs, because a0kit does not look for features here",
            format!("move it to `{FOLDER}{stem}.feature` at the root of the repository"),
        ),
    }))
}

/// Whether it starts as a feature does. In a `.feature.md`, that line is a heading.
fn holds_feature(text: &str, name: &str) -> bool {
    let is_heading = |line: &str| line.trim_start_matches(['#', ' ']).starts_with("Feature:");
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    a0kit_gherkin::parse(text).is_ok_and(|document| document.feature.is_some())
        || name.ends_with(".feature.md") && lines.clone().any(is_heading)
        || lines.find(|line| !line.starts_with(['#', '@'])).is_some_and(is_heading)
}
