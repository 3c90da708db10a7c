//! `python/unknown-hook`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::{is_typo, nearest};
use python::{Module, ScopeKind, span};

use crate::plugin::{Plugin, commands};
use crate::releases::{self, Support};

pub const RULE: Rule = Rule {
    id: "python/unknown-hook",
    summary: "A function in `hooks.py` looks like a hook that A0 never calls",
    explanation: "\
A0 calls the functions of `hooks.py` by their exact names and ignores all others. Set-up or \
clean-up under another name never runs, and there is no hook for enabling or disabling. Rename the \
function, or call it from a real hook.

A function counts as a hook when it is public, nothing in the plugin uses it, and its name is close \
to a hook's or is made of words such as `on`, `post`, `enable` and `setup`. It is an error if its \
name is an evident typo, which `check --fix` corrects, or a hook's name with such a word added, as \
in `on_install`.",
    bad: &[("hooks.py", "def on_install():\n    print(\"ready\")\n")],
    good: &[("hooks.py", "def post_json(): ...\n\ndef install():\n    post_json()\n")],
    check,
    ..Rule::STATIC
};

const HOOK_AFFIXES: [&str; 6] = ["after", "before", "on", "plugin", "post", "pre"];
const EVENTS: [&str; 20] = [
    "activate",
    "cleanup",
    "deactivate",
    "disable",
    "enable",
    "init",
    "initialize",
    "install",
    "load",
    "remove",
    "setup",
    "shutdown",
    "start",
    "startup",
    "stop",
    "teardown",
    "uninstall",
    "unload",
    "update",
    "upgrade",
];

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let Some((file, module)) = plugin.parsed().find(|(file, _)| file.inner == "hooks.py") else {
        return Ok(());
    };
    let hooks = releases::names_on_target(a0, "hook", "");
    for (id, scope) in
        module.scopes.iter().enumerate().filter(|(_, it)| it.parent == Some(Module::TOP))
    {
        let ScopeKind::Function(function) = scope.kind else { continue };
        let name = function.name.as_str();
        if name.starts_with('_') || hooks.iter().any(|hook| hook == name) || is_used(&plugin, name)
        {
            continue;
        }
        let absent = || {
            hooks
                .iter()
                .map(String::as_str)
                .filter(|it| !module.scopes[Module::TOP].bindings.contains_key(it))
        };
        let typo = absent().find(|hook| is_typo(name, hook));
        let bare: Vec<_> = name.split('_').filter(|word| !HOOK_AFFIXES.contains(word)).collect();
        let meant = typo.or_else(|| absent().find(|hook| *hook == bare.join("_")));
        let defined = hooks.iter().find(|hook| is_typo(name, hook) || **hook == bare.join("_"));
        // A near name is never suggested, as `uninstall` is the nearest to `on_install`.
        let is_near = nearest(name, hooks.iter().map(String::as_str)).is_some();
        let elsewhere = Support::of(&a0.lookup("hook", name)).in_words(a0);
        let help = match (elsewhere, meant, defined) {
            (Some(others), ..) => format!("only A0 {others} calls it"),
            (None, Some(meant), _) => {
                format!("did you mean `{meant}`? A0 calls `{}`", hooks.join("`, `"))
            }
            _ if !is_near && !resembles_a_hook(name) => continue,
            (None, None, Some(hook)) => format!("call it from `{hook}`, or move its code there"),
            (None, None, None) => format!("A0 calls only `{}`", hooks.join("`, `")),
        };
        let message = format!("{} has no hook `{name}`, so this never runs", releases::target(a0));
        let finding = Finding::new(message).span(&file.path, span(&function.name)).help(help);
        let mut calls = module.calls.iter().filter(|call| call.site.scope == id);
        repo.report(match (typo, meant) {
            (Some(hook), _) => finding.edit(&file.path, span(&function.name), hook),
            _ if calls.all(commands::only_logs) => {
                finding.lower("it seems to do nothing that a user would miss")
            }
            (_, Some(_)) => a0.lower_if_maybe_new(finding, 0),
            _ if name.starts_with("on_") && absent().any(|it| it == "install") => {
                a0.lower_if_maybe_new(finding, 0)
            }
            _ => finding.lower("it may be a helper that nothing needs"),
        });
    }
    Ok(())
}

fn resembles_a_hook(name: &str) -> bool {
    name.starts_with("on_")
        || name.split('_').all(|word| HOOK_AFFIXES.contains(&word) || EVENTS.contains(&word))
}

/// Whether `hooks.py` uses it, or another file takes it from there or asks A0 to call it.
fn is_used(plugin: &Plugin, name: &str) -> bool {
    plugin.parsed().any(|(file, module)| {
        let is_read = file.inner == "hooks.py" && module.reads.contains(&name);
        let knows_hooks =
            module.imports.iter().any(|it| it.module.ends_with("hooks") || it.member() == "hooks")
                || module.strings.iter().any(|(text, _)| text.ends_with("hooks.py"))
                || module.calls.iter().any(|call| call.name == "call_plugin_hook");
        is_read
            || knows_hooks
                && (module.imports.iter().any(|import| import.member() == name)
                    || module.attributes.iter().any(|(it, _)| it.attr.as_str() == name)
                    || module.strings.iter().any(|(text, _)| *text == name))
    })
}
