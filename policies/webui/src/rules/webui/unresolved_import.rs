//! `webui/unresolved-import`

use std::ops::Range;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::nearest;
use syntax::paths;

use crate::facts::{self, Support};
use crate::outline::{Reference, Root, Usage};
use crate::site::{Destination, File, Site};

pub const RULE: Rule = Rule {
    id: "webui/unresolved-import",
    summary: "A page or script loads a file, or imports a name, that does not exist",
    explanation: "\
A module whose import is missing does not run at all, and A0 does not show a page whose script or \
style sheet is missing. So the plugin's panel or button stays dead, and only the browser's console \
says why. Correct the URL or ship the file. A0 serves its own `webui/` at `/`, and a plugin's \
`webui/` and `extensions/webui/` below `/plugins/<name>/`.

The rule reads imports and the names that they take, `src` and style sheet attributes, \
`x-component` paths and calls of `openModal`. A0 calls the default export of a JavaScript \
extension, so that must exist too.

A missing picture is a warning, and so is an import whose failure the code catches. URLs that are \
computed, on another host or in another user plugin are not checked.",
    bad: &[("webui/store.js", "import { callApi } from \"/js/api.js\";\n")],
    good: &[("webui/store.js", "import { callJsonApi } from \"/js/api.js\";\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    for file in &site.files {
        let judge = Judge { repo, site: &site, file };
        let references = file.outline.refers.all.iter();
        references
            .filter(|it| !matches!(it.usage, Usage::Api | Usage::Fetch))
            .for_each(|it| judge.reference(it));
        judge.members_of_modules();
        judge.default_export();
    }
    Ok(())
}

struct Judge<'a> {
    repo: &'a Repo,
    site: &'a Site,
    file: &'a File,
}

impl Judge<'_> {
    fn reference(&self, reference: &Reference) {
        let Self { repo, site, file } = *self;
        let Some(destination) = site.follow(repo, file, &reference.url, reference.usage) else {
            return;
        };
        let missing = match &destination {
            Destination::Plugin(inner) => self.not_in_plugin(&reference.url, inner),
            Destination::A0(path) => self.not_in_a0(reference, path),
        };
        let Some(finding) = missing else {
            for (name, span) in &reference.names {
                self.name(&destination, name, span, true);
            }
            return;
        };
        let name = paths::file_name(reference.url.split(['?', '#']).next().unwrap_or_default());
        let may_be_made = || {
            !site.shipped(repo).any(|it| paths::file_name(it) == name)
                && site.python(repo).contains(name)
        };
        let finding = match reference.usage {
            Usage::Media => finding.lower("the page works without it"),
            Usage::Modal if matches!(destination, Destination::Plugin(_)) && !may_be_made() => {
                finding
            }
            _ if reference.is_caught => finding.lower("the code catches the failure"),
            _ if may_be_made() => finding.lower("the plugin's Python may make the file"),
            _ => finding,
        };
        file.report(repo, &reference.span, site.lower_if_routes_are_added(repo, finding));
    }

    fn not_in_plugin(&self, url: &str, inner: &str) -> Option<Finding> {
        if self.site.serves(self.repo, inner) {
            return None;
        }
        let (message, help) = match self.site.ships(self.repo, inner) {
            true => (
                format!("A0 refuses to serve `{url}`, so it never loads"),
                "move it under `webui/`".to_owned(),
            ),
            false => (
                format!("the plugin has no `{inner}`, so `{url}` never loads"),
                "add the file under `webui/`, or correct the URL".to_owned(),
            ),
        };
        Some(Finding::new(message).help(self.own_file_like(inner).unwrap_or(help)))
    }

    /// The help that names the plugin's file which `path` may mean.
    fn own_file_like(&self, path: &str) -> Option<String> {
        let served = || self.site.shipped(self.repo).filter(|it| self.site.serves(self.repo, it));
        let namesake = served().find(|it| paths::file_name(it) == paths::file_name(path));
        let near = namesake.or_else(|| nearest(path, served()))?;
        Some(format!("did you mean `/plugins/{}/{near}`?", self.site.name))
    }

    fn not_in_a0(&self, reference: &Reference, path: &str) -> Option<Finding> {
        let a0 = self.repo.a0();
        let support = Support::of(a0, "asset", path);
        if reference.usage == Usage::Import {
            support.bound(
                a0,
                &format!("imports `{path}`"),
                &self.file.document.path,
                reference.span.start,
            );
        }
        if support.on_target {
            return None;
        }
        let finding = Finding::new(format!(
            "{} does not serve `{path}`, so it never loads",
            facts::target(a0)
        ));
        Some(match self.own_file_like(path).filter(|_| support.releases.is_empty()) {
            Some(help) => finding.help(help),
            None => {
                let finding = finding.help("correct the URL, or ship the file in the plugin");
                let mut known = facts::names(a0, "asset", "");
                known.retain(|it| paths::extension(it) == paths::extension(path));
                support.explain(a0, finding, path, &known)
            }
        })
    }

    /// `is_declared` tells an `import` declaration from a use of the module as a whole.
    fn name(&self, module: &Destination, name: &str, span: &Range<usize>, is_declared: bool) {
        let (Some(exports), a0) = (self.site.exports(self.repo, module), self.repo.a0()) else {
            return;
        };
        let (Destination::Plugin(path) | Destination::A0(path)) = module;
        let support = matches!(module, Destination::A0(_))
            .then(|| Support::of(a0, "webui-export", &format!("{path}#{name}")));
        if let Some(support) = support
            .filter(|it| is_declared && it.releases != Support::of(a0, "asset", path).releases)
        {
            support.bound(
                a0,
                &format!("imports `{name}` from `{path}`"),
                &self.file.document.path,
                span.start,
            );
        }
        if exports.iter().any(|it| it == name) {
            return;
        }
        let result = if is_declared { "this module never runs" } else { "this throws" };
        let what = if name == "default" {
            "no default export".to_owned()
        } else {
            format!("no export `{name}`")
        };
        let finding =
            Finding::new(format!("`{path}` has {what}, so {result}")).help(match &exports[..] {
                [] => format!("export it from `{path}`"),
                [_, _, _, _, _, _, _, ..] => "import a name that the module exports".to_owned(),
                few => format!("it exports `{}`", few.join("`, `")),
            });
        let finding = match (support, nearest(name, exports.iter().map(String::as_str))) {
            (Some(support), _) => support.explain(a0, finding, name, &exports),
            (None, Some(near)) => finding.help(format!("did you mean `{near}`?")),
            (None, None) => finding,
        };
        self.file.report(self.repo, span, finding);
    }

    /// Such as `api.call(…)` after `import * as api`.
    fn members_of_modules(&self) {
        let outline = &self.file.outline;
        let declared = || outline.refers.all.iter().flat_map(|it| &it.names);
        for access in &outline.accesses {
            let (Root::Module(url), step) = (&access.root, &access.steps[0]) else { continue };
            let is_tested = || {
                outline.accesses.iter().any(|it| {
                    it.root == access.root
                        && it.steps[0].name == step.name
                        && it.steps[0].usage.is_guard()
                })
            };
            if step.usage.throws()
                && step.name != crate::ANY
                && !declared().any(|(name, _)| *name == step.name)
                && !is_tested()
                && let Some(module) = self.site.follow(self.repo, self.file, url, Usage::Import)
            {
                self.name(&module, &step.name, &step.span, false);
            }
        }
    }

    fn default_export(&self) {
        let Self { repo, site, file } = *self;
        let Some(inside) = file.inner.strip_prefix("extensions/webui/") else { return };
        let points = repo.a0().lookup("webui-point", paths::parent(inside));
        let defines = &file.outline.defines;
        if file.document.is_markup
            || !points.iter().any(|it| it.on_target && it.detail == "js")
            || !file.outline.is_complete()
            || defines.exports.contains_key("default")
            // Such a file has done its work by the time that A0 logs the error.
            || defines.has_effects
            || !defines.exports.keys().any(|name| defines.declared.contains(name))
            || site.files.iter().any(|it| it.outline.refers.file_names.contains(file.name()))
        {
            return;
        }
        let finding = Finding::new(
            "A0 calls an extension's default export, and this file has none, so its functions never run",
        );
        file.report(repo, &(0..0), finding.help("write `export default async function (…) { … }`"));
    }
}
