//! `python/missing-program`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule, skip};
use python::ast::{Expr, ExprAttribute};
use python::{Binding, Call, FxHashSet, Module, UNKNOWN_PART, span};
use syntax::{mentions, paths};

use crate::plugin::{Definition, Execution, Plugin, commands};
use crate::releases::names_on_target;

pub const RULE: Rule = Rule {
    id: "python/missing-program",
    summary: "The plugin starts a program that A0's image lacks and nothing installs",
    explanation: "\
The program is on the author's machine, and for users the call raises `FileNotFoundError`. Install \
it from `install()` in `hooks.py`.

Nothing is reported if the plugin installs any system package, may get the program through pip, or \
handles its absence with `shutil.which` or `except FileNotFoundError`. With `--image`, and in \
`run`, the rule knows every program of the image. Otherwise it knows the common programs of the \
packages that A0's Docker scripts install.",
    levels: Levels::all(Level::Warn),
    bad: &[("tools/phone.py", "import subprocess\n\nsubprocess.run([\"adb\", \"devices\"])\n")],
    good: &[("tools/history.py", "import subprocess\n\nsubprocess.run([\"git\", \"log\"])\n")],
    check,
    ..Rule::STATIC
};

/// Words with which a command for the shell may start, and which are no programs.
const SHELL_WORDS: [&str; 14] = [
    "case", "cd", "command", "eval", "exec", "exit", "export", "for", "if", "set", "source",
    "type", "ulimit", "while",
];
/// A plugin that names one of these beside `install` may get any program.
const INSTALLERS: [&str; 10] =
    ["apk", "apt", "apt-get", "cargo", "conda", "dpkg", "go", "npm", "pipx", "pnpm"];
const SYSTEM_FOLDERS: [&str; 4] = ["", "/bin", "/usr/bin", "/usr/local/bin"];

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let mut started = Vec::new();
    for (file, module) in plugin.parsed().filter(|(it, _)| it.execution <= Execution::Started) {
        let starts = module.calls.iter().filter_map(|call| {
            let within = Definition { file, module, scope: call.site.scope };
            Some((program(&plugin, within, call)?, file, call))
        });
        started.extend(starts);
    }
    if started.is_empty() || installs_anything(repo, &plugin)? {
        return Ok(());
    }
    let present = names_on_target(repo.a0(), "program", "");
    if present.is_empty() {
        return skip("it is not known which programs this A0's image has");
    }
    let mut reported = FxHashSet::default();
    for (name, file, call) in started {
        if present.contains(&name)
            || may_get(repo, &plugin, &name)?
            || !reported.insert(name.clone())
        {
            continue;
        }
        let message =
            format!("A0's image has no `{name}` and nothing installs it, so users may lack it");
        let finding = Finding::new(message).span(&file.path, span(call.node));
        repo.report(finding.help("install it from `install()` in `hooks.py`"));
    }
    Ok(())
}

/// The program that a call starts, itself or through a function that takes the command.
fn program<'p>(plugin: &'p Plugin, within: Definition<'p>, call: &Call<'p>) -> Option<String> {
    let module = within.module;
    let words = commands::command(module, call).or_else(|| {
        let list = call.argument("", 0)?.as_list_expr()?;
        let runner = plugin.callee(within, &call.node.func).filter(|it| runs_its_argument(*it));
        runner.map(|_| commands::words(module, &list.elts, within.scope))
    })?;
    let name =
        paths::file_name(words.first().filter(|it| SYSTEM_FOLDERS.contains(&paths::parent(it)))?);
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-+".contains(c));
    let is_probe = call.site.guard.is_some() && words.iter().any(|it| it == "--version");
    (is_name && !is_probe && !SHELL_WORDS.contains(&name) && !is_optional(module, call))
        .then(|| name.to_owned())
}

fn runs_its_argument(function: Definition) -> bool {
    let Definition { module, scope, .. } = function;
    commands::spawns(module).any(|(call, _)| {
        let command = call.argument("args", 0).or_else(|| call.node.arguments.args.first());
        let command = command.map(|it| it.as_starred_expr().map_or(it, |all| &all.value));
        let is_parameter = |it: &Expr| {
            it.as_name_expr()
                .is_some_and(|it| matches!(module.lookup(&it.id, scope), [Binding::Parameter(_)]))
        };
        call.site.scope == scope && command.is_some_and(is_parameter) && !is_optional(module, call)
    })
}

/// Whether the code is ready for the program's absence, or starts it only on another system.
fn is_optional(module: &Module, call: &Call) -> bool {
    let asks_system = |(chain, _): &(&ExprAttribute, _)| {
        let owner = chain.value.as_name_expr().map(|it| it.id.as_str());
        matches!(
            (owner, chain.attr.as_str()),
            (Some("sys"), "platform") | (Some("os"), "name") | (Some("platform"), "system")
        )
    };
    module.handler(call.site, &["FileNotFoundError", "OSError"]).is_some()
        || call.site.conditional && module.attributes.iter().any(asks_system)
}

fn installs_anything(repo: &Repo, plugin: &Plugin) -> Outcome<bool> {
    let installs =
        |text: &str| text.contains("install") && INSTALLERS.iter().any(|it| mentions(text, it));
    for (_, script) in repo.shipped()?.filter(|(inner, _)| inner.ends_with(".sh")) {
        if installs(&repo.text_lossy(&script.path)?) {
            return Ok(true);
        }
    }
    Ok(plugin.code().any(|(_, module)| {
        let lists =
            module.sequences.iter().map(|(items, site)| commands::words(module, items, site.scope));
        let mut commands = lists.chain(commands::spawns(module).map(|(_, words)| words));
        commands.any(|words| {
            let is_installer = words.first().is_some_and(|it| {
                it == "sudo" || it.starts_with(UNKNOWN_PART) || INSTALLERS.contains(&it.as_str())
            });
            let is_script = words.iter().any(|it| it == "|") && words.iter().any(|it| it == "curl");
            is_script
                || is_installer
                    && words.iter().any(|it| it == "install")
                    && !words.iter().any(|it| it == "pip")
        })
    }))
}

/// Whether the plugin ships the program, looks for it, downloads it, or may get it from pip.
fn may_get(repo: &Repo, plugin: &Plugin, name: &str) -> Outcome<bool> {
    let module_name = name.replace('-', "_");
    let is_source = |text: &str| {
        let is_download = text.starts_with("https://") && text.contains("download");
        is_download && mentions(text, name) || text.ends_with(&format!("local/bin/{name}"))
    };
    let in_code = plugin.code().any(|(_, module)| {
        let searches = module.calls.iter().filter(|call| call.name == "which");
        let mut sought =
            searches.map(|call| module.constant(call.argument("cmd", 0)?, call.site.scope));
        sought.any(|it| it.is_none_or(|it| it == name))
            || module.strings.iter().any(|(it, _)| is_source(it))
    });
    Ok(in_code
        || plugin.dependencies.provides(&module_name)
        || repo.a0().lookup("import", &module_name).iter().any(|fact| fact.on_target)
        || repo.shipped()?.any(|(inner, _)| paths::file_name(inner) == name))
}
