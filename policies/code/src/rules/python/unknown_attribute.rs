//! `python/unknown-attribute`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::{Expr, ExprAttribute};
use python::{Module, Site, join, span};

use crate::plugin::{File, Plugin, Target};
use crate::releases;

pub const RULE: Rule = Rule {
    id: "python/unknown-attribute",
    summary: "An attribute of an A0 module or class does not exist",
    explanation: "\
The line raises `AttributeError` when it runs, often long after the plugin has loaded. Correct the \
name, or say which releases of A0 the plugin needs.

Names are followed through imports, aliases, scopes and base classes. Attributes of instances and \
other values are not known, and so not checked. Nor is one that the plugin sets itself, tests with \
`hasattr`, or reads under `except AttributeError`.",
    levels: Levels::all(Level::Warn),
    bad: &[("tools/show.py", "from helpers import settings\n\nsettings.get_setings()\n")],
    good: &[("tools/show.py", "from helpers import settings\n\nsettings.get_settings()\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    for (file, module) in plugin.code() {
        let mut seen = python::FxHashSet::default();
        for &(attribute, site) in &module.attributes {
            let Some((name, is_optional)) = name_in_a0(file, module, attribute, site) else {
                continue;
            };
            if module.handler(site, &["AttributeError"]).is_some() || !seen.insert(name.clone()) {
                continue;
            }
            let support = plugin.names.support(a0, &name);
            if support.is_everywhere(a0)
                || name.split('.').skip(1).any(|it| is_handled(&plugin, it))
            {
                continue;
            }
            if !is_optional && site.guard.is_none() && !site.conditional {
                support.bound(a0, || format!("uses `{name}`"), &file.path, span(attribute).start);
            }
            let Some((owner, part)) = plugin.names.first_missing(a0, &name) else { continue };
            let help = match (support.in_words(a0), plugin.names.suggest(a0, owner, part)) {
                (Some(others), _) => {
                    format!("it is in A0 {others}: require that, or test with `hasattr`")
                }
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => {
                    "look up its name in A0's source; no known release has this one".into()
                }
            };
            let target = releases::target(a0);
            let message = format!("`{owner}` has no `{part}` in {target}, so this line raises");
            repo.report(Finding::new(message).span(&file.path, span(attribute)).help(help));
        }
    }
    Ok(())
}

/// The dotted name of a chain that starts at a working import of A0, and whether the plugin
/// can do without that import.
fn name_in_a0(
    file: &File,
    module: &Module,
    chain: &ExprAttribute,
    site: Site,
) -> Option<(String, bool)> {
    let mut root = &*chain.value;
    while let Expr::Attribute(inner) = root {
        root = &inner.value;
    }
    let at = module.imported(&root.as_name_expr()?.id, site.scope)?;
    let (import, resolved) = (&module.imports[at], &file.resolved[at]);
    if resolved.target != Target::A0 || !resolved.support.on_target || site.typing_only {
        return None;
    }
    let name = join(&module.qualify(&chain.value, site.scope)?, &chain.attr);
    Some((name, module.catches_failure_of(import) || import.site.conditional))
}

/// Whether the plugin sets an attribute of this name on something imported, or asks for it by name.
fn is_handled(plugin: &Plugin, attribute: &str) -> bool {
    plugin.parsed().any(|(_, module)| {
        let sets = module.stores.iter().any(|store| {
            matches!(store.target, Expr::Attribute(it) if it.attr.as_str() == attribute)
                && module.qualify(store.target, store.scope).is_some()
        });
        let mut asking =
            module.calls.iter().filter(|it| matches!(it.name, "hasattr" | "getattr" | "setattr"));
        sets || asking.any(|call| {
            call.argument("name", 1)
                .is_some_and(|name| module.text(name, call.site.scope) == attribute)
        })
    })
}
