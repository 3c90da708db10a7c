//! `webui/unknown-name`

use std::collections::BTreeSet;

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};

use crate::ANY;
use crate::code::WINDOW;
use crate::facts::{self, Support};
use crate::outline::{Access, Root, Usage, Use};
use crate::site::{File, Site};

pub const RULE: Rule = Rule {
    id: "webui/unknown-name",
    summary: "An Alpine expression or a script uses a name that nothing defines",
    explanation: "\
The expression throws a `ReferenceError`, so the field stays empty or the button does nothing.

A0 gives a plugin's `webui/config.html` two names: `config` for the plugin's settings, and \
`context` for the dialog. Any other name must come from an `x-data` or `x-for` on the page, or be \
a global. What a `<script type=\"module\">` declares is not global; put it into a store.

The rule reads the Alpine expressions of `config.html`, `main.html` and the pages that the plugin \
opens with `openModal`. In a script, it reports a name that lacks its `import`, and an evident \
typo. Names that start with a capital or with `$` are not checked.",
    bad: &[("webui/config.html", "<input x-data x-model=\"settings.heading\">\n")],
    good: &[("webui/config.html", "<input x-data x-model=\"config.heading\">\n")],
    check,
    ..Rule::STATIC
};

/// A browser's globals that start with a small letter, but for the `on…` and `webkit…` ones.
const BROWSER: &str = "\
    addEventListener alert arguments atob blur btoa caches cancelAnimationFrame \
    cancelIdleCallback captureEvents chrome clearInterval clearTimeout clientInformation close \
    closed confirm console constructor cookieStore createImageBitmap credentialless \
    crossOriginIsolated crypto customElements decodeURI decodeURIComponent devicePixelRatio \
    dispatchEvent document documentPictureInPicture encodeURI encodeURIComponent escape eval \
    event external fetch fetchLater find focus frameElement frames getComputedStyle \
    getScreenDetails getSelection history importScripts indexedDB innerHeight innerWidth isFinite \
    isNaN isSecureContext launchQueue length localStorage location locationbar matchMedia menubar \
    moveBy moveTo name navigation navigator open opener origin originAgentCluster outerHeight \
    outerWidth pageXOffset pageYOffset parseFloat parseInt performance personalbar postMessage \
    print prompt queryLocalFonts queueMicrotask releaseEvents removeEventListener reportError \
    requestAnimationFrame requestIdleCallback resizeBy resizeTo scheduler screen screenLeft \
    screenTop screenX screenY scroll scrollbars scrollBy scrollTo scrollX scrollY sessionStorage \
    setInterval setTimeout showDirectoryPicker showOpenFilePicker showSaveFilePicker \
    speechSynthesis status statusbar stop structuredClone styleMedia toolbar trustedTypes \
    undefined unescape viewport visualViewport";

/// Bundled libraries look for these.
const NODE: [&str; 6] = ["define", "exports", "global", "module", "process", "require"];

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    for file in &site.files {
        let (judge, mut seen) = (Judge { repo, site: &site, file }, BTreeSet::new());
        for access in file.outline.accesses.iter().filter(|it| it.root == Root::Scope) {
            let (step, is_in_script) = (&access.steps[0], access.directive.is_empty());
            if !seen.insert((&step.name, is_in_script)) || judge.is_global(&step.name) {
                continue;
            }
            let finding =
                if is_in_script { judge.in_script(access) } else { judge.in_page(access) };
            if let Some(finding) = finding.filter(|_| !site.may_hide(repo, &step.name)) {
                file.report(repo, &step.span, judge.lower_if_libraries_load(finding));
            }
        }
    }
    Ok(())
}

struct Judge<'a> {
    repo: &'a Repo,
    site: &'a Site,
    file: &'a File,
}

impl Judge<'_> {
    fn is_global(&self, name: &str) -> bool {
        let a0 = self.repo.a0();
        let is_probed = |access: &Access| match &access.steps[..] {
            [first, ..] if first.name == name => first.usage == Use::Probed,
            [first, second, ..] => WINDOW.contains(&first.name.as_str()) && second.name == name,
            _ => false,
        };
        !name.starts_with(|c: char| c.is_ascii_lowercase())
            || name.starts_with("webkit")
            || name.starts_with("on") && !name.contains(char::is_uppercase)
            || WINDOW.contains(&name)
            || BROWSER.split_whitespace().any(|it| it == name)
            || self.site.defines(|it| {
                it.globals.contains(name)
                    || it.globals.contains(ANY)
                        && (it.assigned.contains(name) || it.keys.contains(name))
            })
            || Support::of(a0, "webui-global", name).on_target
            || self.file.outline.accesses.iter().any(is_probed)
    }

    /// Whether A0's page loads a library of this name, such as `katex`.
    fn is_library(&self, name: &str) -> bool {
        let files = facts::names(self.repo.a0(), "asset", &format!("/vendor/{name}"));
        files.iter().any(|it| {
            it.starts_with(['/', '-', '.']) && it.ends_with(".js") && !it.contains(".esm.")
        })
    }

    fn in_page(&self, access: &Access) -> Option<Finding> {
        let (&Self { repo, site, file }, name) = (self, &access.steps[0].name);
        let (a0, defines) = (repo.a0(), &file.outline.defines);
        let is_computed = defines.data.contains(ANY);
        let mut known: Vec<_> = defines.data.iter().chain(&defines.variables).cloned().collect();
        if file.is_settings_page() {
            known.extend(
                Some(facts::names(a0, "webui-settings-name", "")).filter(|it| !it.is_empty())?,
            );
        }
        // Methods may add to their component with `this.name = …`.
        if known.contains(name)
            // Alpine gives it to the `:key` of any loop.
            || name == "index" && access.directive == "bind"
            || !site.is_dialog(file)
            || !file.outline.is_complete()
            || !defines.data.is_empty() && defines.assigned.contains(name)
            || is_computed
                && site.defines(|it| it.keys.contains(name) || it.assigned.contains(name))
            || is_computed && self.has_foreign_data()
            || self.is_library(name)
        {
            return None;
        }
        let finding = Finding::new(format!("this page has no `{name}`, so the expression throws"));
        if site.defines(|it| it.declared.contains(name)) {
            return Some(finding.help(format!(
                "a module keeps `{name}` to itself; put it into a store, or set `window.{name}`"
            )));
        }
        let finding = finding.help(match file.is_settings_page() {
            true => "the plugin's settings are `config.<key>`; declare any other name in `x-data`",
            false => "declare it in `x-data`, or take it from a store",
        });
        let finding = Support::of(a0, "webui-global", name).explain(a0, finding, name, &known);
        let is_unsure = is_computed && access.directive != "data";
        Some(if is_unsure { finding.lower("an `x-data` on the page is computed") } else { finding })
    }

    /// Whether an `x-data` takes its names from A0 or from another plugin.
    fn has_foreign_data(&self) -> bool {
        let mut data = self.file.outline.accesses.iter().filter(|it| it.directive == "data");
        data.any(|access| {
            let name = &access.steps[0].name;
            access.root == Root::Stores && !self.site.defines(|it| it.stores.contains_key(name))
                || access.root == Root::Scope && name == "xAttrs"
        })
    }

    fn in_script(&self, access: &Access) -> Option<Finding> {
        let (&Self { repo, site, file }, name) = (self, access.steps[0].name.as_str());
        let own = site.files.iter().find(|it| it.outline.defines.exports.contains_key(name));
        let of_a0 = || {
            let exports = facts::names(repo.a0(), "webui-export", "/js/");
            exports
                .iter()
                .find_map(|it| Some(format!("/js/{}", it.strip_suffix(name)?.strip_suffix('#')?)))
        };
        let declared = file.outline.defines.declared.iter().map(String::as_str);
        let help = match own.map(|it| format!("/plugins/{}/{}", site.name, it.inner)).or_else(of_a0)
        {
            Some(url) => format!("import it from `{url}`"),
            None => format!(
                "did you mean `{}`?",
                nearest(name, declared).filter(|it| is_typo(name, it) && !NODE.contains(&name))?
            ),
        };
        let finding =
            Finding::new(format!("`{name}` is neither declared nor imported, so this throws"));
        let finding =
            if access.is_caught { finding.lower("the code catches the error") } else { finding };
        (!self.is_library(name)).then(|| finding.help(help))
    }

    fn lower_if_libraries_load(&self, finding: Finding) -> Finding {
        let is_foreign = |url: &str| url.contains("//") || url.contains("vendor/");
        let loads = |file: &File| {
            file.outline
                .refers
                .all
                .iter()
                .any(|it| it.usage == Usage::ClassicScript && is_foreign(&it.url))
                || ["createElement('script')", "createElement(\"script\")"]
                    .iter()
                    .any(|it| file.document.text.contains(it))
        };
        match self.site.files.iter().any(loads) {
            true => finding.lower("a library that the plugin loads may define it"),
            false => finding,
        }
    }
}
