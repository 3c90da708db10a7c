//! The plugin's extensions, in Python and in the web UI, each with the A0s that call its point.

use a0kit_sdk::{Outcome, Repo};
use syntax::paths;

use super::{Plugin, web_files};
use crate::releases::Support;

/// A file that waits for a point to be called.
pub struct Waiting<'a> {
    pub path: &'a str,
    pub point: &'a str,
    /// The kind of fact that lists such points.
    pub kind: &'static str,
    /// The detail that the fact must have, if any.
    pub language: &'static str,
    pub support: Support,
}

impl Plugin {
    /// Files that the plugin imports or loads itself are left out.
    pub fn waiting<'a>(&'a self, repo: &'a Repo) -> Outcome<Vec<Waiting<'a>>> {
        Ok(in_python(repo, self).into_iter().chain(in_web_ui(repo)?).collect())
    }
}

fn in_python<'a>(repo: &Repo, plugin: &'a Plugin) -> Vec<Waiting<'a>> {
    let extensions = plugin.extensions().filter(|it| !it.file.is_imported);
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
