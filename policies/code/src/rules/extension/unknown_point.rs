//! `extension/unknown-point`

use a0_files::loaded::in_profile;
use a0kit_sdk::{A0, Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};
use python::{FxHashMap, FxHashSet, Module};
use syntax::paths;

use crate::plugin::{File, Plugin, Waiting};
use crate::releases::{self, Support};

pub const RULE: Rule = Rule {
    id: "extension/unknown-point",
    summary: "A Python or web UI extension sits where neither A0 nor the plugin calls",
    explanation: "\
A0 keeps no list of extension points: it looks into a folder when the code reaches a point of that \
name. An extension in any other folder is silently ignored. Move it to a point that exists.

Python goes in `extensions/python/<point>/`, or around an `@extensible` function in \
`extensions/python/_functions/<module>/<function>/start/` or `end/`. HTML goes in \
`extensions/webui/<id>/` for an `x-extension` with that id, and JavaScript in the folder that \
`callJsExtensions` names. Points of built-in plugins and of the plugin itself count; those of other \
user plugins are not known, so list such a plugin under `depends_on`.

A point that no known release has may be new. It is a warning until you name your A0, unless it is \
an evident typo.",
    bad: &[("extensions/webui/sidebar-ends/note.html", "<p>Hello</p>\n")],
    good: &[("extensions/webui/sidebar-end/note.html", "<p>Hello</p>\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let all = plugin.waiting(repo)?;
    // A plugin may keep copies of a file at the old and the new name of a point.
    let mut copies = FxHashMap::default();
    for waiting in &all {
        let support = copies.entry(paths::file_name(waiting.path)).or_insert(Support::NONE);
        *support = *support | waiting.support;
    }
    let has_live_copy = |path| copies.get(paths::file_name(path)).is_some_and(|it| it.on_target);
    let mut reported = FxHashSet::default();
    for waiting in all.iter().filter(|it| reported.insert(paths::parent(it.path))) {
        let Waiting { path, point, support, .. } = *waiting;
        copies[paths::file_name(path)].bound(a0, || format!("extends `{point}`"), path, 0);
        if support.on_target || has_live_copy(path) && support != Support::NONE {
            continue;
        }
        let (finding, is_mistake) = unknown(a0, waiting);
        let has_successor = support != Support::NONE
            && all.iter().any(|it| it.support.on_target && it.support & support == Support::NONE);
        let file = plugin.files.iter().find(|file| file.path == path);
        repo.report(match doubt(&plugin, file, has_live_copy(path)) {
            Some(doubt) => finding.lower(doubt),
            None if is_mistake => finding,
            None if has_successor => finding.lower("another extension may do its work on this A0"),
            None if !plugin.depends_on.is_empty() => finding.lower("another plugin may call it"),
            None => support.lower_if_maybe_new(a0, finding),
        });
    }
    for file in plugin.files.iter().filter(|file| !file.is_imported && file.stem() != "__init__") {
        let inner = in_profile(&file.inner).unwrap_or(&file.inner);
        if let Some(rest) =
            inner.strip_prefix("extensions/").filter(|it| !it.starts_with("python/"))
            && reported.insert(paths::parent(&file.path))
        {
            let message =
                "A0 looks for Python extensions only in `extensions/python/`, so this never runs";
            let help = format!("move it to `extensions/python/{rest}`");
            let finding = Finding::new(message).at(&file.path, 1, 1).help(help);
            repo.report(match doubt(&plugin, Some(file), has_live_copy(&file.path)) {
                Some(doubt) => finding.lower(doubt),
                None => finding,
            });
        }
    }
    Ok(())
}

/// Why a file at a dead point may do no harm.
fn doubt(plugin: &Plugin, file: Option<&File>, has_live_copy: bool) -> Option<&'static str> {
    let has_execute = |it: &Module| it.scopes.iter().any(|it| it.bindings.contains_key("execute"));
    match file.and_then(File::module) {
        _ if has_live_copy => Some("a file of the same name sits at a point that is called"),
        _ if plugin.installs_extensions() => Some("the plugin may copy it to another place"),
        Some(module) if !has_execute(module) && !module.reads.contains(&"Extension") => {
            Some("it may be no extension")
        }
        _ => None,
    }
}

/// The finding, and whether no later A0 could explain it.
fn unknown(a0: A0, waiting: &Waiting) -> (Finding, bool) {
    let Waiting { point, kind, language, .. } = *waiting;
    let facts = a0.search(kind, "").into_iter().filter(|fact| fact.on_target);
    let (points, others): (Vec<_>, Vec<_>) =
        facts.partition(|it| language.is_empty() || it.detail == language);
    let names = || points.iter().map(|fact| fact.name.as_str());
    let same_end = || {
        let end = point.rmatch_indices('/').nth(1).map(|(slash, _)| &point[slash..])?;
        names().find(|name| name.ends_with(end))
    };
    let other = others.iter().find(|fact| fact.name == point);
    let typo = names().find(|name| is_typo(point, name) && waiting.support == Support::NONE);
    // A0 does not look into the folders below a point.
    let is_below = point.match_indices('/').any(|(end, _)| names().any(|it| it == &point[..end]));
    let help = if let Some(releases) = waiting.support.in_words(a0) {
        format!("only A0 {releases} calls it: require that, or use another point")
    } else if let Some(other) = other {
        format!("that point loads `.{}` files only", other.detail)
    } else if let Some(near) = typo.or_else(same_end).or_else(|| nearest(point, names())) {
        format!("did you mean `{near}`?")
    } else {
        "list the plugin that calls it under `depends_on`, move it to a point of A0, or remove it"
            .to_owned()
    };
    let message = match point {
        "" => "this file is in no extension point's folder, so it never runs".to_owned(),
        _ => format!(
            "{} does not call `{point}` for this file, so it never runs",
            releases::target(a0)
        ),
    };
    let finding = Finding::new(message).at(waiting.path, 1, 1).help(help);
    match is_below || point.starts_with(['_', '.']) && !point.starts_with("_functions") {
        true => (finding.lower("it may be set aside on purpose"), false),
        false => (finding, typo.is_some() || other.is_some() || point.is_empty()),
    }
}
