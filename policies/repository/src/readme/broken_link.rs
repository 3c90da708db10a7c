use std::collections::BTreeMap;

use a0kit_sdk::{Kind, Level, Levels, Outcome, Repo, Rule};
use syntax::paths;

pub const RULE: Rule = Rule {
    id: "readme/broken-link",
    summary: "A relative link or image in the README points nowhere",
    explanation: "\
Readers get a broken image or a \"not found\" page. Correct the path, minding letter case, or \
commit the file.

URLs and anchors are not followed, nor are links into a submodule.",
    levels: Levels::all(Level::Warn),
    bad: &[("README.md", "See [the guide](docs/Guide.md).\n"), ("docs/guide.md", "Guide\n")],
    good: &[("README.md", "See [the guide](docs/guide.md).\n"), ("docs/guide.md", "Guide\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let readme = super::load(repo)?;
    let mut by_name = None;
    for link in &readme.links {
        let Some(path) =
            super::resolve(&readme, &link.target).filter(|path| !target_exists(repo, path))
        else {
            continue;
        };
        let by_name = by_name.get_or_insert_with(|| files_by_name(repo));
        let help = match by_name.get(&paths::file_name(&path).to_lowercase()) {
            Some(other) => format!("correct the path; there is a `{other}`"),
            None => "correct the path, or commit the file".into(),
        };
        let harm = if link.embedded { "a broken image" } else { "a dead link" };
        let message = format!("`{path}` is not in the repository, so readers get {harm}");
        repo.report(readme.finding(&link.span, message).help(help));
    }
    Ok(())
}

fn target_exists(repo: &Repo, path: &str) -> bool {
    let is_opaque =
        |(end, _)| repo.entry(&path[..end]).is_some_and(|entry| entry.kind != Kind::File);
    path.is_empty()
        || repo.exists(path)
        || !repo.under(&format!("{path}/")).is_empty()
        || path.match_indices('/').any(is_opaque)
}

fn files_by_name(repo: &Repo) -> BTreeMap<String, &str> {
    let all = repo.entries().iter().map(|entry| entry.path.as_str());
    all.map(|path| (paths::file_name(path).to_lowercase(), path)).collect()
}
