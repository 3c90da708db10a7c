use a0kit_sdk::live::AFTER_EVERYTHING;
use a0kit_sdk::{Finding, Level, Levels, Outcome, Releases, Repo, Rule};
use syntax::Manifest;
use syntax::yaml::Node;

use super::release_range::ReleaseRange;
use super::with_quotes;

pub const RULE: Rule = Rule {
    id: "manifest/a0-version",
    summary: "`a0_version` is no range, or promises releases that the plugin does not load on",
    explanation: "\
Later releases of A0 warn a user before installing a plugin whose `a0_version` excludes theirs. \
Write a string such as `\">=2.0,<3.0\"`, `\"2.0 - 2.6\"` or `\"2.*\"`, or a list of them.

The range is compared with the known releases that the plugin loads on, which the report gives as \
\"loads on\". A narrower range is fine.",
    levels: Levels::all(Level::Warn),
    bad: &[("plugin.yaml", "name: demo\na0_version: \"^2.0\"\n")],
    good: &[("plugin.yaml", "name: demo\na0_version: \">=2.0\"\n")],
    attributes: &[AFTER_EVERYTHING],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let manifest = Manifest::load(repo)?;
    let Some(declared) = manifest.root.get("a0_version").filter(|it| !it.is_null()) else {
        return Ok(());
    };
    let items = declared.items().unwrap_or(std::slice::from_ref(declared));
    let ranges: Result<Vec<_>, _> = items.iter().map(|item| range(&manifest, item)).collect();
    match ranges {
        Ok(ranges) => broken_promise(repo, &ranges).into_iter().for_each(|(message, help)| {
            repo.report(manifest.finding(declared, message).help(help));
        }),
        Err(finding) => repo.report(*finding),
    }
    Ok(())
}

fn range(manifest: &Manifest, item: &Node) -> Result<ReleaseRange, Box<Finding>> {
    let unread = |what: &str| {
        manifest
            .finding(item, format!("this is {what}, so A0 cannot tell users if the plugin fits"))
    };
    let text = item.as_str().ok_or_else(|| with_quotes(unread(item.kind()), manifest, item))?;
    let help = "write it as `\">=2.0,<3.0\"`, `\"2.0 - 2.6\"` or `\"2.*\"`";
    ReleaseRange::parse(text).ok_or_else(|| unread("no range of releases").help(help).into())
}

/// The message and the help.
fn broken_promise(repo: &Repo, ranges: &[ReleaseRange]) -> Option<(String, String)> {
    let a0 = repo.a0();
    let (known, excluded) = (a0.releases(), a0.excluded_releases());
    let set = |has: &dyn Fn(&String) -> bool| {
        Releases::from_iter((0..known.len()).filter(|&index| has(&known[index])))
    };
    let allowed = set(&|release| ranges.iter().any(|it| it.allows(release)));
    let loading = set(&|release| !excluded.contains_key(release));
    // What loads nowhere has errors that say why.
    let loads_on = a0.releases_in_words(loading)?;
    if ranges.is_empty() || ranges.iter().any(ReleaseRange::allows_everything) {
        return None;
    }
    let (promised, release) = match a0.releases_in_words(allowed & !loading) {
        Some(words) => (format!("A0 {words}"), a0.release_names(allowed & !loading).pop()?),
        None if allowed.is_empty() => ("only unknown releases".to_owned(), known.last()?.clone()),
        None => return None,
    };
    let reason = excluded.get(&release)?;
    Some((
        format!(
            "`a0_version` allows {promised}, but the plugin does not load on {release}: {reason}"
        ),
        format!("narrow the range, or change that code; the plugin loads on A0 {loads_on}"),
    ))
}
