//! `config/unused-key`

use std::ops::Range;

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::ast::Expr;
use syntax::yaml::Node;
use syntax::{mentions, paths};

use crate::plugin::settings::{self, DEFAULTS};
use crate::plugin::{Body, Definition, Lookup, Plugin};
use crate::rules::{MANIFEST, SETTINGS_READER};

const PAGE: &str = "webui/config.html";

pub const RULE: Rule = Rule {
    id: "config/unused-key",
    summary: "No code reads a setting",
    explanation: "\
The user changes the setting, and nothing happens. That is worst for a switch that seems to turn a \
protection on. Read the setting, or remove it from the page and from `default_config.yaml`.

A setting counts as read if its name stands anywhere in the plugin's Python, scripts, other pages, \
prompts or skills. Nothing is reported if the code goes through all settings, or builds their names.",
    levels: Levels::all(Level::Warn),
    bad: &[MANIFEST, SETTINGS_READER, (DEFAULTS, "greeting: Hello\nshout: false\n")],
    good: &[MANIFEST, SETTINGS_READER, (DEFAULTS, "greeting: Hello\n")],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let Some(defaults) = settings::defaults(repo)? else { return Ok(()) };
    let path = repo.plugin_path(PAGE)?;
    let page = if repo.exists(&path) { repo.text_lossy(&path)? } else { String::new() };
    let (plugin, mut without_field) = (Plugin::load(repo)?, Vec::new());
    for key in unread(repo, &plugin, &defaults.root, &page)? {
        let Some(place) = field(&page, key.name) else {
            without_field.push(key);
            continue;
        };
        let message = format!("no code seems to read `{}`, so this field does nothing", key.name);
        repo.report(Finding::new(message).span(&path, place).help("read it, or remove the field"));
    }
    if let Some(first) = without_field.first() {
        let names: Vec<_> = without_field.iter().map(|key| key.name).collect();
        let message = format!("no code seems to read `{}`", names.join("`, `"));
        repo.report(defaults.finding(first.node, message).help("use each setting, or remove it"));
    }
    Ok(())
}

struct Key<'a> {
    name: &'a str,
    node: &'a Node,
    /// The key of the mapping that holds it, unless it is at the top.
    group: Option<&'a str>,
}

fn unread<'a>(
    repo: &Repo,
    plugin: &Plugin,
    defaults: &'a Node,
    page: &str,
) -> Outcome<Vec<Key<'a>>> {
    let keys_of = |mapping: &'a Node, group| {
        let entries = mapping.entries().unwrap_or_default().iter();
        entries.filter_map(move |(node, _)| Some(Key { name: node.as_str()?, node, group }))
    };
    // A mapping may be a table of data. If the page has a field for a key, it is a setting.
    let groups = defaults.entries().unwrap_or_default().iter();
    let nested = groups.flat_map(|(key, value)| keys_of(value, key.as_str()));
    let nested = nested.filter(|key| field(page, key.name).is_some());
    let mut keys: Vec<_> = keys_of(defaults, None).chain(nested).collect();
    for script in page.split("<script").skip(1).filter_map(|it| it.split("</script").next()) {
        keys.retain(|key| !mentions(script, key.name));
    }
    for (_, entry) in repo.shipped()?.filter(|(inner, _)| may_read_settings(inner)) {
        if !keys.is_empty() {
            let text = repo.text_lossy(&entry.path)?;
            keys.retain(|key| !mentions(&text, key.name));
        }
    }
    keys.retain(|key| !is_built(plugin, key.name));
    if keys.is_empty() {
        return Ok(keys);
    }
    for (within, body) in plugin.possible_readers() {
        // A misspelt key is `config/unknown-key`'s finding.
        for lookup in body.expressions.iter().filter_map(|(expr, _)| Lookup::of(expr)) {
            keys.retain(|key| !is_typo(lookup.key, key.name));
        }
        for whole in used_whole(plugin, within, &body) {
            keys.retain(|key| whole.first().is_some_and(|group| key.group != Some(group)));
        }
    }
    Ok(keys)
}

/// Where the page binds a field to the key, as in `x-model="config.key"`.
fn field(page: &str, key: &str) -> Option<Range<usize>> {
    let mut places = page.match_indices(key).map(|(at, _)| at..at + key.len());
    places.find(|it| page[..it.start].ends_with('.') && page[it.end..].starts_with(['"', '\'']))
}

fn may_read_settings(inner: &str) -> bool {
    match paths::extension(inner).as_str() {
        "py" | "js" | "mjs" | "cjs" | "ts" | "sh" | "html" | "htm" => inner != PAGE,
        "md" => inner.contains("prompts/") || inner.contains("skills/"),
        _ => false,
    }
}

/// Whether the code may put the key together, as in `f"{service}_token"`.
fn is_built(plugin: &Plugin, key: &str) -> bool {
    let strings = || plugin.code().flat_map(|(_, module)| &module.strings).map(|(text, _)| *text);
    let has = |part: &str| strings().any(|text| text == part);
    key.match_indices('_').any(|(at, _)| {
        has(&key[..=at]) || has(&key[at..]) || has("_") && has(&key[..at]) && has(&key[at + 1..])
    })
}

/// The parts of the settings that a function goes through, unpacks or writes out.
fn used_whole<'p>(
    plugin: &'p Plugin,
    within: Definition<'p>,
    body: &Body<'p>,
) -> Vec<Vec<&'p str>> {
    let owners = body.expressions.iter().flat_map(|(expr, _)| match expr {
        Expr::Attribute(it) if matches!(it.attr.as_str(), "items" | "values" | "keys") => {
            vec![&*it.value]
        }
        Expr::Call(call)
            if within.module.original_name(&call.func, within.scope).starts_with("dump") =>
        {
            call.arguments.args.iter().collect()
        }
        Expr::Call(call) => call
            .arguments
            .keywords
            .iter()
            .filter(|it| it.arg.is_none())
            .map(|it| &it.value)
            .collect(),
        _ => Vec::new(),
    });
    owners.filter_map(|owner| plugin.settings_path(within, owner)).collect()
}
