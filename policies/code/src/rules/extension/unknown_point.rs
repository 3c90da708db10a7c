//! `extension/unknown-point`

use a0_files::loaded::in_profile;
use a0kit_sdk::{A0, Finding, Level, Levels, Outcome, Repo, Rule};
use a0kit_text::nearest;
use python::{FxHashMap, FxHashSet};
use syntax::paths;

use crate::plugin::{Plugin, web_files};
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
user plugins are not known.",
    levels: Levels::all(Level::Warn),
    bad: &[("extensions/webui/sidebar-ends/note.html", "<p>Hello</p>\n")],
    good: &[("extensions/webui/sidebar-end/note.html", "<p>Hello</p>\n")],
    check,
    ..Rule::STATIC
};

/// A file that waits for a point to be called.
struct Waiting<'a> {
    path: &'a str,
    point: &'a str,
    /// The kind of fact that lists such points.
    kind: &'static str,
    /// The detail that the fact must have, if any.
    language: &'static str,
    support: Support,
}

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let mut all = in_python(repo, &plugin);
    all.extend(in_web_ui(repo)?);
    // A plugin may keep copies of a file at the old and the new name of a point.
    let mut copies = FxHashMap::default();
    for waiting in &all {
        let support = copies.entry(paths::file_name(waiting.path)).or_insert(Support::NONE);
        *support = *support | waiting.support;
    }
    let mut reported = FxHashSet::default();
    for waiting in all.iter().filter(|it| reported.insert(paths::parent(it.path))) {
        let any_copy = copies[paths::file_name(waiting.path)];
        any_copy.bound(a0, || format!("extends `{}`", waiting.point), waiting.path, 0);
        let is_for_other_releases = any_copy.on_target && waiting.support != Support::NONE;
        if !waiting.support.on_target && !is_for_other_releases {
            repo.report(unknown(a0, waiting));
        }
    }
    for file in plugin.files.iter().filter(|file| !file.is_used && file.stem() != "__init__") {
        let inner = in_profile(&file.inner).unwrap_or(&file.inner);
        if let Some(rest) =
            inner.strip_prefix("extensions/").filter(|it| !it.starts_with("python/"))
            && reported.insert(paths::parent(&file.path))
        {
            let message =
                "A0 looks for Python extensions only in `extensions/python/`, so this never runs";
            let help = format!("move it to `extensions/python/{rest}`");
            repo.report(Finding::new(message).at(&file.path, 1, 1).help(help));
        }
    }
    Ok(())
}

fn in_python<'a>(repo: &Repo, plugin: &'a Plugin) -> Vec<Waiting<'a>> {
    let extensions = plugin.extensions().filter(|it| !it.file.is_used);
    let waiting = extensions.map(|it| Waiting {
        path: &it.file.path,
        point: it.point,
        kind: "python-point",
        language: "",
        support: plugin.callers(repo, it.point).any,
    });
    waiting.collect()
}

fn in_web_ui(repo: &Repo) -> Outcome<Vec<Waiting<'_>>> {
    let mut all = Vec::new();
    for (inner, entry) in repo.shipped()? {
        let Some(rest) = inner.strip_prefix("extensions/webui/") else { continue };
        let language = match paths::extension(rest).as_str() {
            "html" | "htm" | "xhtml" => "html",
            "js" | "mjs" => "js",
            _ => continue,
        };
        let (kind, point) = ("webui-point", paths::parent(rest));
        let facts = repo.a0().lookup(kind, point);
        let support = Support::of(facts.iter().filter(|fact| fact.detail == language));
        if support.on_target || !is_loaded_by_plugin(repo, &entry.path, point)? {
            all.push(Waiting { path: &entry.path, point, kind, language, support });
        }
    }
    Ok(all)
}

/// Whether another web file of the plugin names the file, or defines the point.
fn is_loaded_by_plugin(repo: &Repo, path: &str, point: &str) -> Outcome<bool> {
    let file = format!("/{}", paths::file_name(path));
    Ok(web_files(repo)?.iter().any(|(other, text)| {
        let defines_point = (text.contains("x-extension") || text.contains("callJsExtensions"))
            && ['"', '\'', '`']
                .iter()
                .any(|quote| text.contains(&format!("{quote}{point}{quote}")));
        defines_point || other != path && text.contains(&file)
    }))
}

fn unknown(a0: A0, waiting: &Waiting) -> Finding {
    let Waiting { point, kind, language, .. } = *waiting;
    let facts = a0.search(kind, "").into_iter().filter(|fact| fact.on_target);
    let (points, others): (Vec<_>, Vec<_>) =
        facts.partition(|it| language.is_empty() || it.detail == language);
    let names = || points.iter().map(|fact| fact.name.as_str());
    let same_end = || {
        let end = point.rmatch_indices('/').nth(1).map(|(slash, _)| &point[slash..])?;
        names().find(|name| name.ends_with(end))
    };
    let help = if let Some(releases) = waiting.support.in_words(a0) {
        format!("only A0 {releases} calls it: require that, or use another point")
    } else if let Some(other) = others.iter().find(|fact| fact.name == point) {
        format!("that point loads `.{}` files only", other.detail)
    } else if let Some(near) = same_end().or_else(|| nearest(point, names())) {
        format!("did you mean `{near}`?")
    } else {
        "move it to a point that A0 calls, or remove it".to_owned()
    };
    let message = match point {
        "" => "this file is in no extension point's folder, so it never runs".to_owned(),
        _ => format!(
            "{} does not call `{point}` for this file, so it never runs",
            releases::target(a0)
        ),
    };
    Finding::new(message).at(waiting.path, 1, 1).help(help)
}
