//! `webui/unknown-setting`

use std::collections::BTreeSet;

use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use a0kit_text::{is_typo, nearest};
use syntax::mentions;
use syntax::yaml::{self, Node};

use crate::ANY;
use crate::outline::{Access, Root, Step, Use};
use crate::site::{File, Site};

pub const RULE: Rule = Rule {
    id: "webui/unknown-setting",
    summary: "The settings page uses a key of `config` that the defaults lack",
    explanation: "\
On `webui/config.html`, `config` holds the saved settings, or else `default_config.yaml`. A field \
for a misspelt key shows no value, and what the user enters there has no effect. A field for \
`config.group.key` throws when the defaults lack `group`. Correct the key, or add it to the defaults.

A key that the defaults lack is fine if the plugin's code reads it, as for an optional token. If no \
code names it and it is no evident typo, the finding is a warning.",
    bad: &[DEFAULTS, ("webui/config.html", "<input x-data x-model=\"config.maxNotes\">\n")],
    good: &[DEFAULTS, ("webui/config.html", "<input x-data x-model=\"config.max_notes\">\n")],
    check,
    ..Rule::STATIC
};

const DEFAULTS: (&str, &str) = ("default_config.yaml", "max_notes: 20\n");

fn check(repo: &Repo) -> Outcome {
    let site = Site::load(repo)?;
    let Some(file) = site.files.iter().find(|it| it.is_settings_page()) else { return Ok(()) };
    let path = repo.plugin_path(DEFAULTS.0)?;
    let defaults = match yaml::load(repo, &path) {
        Ok(defaults) => Some(defaults),
        Err(_) if repo.exists(&path) => return skip("the defaults do not load"),
        Err(_) => None,
    };
    let top = defaults.as_ref().and_then(|it| it.root.entries()).unwrap_or_default();
    let paths = file.outline.accesses.iter().filter_map(|access| keys(file, access)).collect();
    let (page, mut reported) = (Page { repo, site: &site, file, paths }, BTreeSet::new());
    for steps in &page.paths {
        if let Some((path, siblings)) = first_missing(top, steps)
            && reported.insert(dotted(path))
            && let (Some(finding), Some(key)) = (page.judge(path, siblings), path.last())
        {
            file.report(repo, &key.span, finding);
        }
    }
    Ok(())
}

/// The steps of an access to the settings. The first one is the settings themselves.
fn keys<'a>(file: &File, access: &'a Access) -> Option<&'a [Step]> {
    let (defines, first) = (&file.outline.defines, &access.steps[0].name);
    let is_a0s = !defines.data.contains(first) && !defines.variables.contains(first);
    match &access.steps[..] {
        _ if access.root != Root::Scope || access.directive.is_empty() || !is_a0s => None,
        steps if first == "config" => Some(steps),
        [_, settings, ..] if first == "context" && settings.name == "settings" => {
            access.steps.get(1..)
        }
        _ => None,
    }
}

type Entries<'a> = &'a [(Node, Node)];

/// The steps up to the first key that the defaults lack, and what they have in its place.
fn first_missing<'a>(
    mut entries: Entries<'a>,
    steps: &'a [Step],
) -> Option<(&'a [Step], Entries<'a>)> {
    for (at, step) in steps.iter().enumerate().skip(1) {
        if step.name == ANY || step.usage == Use::Called {
            return None;
        }
        match entries.iter().find(|(key, _)| key.scalar() == Some(&step.name)) {
            // An empty mapping is one that the user fills.
            Some((_, value)) => entries = value.entries().filter(|it| !it.is_empty())?,
            None => return Some((&steps[..=at], entries)),
        }
    }
    None
}

fn dotted(path: &[Step]) -> String {
    path.iter().skip(1).map(|step| step.name.as_str()).collect::<Vec<_>>().join(".")
}

struct Page<'a> {
    repo: &'a Repo,
    site: &'a Site,
    file: &'a File,
    paths: Vec<&'a [Step]>,
}

impl Page<'_> {
    /// How the page uses the value at `path`, wherever it does.
    fn uses(&self, path: &[Step]) -> Vec<Use> {
        let same = self.paths.iter().filter_map(|it| it.get(..path.len()));
        same.filter(|it| dotted(it) == dotted(path))
            .filter_map(|it| Some(it.last()?.usage))
            .collect()
    }

    fn judge(&self, path: &[Step], siblings: Entries) -> Option<Finding> {
        let (name, key, uses) = (&path.last()?.name, dotted(path), self.uses(path));
        let near = nearest(name, siblings.iter().filter_map(|(key, _)| key.as_str()));
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("add `{key}` to `{}`, or correct the key", DEFAULTS.0),
        };
        let finding =
            |result| Finding::new(format!("the defaults have no `{key}`, {result}")).help(&help);
        if uses.contains(&Use::Opened) {
            let is_made = uses.iter().any(|it| it.is_guard() || *it == Use::Assigned)
                || self.site.defines(|it| it.assigned.contains(name) || it.keys.contains(name));
            return match self.may_be_filled() {
                _ if is_made => None,
                true => Some(finding("so this throws").lower("the plugin's code may add it first")),
                false => Some(finding("so this throws")),
            };
        }
        let python = self.site.python(self.repo);
        let others = self.site.files.iter().filter(|it| !it.is_settings_page());
        let texts: Vec<_> = others.map(|it| it.document.text.as_str()).collect();
        let is_quoted =
            ['"', '\''].iter().any(|quote| python.contains(&format!("{quote}{name}{quote}")));
        if is_quoted || texts.iter().any(|text| mentions(text, name)) {
            return None;
        }
        let finding = finding("and no code reads it, so this has no effect");
        let is_on_page = |near| {
            self.paths
                .iter()
                .any(|it| it.last().is_some_and(|it| it.name == near && it.usage == Use::Edited))
        };
        let is_only_a_field = uses.iter().all(|it| *it == Use::Edited) && !mentions(python, name);
        match near.filter(|near| is_typo(name, near)) {
            Some(near)
                if !is_on_page(near)
                    || !uses.contains(&Use::Edited) && !uses.contains(&Use::Assigned) =>
            {
                Some(finding)
            }
            _ if is_only_a_field => {
                Some(finding.lower("the code may read it under a computed name"))
            }
            _ => None,
        }
    }

    /// Whether code may put keys into the settings before the page reads them.
    fn may_be_filled(&self) -> bool {
        let is_open = |access: &Access| {
            let mut steps = access.steps.iter();
            access.root == Root::Scope
                && matches!(access.steps[0].name.as_str(), "config" | "context")
                && (matches!(&access.steps[..], [only] if only.usage == Use::Passed)
                    || steps.any(|it| {
                        matches!(it.usage, Use::Assigned | Use::Passed)
                            && matches!(it.name.as_str(), ANY | "settings")
                    }))
        };
        let python = self.site.python(self.repo);
        self.file.outline.accesses.iter().any(is_open)
            || ["def get_plugin_config", "def get_default_plugin_config", "save_plugin_config("]
                .iter()
                .any(|it| python.contains(it))
            || self.site.shipped(self.repo).any(|inner| inner.contains("_plugin_config/"))
    }
}
