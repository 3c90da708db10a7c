//! `config/unknown-key`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};
use python::ast::Expr;
use python::{FxHashSet, Module, span};
use syntax::mentions;
use syntax::yaml::Node;

use crate::plugin::settings::{self, DEFAULTS};
use crate::plugin::{Body, Definition, Lookup, Plugin, web_files};
use crate::rules::{MANIFEST, SETTINGS_READER};

pub const RULE: Rule = Rule {
    id: "config/unknown-key",
    summary: "The code reads a setting that `default_config.yaml` lacks",
    explanation: "\
Until the user saves the settings, the plugin gets exactly what `default_config.yaml` holds. \
`config[\"key\"]` then raises `KeyError` for any other key, and `config.get(\"key\")` never sees a \
value. Correct the name, or add the key to the defaults.

`get` is a warning, unless the key is an evident typo. It is fine if a page or the code sets the key.",
    bad: &[MANIFEST, SETTINGS_READER, (DEFAULTS, "greeting_text: Hello\n")],
    good: &[MANIFEST, SETTINGS_READER, (DEFAULTS, "greeting: Hello\n")],
    check,
    ..Rule::STATIC
};

/// A look-up of a key that the defaults lack.
struct Miss<'p> {
    within: Definition<'p>,
    lookup: Lookup<'p>,
    /// The keys that the defaults do have at that depth.
    known: Vec<&'p str>,
    is_nested: bool,
    raises: bool,
    /// Whether the function has looked at the settings before, and may have returned.
    is_after_test: bool,
}

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let Some(defaults) = settings::defaults(repo)? else { return Ok(()) };
    let (mut misses, mut is_changed) = (Vec::new(), writes_settings(&plugin));
    for (within, body) in plugin.possible_readers() {
        misses.extend(misses_in(&plugin, &defaults.root, within, &body));
        is_changed |= adds_keys(&plugin, within, &body);
    }
    let pages = web_files(repo)?;
    let mut reported = FxHashSet::default();
    for miss in misses {
        let Lookup { key, literal, .. } = miss.lookup;
        let is_on_page = pages.iter().any(|(_, text)| mentions(text, key));
        if is_set_by_code(&plugin, key)
            || is_on_page && !miss.raises
            || !reported.insert((key, miss.raises))
        {
            continue;
        }
        let near = nearest(key, miss.known.iter().copied());
        // An optional `hosts` may well stand beside `host`.
        let is_plural = |near: &str| !miss.raises && key.strip_suffix('s') == Some(near);
        let typo = near.filter(|near| is_typo(key, near) && !is_plural(near));
        let typo = typo.filter(|near| !is_on_page && !is_also_named(near, &miss));
        let effect = if miss.raises { "this raises `KeyError`" } else { "this never gets a value" };
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("add `{key}` to `{DEFAULTS}`"),
        };
        let (path, place) = (&miss.within.file.path, span(literal));
        let mut finding = Finding::new(format!("`{DEFAULTS}` has no `{key}`, so {effect}"))
            .span(path, place.clone())
            .help(help);
        if let Some(typo) = typo.filter(|_| place.len() == key.len() + 2) {
            finding = finding.edit(path, place.start + 1..place.end - 1, typo);
        }
        repo.report(match () {
            _ if typo.is_some() => finding,
            _ if is_changed => finding.lower("the plugin adds to its settings in code"),
            _ if !miss.raises => finding.lower("a user may write it into `config.json` by hand"),
            _ if miss.is_nested => finding.lower("the user may have to add it first"),
            _ if is_on_page && miss.is_after_test => {
                finding.lower("it may run only once it is set")
            }
            _ => finding,
        });
    }
    Ok(())
}

fn misses_in<'p>(
    plugin: &'p Plugin,
    defaults: &'p Node,
    within: Definition<'p>,
    body: &Body<'p>,
) -> Vec<Miss<'p>> {
    let lookups = body.expressions.iter().filter_map(|&(expr, in_try)| {
        let lookup = Lookup::of(expr)?;
        Some((lookup, plugin.settings_path(within, lookup.owner)?, in_try))
    });
    let lookups: Vec<_> = lookups.collect();
    let misses = lookups.iter().enumerate().filter_map(|(at, (lookup, path, in_try))| {
        let entries = path.iter().try_fold(defaults, |node, key| node.get(key))?.entries()?;
        let known: Vec<_> = entries.iter().filter_map(|(key, _)| key.as_str()).collect();
        let is_tested = tests(body, lookup.key)
            || lookups.iter().any(|(it, ..)| it.key == lookup.key && !it.is_strict);
        (!known.is_empty() && !known.contains(&lookup.key)).then(|| Miss {
            within,
            lookup: *lookup,
            known,
            is_nested: !path.is_empty(),
            raises: lookup.is_strict && !in_try && !is_tested,
            is_after_test: at > 0,
        })
    });
    misses.collect()
}

/// Whether it asks `"key" in …`.
fn tests(body: &Body, key: &str) -> bool {
    let mut tests = body.expressions.iter().filter_map(|(expr, _)| expr.as_compare_expr());
    tests.any(|test| is_text(&test.left, key))
}

/// Whether the same function also has the right key, as it would to accept an old spelling.
fn is_also_named(key: &str, miss: &Miss) -> bool {
    let body = miss.within.function().map(Body::of).unwrap_or_default();
    body.expressions.iter().any(|(expr, _)| is_text(expr, key))
}

/// Whether a hook may add keys, or the installation may save some.
fn writes_settings(plugin: &Plugin) -> bool {
    plugin.file("hooks.py").and_then(|file| file.module()).is_some_and(|hooks| {
        let names = hooks.scopes[Module::TOP].bindings.keys().copied();
        let mut names = names.chain(hooks.calls.iter().map(|call| call.name));
        names.any(|name| name == "save_plugin_config")
            || hooks.definitions(Module::TOP, "get_plugin_config").next().is_some()
            || hooks.strings.iter().any(|(text, _)| text.ends_with("config.json"))
    })
}

/// Whether it adds keys to the settings that are not written out.
fn adds_keys<'p>(plugin: &'p Plugin, within: Definition<'p>, body: &Body<'p>) -> bool {
    body.expressions.iter().any(|(expr, _)| {
        let owner = match expr {
            Expr::Subscript(item) if item.ctx.is_store() && !item.slice.is_literal_expr() => {
                &item.value
            }
            Expr::Attribute(method) if matches!(method.attr.as_str(), "update" | "setdefault") => {
                &method.value
            }
            _ => return false,
        };
        plugin.settings_path(within, owner).is_some()
    })
}

fn is_set_by_code(plugin: &Plugin, key: &str) -> bool {
    plugin.code().any(|(_, module)| {
        let mut items = module.stores.iter().filter_map(|it| it.target.as_subscript_expr());
        let mut defaults = module.calls.iter().filter(|call| call.name == "setdefault");
        items.any(|item| is_text(&item.slice, key))
            || defaults.any(|call| call.argument("key", 0).is_some_and(|it| is_text(it, key)))
    })
}

fn is_text(expr: &Expr, text: &str) -> bool {
    expr.as_string_literal_expr().is_some_and(|it| it.value.to_str() == text)
}
