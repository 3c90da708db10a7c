//! `webui/unresolved-import`

use a0kit_sdk::{Finding, Kind, Level, Levels, Outcome, Repo, Rule};
use a0kit_text::nearest;
use syntax::{Manifest, Unbuilt, paths};

use crate::outline::{Outline, Reference, Usage};

pub const RULE: Rule = Rule {
    id: "webui/unresolved-import",
    summary: "A script or asset URL resolves neither in A0 nor in the plugin",
    explanation: "\
A module whose import is missing does not run at all, so the plugin's panel or button stays dead, \
and only the browser's console says why. Correct the URL or ship the file. A0 serves its own \
`webui/` at `/`, and a plugin's `webui/` and `extensions/webui/` below `/plugins/<name>/`.

Imports, `src` and style sheet attributes, `x-component` paths and calls of `openModal` are read. \
URLs that are computed, on another host or in another user plugin are not checked, nor are \
minified files and `vendor` folders. A script that does not parse is reported here.",
    levels: Levels::all(Level::Warn),
    bad: &[("webui/store.js", "import { toast } from \"/js/toast.js\";\n")],
    good: &[("webui/store.js", "import { callJsonApi } from \"/js/api.js\";\n")],
    check,
    ..Rule::STATIC
};

/// The folders of a plugin that A0 serves.
const SERVED: [&str; 2] = ["webui/", "extensions/webui/"];

fn check(repo: &Repo) -> Outcome {
    let manifest = Manifest::load(repo).ok();
    let name = manifest.as_ref().and_then(Manifest::name).unwrap_or("-");
    let site = Site { repo, name, folder: repo.plugin_path("")?, unbuilt: Unbuilt::load(repo) };
    for (inner, entry) in repo.shipped()?.filter(|(path, _)| is_served(path) && !is_vendored(path))
    {
        let mut is_whole_page = false;
        let outline = Outline::read(repo, &entry.path, |text| {
            is_whole_page =
                text.trim_start().get(..9).is_some_and(|it| it.eq_ignore_ascii_case("<!doctype"));
            true
        })?;
        let Some(outline) = outline else { continue };
        outline.fault.into_iter().for_each(|fault| repo.report(fault));
        let file = File { path: &entry.path, inner, is_whole_page };
        outline.references.iter().for_each(|reference| site.check(&file, reference));
    }
    Ok(())
}

fn is_served(path: &str) -> bool {
    SERVED.iter().any(|folder| path.starts_with(folder))
}

fn is_vendored(path: &str) -> bool {
    path.contains(".min.") || path.split('/').any(|part| matches!(part, "vendor" | "node_modules"))
}

struct File<'a> {
    path: &'a str,
    /// Its path inside the plugin.
    inner: &'a str,
    /// Whether it may be opened by itself, and not only inside A0's page.
    is_whole_page: bool,
}

/// All that A0 serves with the plugin installed.
struct Site<'a> {
    repo: &'a Repo,
    name: &'a str,
    /// What repository paths of the plugin start with.
    folder: String,
    unbuilt: Unbuilt,
}

/// Where a URL leads.
enum Destination {
    Plugin(String),
    A0(String),
}

impl Site<'_> {
    fn check(&self, file: &File, reference: &Reference) {
        let beside = format!("plugins/{}/{}", self.name, paths::parent(file.inner));
        let in_script = !paths::extension(file.inner).contains("htm");
        // A0 splices a plugin's HTML into its own page, so relative URLs start at the root.
        let base = match reference.usage {
            Usage::Import if in_script => &beside,
            Usage::Component if !reference.url.starts_with("components/") => "components",
            _ => "",
        };
        if file.is_whole_page
            && matches!(self.follow(&beside, reference), Some(Destination::Plugin(it)) if self.serves(&it))
        {
            return;
        }
        let url = &reference.url;
        let finding = match self.follow(base, reference) {
            Some(Destination::Plugin(path)) if !self.serves(&path) => {
                self.not_in_plugin(url, &path)
            }
            Some(Destination::A0(path)) => match self.not_in_a0(file, reference, &path) {
                Some(finding) => finding,
                None => return,
            },
            _ => return,
        };
        self.repo.report(finding.span(file.path, reference.span.clone()));
    }

    /// None for what cannot be judged: other hosts, templates, bare modules, routes of the
    /// server and the files of other user plugins.
    fn follow(&self, base: &str, reference: &Reference) -> Option<Destination> {
        let url = reference.url.split(['?', '#']).next()?;
        let is_bare = reference.usage == Usage::Import && !url.starts_with(['.', '/']);
        if is_bare || url.starts_with("//") || url.contains([':', '{', '%', '$', '<']) {
            return None;
        }
        let mut base = if url.starts_with('/') { "" } else { base };
        // A browser stops at the root when a URL climbs above it.
        let mut url = url;
        while let Some(rest) = url.strip_prefix("../") {
            (base, url) = (paths::parent(base), rest);
        }
        let path = paths::join(base, url).filter(|path| !paths::extension(path).is_empty())?;
        let of_plugin = path.strip_prefix("usr/").unwrap_or(&path).strip_prefix("plugins/");
        match of_plugin.and_then(|rest| rest.split_once('/')) {
            Some((name, inner)) if name == self.name => Some(Destination::Plugin(inner.to_owned())),
            Some((name, inner)) if self.is_built_in(name) => {
                Some(Destination::A0(format!("/plugins/{name}/{inner}")))
            }
            Some(_) => None,
            None if path.starts_with("api/") => None,
            None => Some(Destination::A0(format!("/{path}"))),
        }
    }

    fn is_built_in(&self, name: &str) -> bool {
        !self.repo.a0().lookup("plugin", name).is_empty()
    }

    fn serves(&self, inner: &str) -> bool {
        let path = self.folder.clone() + inner;
        let is_packed = self.repo.entry(&path).is_some_and(|it| it.ships && it.kind == Kind::File);
        is_served(inner) && (is_packed || self.unbuilt.covers(&path))
    }

    fn not_in_plugin(&self, url: &str, inner: &str) -> Finding {
        if !is_served(inner) {
            return Finding::new(format!("A0 refuses to serve `{url}`, so it never loads"))
                .help("keep what the browser loads under `webui/`");
        }
        let own = self.repo.under(&self.folder).iter().map(|it| &it.path[self.folder.len()..]);
        let help = match nearest(inner, own.filter(|path| is_served(path))) {
            Some(near) => format!("did you mean `/plugins/{}/{near}`?", self.name),
            None => format!("add `{inner}`, or correct the URL"),
        };
        Finding::new(format!("the plugin has no `{inner}`, so `{url}` never loads")).help(help)
    }

    fn not_in_a0(&self, file: &File, reference: &Reference, path: &str) -> Option<Finding> {
        let a0 = self.repo.a0();
        let facts = a0.lookup("asset", path);
        let releases = facts.iter().fold(0, |all, fact| all | fact.releases);
        if reference.is_static
            && releases != 0
            && (releases.count_ones() as usize) < a0.releases().len()
        {
            a0.needs_releases(
                releases,
                &format!("imports `{path}`"),
                file.path,
                reference.span.start,
            );
        }
        if facts.iter().any(|fact| fact.on_target) {
            return None;
        }
        let help = match a0.releases_in_words(releases) {
            Some(others) => format!("it is in A0 {others}: require that, or do without"),
            None if reference.url.starts_with('/') => {
                "correct the URL, or ship the file in the plugin".into()
            }
            None => format!("start it with `/plugins/{}/` if the file is the plugin's", self.name),
        };
        Some(Finding::new(format!("A0 does not serve `{path}`, so it never loads")).help(help))
    }
}
