//! URLs of the plugin's pages and handlers under another name.

use std::ops::Range;

use a0kit_sdk::{Finding, Outcome, Repo};
use syntax::paths;

use crate::plugin::{Plugin, web_files};
use crate::similar_names::{are_same_words, are_similar};

/// What stands before `plugins/` in a URL that A0 routes to a plugin.
const ROUTES: [&str; 5] = ["", "/", "/api/", "/usr/", "api/"];

/// How far back the start of a comment is looked for. Generated code has endless lines.
const LINE_BYTES: usize = 200;

/// `/plugins/<name>/<rest>` at a place in a file.
struct Url<'a> {
    path: &'a str,
    span: Range<usize>,
    name: String,
    rest: String,
}

pub fn check(repo: &Repo, plugin: &Plugin, name: &str) -> Outcome {
    let mut urls = Vec::new();
    for (file, module) in plugin.code() {
        let routed = module.strings.iter().filter(|(text, _)| text.starts_with('/'));
        urls.extend(routed.filter_map(|(text, span)| Url::parse(text, &file.path, span.clone())));
    }
    let web_files = web_files(repo)?;
    for (path, text) in web_files.iter() {
        urls.extend(quoted(text).filter_map(|span| Url::parse(&text[span.clone()], path, span)));
    }
    let links_rightly = urls.iter().any(|url| url.name == name);
    let folder = repo.plugin_path("")?;
    for url in urls.iter().filter(|url| url.name != name) {
        let files = [format!("{folder}{}", url.rest), format!("{folder}api/{}.py", url.rest)];
        let is_own = files.iter().any(|file| repo.exists(file));
        let is_typo = are_similar(name, &url.name);
        if !is_own && !is_typo || plugin.is_known_plugin(repo.a0(), &url.name) {
            continue;
        }
        let message =
            format!("the plugin installs as `{name}`, not `{}`, so this URL gives 404", url.name);
        let finding = Finding::new(message).span(url.path, url.span.clone());
        let finding = finding.help(format!("write `/plugins/{name}/{}`", url.rest));
        let text = repo.text_lossy(url.path)?;
        let start =
            text.get(url.span.clone()).and_then(|it| it.find(&format!("plugins/{}/", url.name)));
        let finding = match start.map(|at| url.span.start + at + "plugins/".len()) {
            Some(start) if is_own && !links_rightly && are_same_words(name, &url.name) => {
                finding.edit(url.path, start..start + url.name.len(), name)
            }
            _ => finding,
        };
        let is_sure = is_own && (is_typo || !links_rightly);
        repo.report(if is_sure { finding } else { finding.lower("it may mean another plugin") });
    }
    Ok(())
}

/// The starts of quoted texts that hold `plugins/`, in HTML and in JavaScript.
fn quoted(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("plugins/").filter_map(|(at, _)| {
        let route = ROUTES.iter().find(|route| {
            text[..at].strip_suffix(**route).is_some_and(|it| it.ends_with(['"', '\'', '`']))
        })?;
        let line = text[text.floor_char_boundary(at.saturating_sub(LINE_BYTES))..at]
            .rsplit('\n')
            .next()?
            .trim_start();
        let is_comment = ["//", "/*", "*", "<!--"].iter().any(|start| line.starts_with(start));
        let length = text[at..].find(|c| !is_in_path(c))?;
        (!is_comment).then_some(at - route.len()..at + length)
    })
}

fn is_in_path(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '/')
}

impl<'a> Url<'a> {
    fn parse(text: &str, path: &'a str, span: Range<usize>) -> Option<Self> {
        let text = text.split(|c| !is_in_path(c)).next()?;
        let routed =
            ROUTES.iter().find_map(|route| text.strip_prefix(route)?.strip_prefix("plugins/"))?;
        let (name, rest) = routed.split_once('/').filter(|(name, _)| !name.is_empty())?;
        Some(Self { path, span, name: name.to_owned(), rest: paths::join("", rest)? })
    }
}
