//! `webui/unknown-store`

use std::collections::BTreeMap;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;

use crate::ANY;
use crate::facts::{self, Support};
use crate::outline::{Access, Root, Use};
use crate::rules::MANIFEST;
use crate::site::{File, Site};

pub const RULE: Rule = Rule {
    id: "webui/unknown-store",
    summary: "A page uses an Alpine store that does not exist, or that nothing imports",
    explanation: "\
`$store.name` is `undefined` until a script has called `createStore(\"name\", …)`, so the page \
throws or stays empty. Correct the name, or import the store's file in the page: \
`<script type=\"module\">import { store } from \"/plugins/<name>/webui/store.js\";</script>`.

A settings page needs no store. It reads and sets `config.<key>`.

A store may belong to another plugin, so an unknown one that the page first tests for is a \
warning, and one that it uses only with `?.` is no finding.",
    bad: &[MANIFEST, STORE, ("webui/main.html", "<p x-data x-text=\"$store.notes.title\"></p>\n")],
    good: &[
        MANIFEST,
        STORE,
        (
            "webui/main.html",
            "<script type=\"module\" src=\"/plugins/demo/webui/store.js\"></script>\n<p x-data x-text=\"$store.notes.title\"></p>\n",
        ),
    ],
    check,
    ..Rule::STATIC
};

const STORE: (&str, &str) = (
    "webui/store.js",
    "import { createStore } from \"/js/AlpineStore.js\";\n\nexport const store = createStore(\"notes\", { title: \"Notes\" });\n",
);

/// Words that A0 puts at the end of some of its stores' names.
const SUFFIXES: [&str; 2] = [PROTOTYPE, "Store"];
const PROTOTYPE: &str = "Prototype";

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    if site.defines(|it| it.stores.contains_key(ANY)) {
        return Ok(());
    }
    for file in &site.files {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for access in file.outline.accesses.iter().filter(|it| it.root == Root::Stores) {
            by_name.entry(access.steps[0].name.as_str()).or_default().push(access);
        }
        for (name, uses) in by_name {
            let store = Store { repo, site: &site, file, name, uses };
            if let Some(finding) = store.judge() {
                file.report(repo, &store.uses[0].steps[0].span, finding);
            }
        }
    }
    Ok(())
}

/// One store, as one file uses it.
struct Store<'a> {
    repo: &'a Repo,
    site: &'a Site,
    file: &'a File,
    name: &'a str,
    uses: Vec<&'a Access>,
}

impl Store<'_> {
    fn judge(&self) -> Option<Finding> {
        let support = Support::of(self.repo.a0(), "webui-store", self.name);
        let files = self.site.files.iter();
        let makers: Vec<_> =
            files.filter(|it| it.outline.defines.stores.contains_key(self.name)).collect();
        if support.on_target
            || self.name == ANY
            || self.is(Use::Assigned)
            || makers
                .iter()
                .any(|it| it.inner == self.file.inner || self.site.comes_with(self.file, it))
            || self.site.may_hide(self.repo, self.name)
        {
            return None;
        }
        match makers.iter().max_by_key(|it| it.is_loaded) {
            Some(maker) => self.not_imported(maker),
            None => self.unknown(support),
        }
    }

    fn is(&self, usage: Use) -> bool {
        self.uses.iter().any(|it| it.steps[0].usage == usage)
    }

    /// Whether the file goes on without the store.
    fn is_guarded(&self) -> bool {
        !self.is(Use::Bound) && self.uses.iter().any(|it| it.steps[0].usage.is_guard())
    }

    fn not_imported(&self, maker: &File) -> Option<Finding> {
        let Self { repo, site, file, name, .. } = *self;
        // Whatever shows such a file may bring the store.
        if !file.is_loaded
            || site.python(repo).contains(maker.name())
            || site.may_hide(repo, maker.name())
        {
            return None;
        }
        let url = format!("/plugins/{}/{}", site.name, maker.inner);
        let help = format!("import `{url}` in this file");
        if !maker.is_loaded {
            let message =
                format!("no page imports `{}`, so the store `{name}` never exists", maker.inner);
            return Some(Finding::new(message).help(help));
        }
        let message =
            format!("the store `{name}` is missing here until the user has opened another page");
        let finding = Finding::new(message).help(help);
        let is_used_at_once = self.uses.iter().any(|it| {
            it.steps[0].usage == Use::Opened
                && !matches!(it.directive.as_str(), "" | "on" | "destroy")
        });
        let is_blank = self.is(Use::Bound) && (!file.is_extension() || site.leads_to(file, maker));
        match () {
            _ if is_blank || is_used_at_once && !self.is_guarded() && !self.is(Use::Bound) => {
                Some(finding)
            }
            _ if self.is(Use::Opened) => {
                Some(finding.lower("the page may be meant to wait for it"))
            }
            _ => None,
        }
    }

    fn unknown(&self, support: Support) -> Option<Finding> {
        let (Self { repo, site, file, name, .. }, a0) = (self, self.repo.a0());
        let message = format!("neither the plugin nor {} has a store `{name}`", facts::target(a0));
        let finding = Finding::new(message + ", so what depends on it throws or stays empty");
        let is_like = |known: &&String| is_typo(stem(name), stem(known));
        let own = || site.files.iter().flat_map(|it| it.outline.defines.stores.keys());
        if let Some(near) = own().find(is_like) {
            return Some(finding.help(format!("did you mean `{near}`?")));
        }
        let help = match file.is_settings_page() {
            true => "bind each field to `config.<key>`",
            false => "correct the name, or create the store with `createStore`",
        };
        let (known, finding) = (facts::names(a0, "webui-store", ""), finding.help(help));
        if !self.is(Use::Opened) && !self.is(Use::Bound) {
            return None;
        }
        // A store of its own that no page asks for is most likely the one that is meant.
        let unused = own().find(|own| !site.files.iter().any(|it| asks_for(it, own)));
        let has_dependencies = repo
            .setting::<Vec<String>>("depends_on")
            .ok()
            .flatten()
            .is_some_and(|it| !it.is_empty());
        let is_optional = self.is_guarded() || self.is(Use::Bound) && file.is_extension();
        Some(match (known.iter().find(is_like).filter(|_| support.releases.is_empty()), unused) {
            _ if !support.releases.is_empty() && self.is_guarded() => return None,
            _ if has_dependencies => finding.lower("a plugin in `depends_on` may create it"),
            (_, Some(own)) if support.releases.is_empty() && !self.is_guarded() => {
                let finding = finding.help(format!("the plugin's store is called `{own}`"));
                let (own, name) = (stem(own).to_lowercase(), stem(name).to_lowercase());
                let is_akin = own.contains(&name) || name.contains(&own);
                if is_akin { finding } else { a0.lower_if_maybe_new(finding, 0) }
            }
            _ if is_optional => {
                finding.lower("the page tests for it, and another plugin may create it")
            }
            // A0 only makes copies of a prototype.
            (Some(near), _) if near.ends_with(PROTOTYPE) => finding,
            (Some(near), _) => finding.help(format!("did you mean `{near}`?")),
            (None, _) => support.explain(a0, finding, name, &known),
        })
    }
}

fn stem(name: &str) -> &str {
    SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

fn asks_for(file: &File, store: &str) -> bool {
    file.document.text.contains(&format!("$store.{store}"))
}
