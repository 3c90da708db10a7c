//! `python/bypassed-method`

use std::ops::Range;

use a0kit_sdk::{A0, Fact, Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::Expr;
use python::{Module, ScopeKind, span};

use crate::plugin::{File, Plugin};
use crate::releases::{self, Support};
use crate::typed::last_parts;

pub const RULE: Rule = Rule {
    id: "python/bypassed-method",
    summary: "The plugin hooks into a method that A0's main loop no longer calls",
    explanation: "\
Some methods keep their name when the agent's main loop stops using them. Since A0 2.0 it calls \
`call_chat_model_turn` and `unified_turn`, not `call_chat_model` and `unified_call`. An extension \
around the old method, a patch of it, or a wrapper of the chat model that has only the old method \
therefore sees no chat message.

Handle the new method too. Until then the plugin's range of releases ends where the loop changed. \
It is a warning because some of A0's own plugins still call the old methods.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "extensions/python/_functions/agent/Agent/call_chat_model/start/_50_count.py",
        EXTENSION,
    )],
    good: &[
        ("extensions/python/_functions/agent/Agent/call_chat_model/start/_50_count.py", EXTENSION),
        (
            "extensions/python/_functions/agent/Agent/call_chat_model_turn/start/_50_count.py",
            EXTENSION,
        ),
    ],
    check,
    ..Rule::STATIC
};

const EXTENSION: &str = "from helpers.extension import Extension\n\nclass Count(Extension):\n    async def execute(self, **kwargs): ...\n";

/// A method takes the place of another only if their names start alike.
const SHARED_START: usize = 6;

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let calls = a0.search("loop-call", "");
    for old in &calls {
        let Some(new) = successor(a0, old, &calls) else { continue };
        let Some((file, place)) = interception(&plugin, &old.name) else { continue };
        let (name, new_name) = (last_parts(&old.name, 1), last_parts(&new.name, 1));
        if mentions(&plugin, new_name) {
            continue;
        }
        let reason = || format!("hooks into `{name}`, which the main loop no longer calls");
        Support::of([old]).bound(a0, reason, &file.path, place.as_ref().map_or(0, |it| it.start));
        if !old.on_target && new.on_target {
            let target = releases::target(a0);
            let message = format!(
                "the main loop of {target} calls `{new_name}`, not `{name}`, so chat messages pass this by"
            );
            let finding = Finding::new(message).help(format!("do the same for `{new_name}`"));
            repo.report(match place {
                Some(place) => finding.span(&file.path, place),
                None => finding.at(&file.path, 1, 1),
            });
        }
    }
    Ok(())
}

/// The method of the same class that the loop calls in the later releases that still have `old`.
fn successor<'f>(a0: A0, old: &Fact, calls: &'f [Fact]) -> Option<&'f Fact> {
    let owner = old.name.len() - last_parts(&old.name, 1).len();
    let shared =
        |new: &Fact| old.name.bytes().zip(new.name.bytes()).take_while(|(a, b)| a == b).count();
    let is_later = |new: &&Fact| {
        (new.releases & old.releases).is_empty()
            && (new.releases > old.releases || new.on_target && !old.on_target)
    };
    let new = calls
        .iter()
        .filter(is_later)
        .filter(|new| shared(new) >= owner + SHARED_START)
        .max_by_key(|it| shared(it))?;
    let both = Support::of(&a0.lookup("symbol", &old.name)) & Support::of([new]);
    (both != Support::NONE && !old.releases.is_empty()).then_some(new)
}

/// Where the plugin puts itself in the way of a method. An extension's file has no one place.
fn interception<'p>(plugin: &'p Plugin, method: &str) -> Option<(&'p File, Option<Range<usize>>)> {
    let around = format!("_functions/{}/", method.replace('.', "/"));
    if let Some(extension) = plugin.extensions().find(|it| it.point.starts_with(&around)) {
        return Some((extension.file, None));
    }
    // A0 still calls the old method of the utility model.
    let is_for_chat = !method.starts_with("models.")
        || plugin.extensions().any(|it| it.point.contains("chat_model"))
        || plugin.code().any(|(_, module)| patch(module, "get_chat_model").is_some());
    let (class, name) = last_parts(method, 2).split_once('.')?;
    plugin.code().find_map(|(file, module)| {
        let names_class = module.reads.contains(&class)
            || module.attributes.iter().any(|(it, _)| it.attr.as_str() == class);
        let wrapper = || wrapper(module, name).filter(|_| method.starts_with("models."));
        let place = patch(module, name)
            .or_else(wrapper)
            .filter(|_| is_for_chat || names_class && patch(module, name).is_some())?;
        Some((file, Some(place)))
    })
}

fn patch(module: &Module, name: &str) -> Option<Range<usize>> {
    let mut targets = module.stores.iter().filter_map(|store| store.target.as_attribute_expr());
    let mut set = module
        .calls
        .iter()
        .filter(|it| it.name == "setattr")
        .filter_map(|it| it.argument("name", 1));
    let is_name = |it: &&Expr| it.as_string_literal_expr().is_some_and(|it| it.value == *name);
    targets.find(|it| it.attr.as_str() == name).map(span).or_else(|| set.find(is_name).map(span))
}

/// A method of that name in a class of the plugin.
fn wrapper(module: &Module, name: &str) -> Option<Range<usize>> {
    module.scopes.iter().find_map(|scope| match (scope.kind, module.scopes[scope.parent?].kind) {
        (ScopeKind::Function(function), ScopeKind::Class(_)) if function.name.as_str() == name => {
            Some(span(&function.name))
        }
        _ => None,
    })
}

fn mentions(plugin: &Plugin, name: &str) -> bool {
    plugin.extensions().any(|it| it.point.split('/').any(|part| part == name))
        || plugin.code().any(|(_, module)| {
            patch(module, name).or_else(|| wrapper(module, name)).is_some()
                || module.strings.iter().any(|it| it.0 == name)
        })
}
