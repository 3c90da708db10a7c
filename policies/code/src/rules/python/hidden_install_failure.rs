//! `python/hidden-install-failure`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::Expr;
use python::{Call, FxHashMap, Module, span};

use crate::plugin::{Definition, Plugin, commands};

pub const RULE: Rule = Rule {
    id: "python/hidden-install-failure",
    summary: "`install` returns normally after its set-up failed",
    explanation: "\
A0 ignores what `install` returns: only an exception fails an installation. A hook that logs the \
error, returns `False` or never looks at an exit code leaves the user with \"installed\" and a \
plugin that does not work. Pass `check=True` and let the error out, or raise one that says what \
to do.

Set-up means the commands that `install` runs, itself or through the plugin's other functions. A \
`raise` after the command is taken to report it. Only the first hidden failure is shown.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "hooks.py",
        "import subprocess\n\ndef install():\n    subprocess.run([\"pip\", \"install\", \"pyfiglet\"])\n",
    )],
    good: &[(
        "hooks.py",
        "import subprocess\n\ndef install():\n    subprocess.run([\"pip\", \"install\", \"pyfiglet\"], check=True)\n",
    )],
    check,
    ..Rule::STATIC
};

/// What catches a failed command.
const CAUGHT_EXCEPTIONS: [&str; 5] =
    ["BaseException", "CalledProcessError", "Exception", "RuntimeError", "SubprocessError"];
/// Words of commands that only look around or tidy up, and may well fail.
const PROBES: [&str; 14] = [
    "--version",
    "-V",
    "-c",
    "-v",
    "chmod",
    "config",
    "kill",
    "list",
    "pgrep",
    "pkill",
    "show",
    "status",
    "version",
    "which",
];
/// How many calls deep the search goes.
const MAX_DEPTH: usize = 6;

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let hooks = plugin.file("hooks.py");
    let Some(install) = hooks.and_then(|file| plugin.definition(file, Module::TOP, "install", ""))
    else {
        return Ok(());
    };
    let mut search = Search { plugin: &plugin, seen: FxHashMap::default() };
    let finding = match search.function(install, MAX_DEPTH) {
        Setup::Hidden(finding) => Some(*finding),
        _ => returned_failure(install),
    };
    if let Some(finding) = finding {
        repo.report(finding.help("raise an exception from `install`, so that A0 tells the user"));
    }
    Ok(())
}

/// What becomes of a failed command in some code.
#[derive(Clone)]
enum Setup {
    /// It runs none.
    Absent,
    Raised,
    Hidden(Box<Finding>),
}

struct Search<'p> {
    plugin: &'p Plugin,
    seen: FxHashMap<(&'p str, usize), Setup>,
}

impl<'p> Search<'p> {
    fn function(&mut self, function: Definition<'p>, depth: usize) -> Setup {
        let key = (function.file.path.as_str(), function.scope);
        if let Some(known) = self.seen.get(&key) {
            return known.clone();
        }
        self.seen.insert(key, Setup::Absent);
        let mut setup = Setup::Absent;
        for call in function.module.calls.iter().filter(|call| call.site.scope == function.scope) {
            match self.call(function, call, depth) {
                Setup::Absent => {}
                Setup::Raised => setup = Setup::Raised,
                hidden => {
                    setup = hidden;
                    break;
                }
            }
        }
        self.seen.insert(key, setup.clone());
        setup
    }

    fn call(&mut self, within: Definition<'p>, call: &Call<'p>, depth: usize) -> Setup {
        let Definition { file, module, .. } = within;
        let hidden = |what: &str, place| {
            let message = format!("{what}, so A0 reports success when the set-up fails");
            Setup::Hidden(Box::new(Finding::new(message).span(&file.path, place)))
        };
        let inner = match commands::command(module, call) {
            Some(words) if !is_setup(call, &words) => Setup::Absent,
            Some(_) if is_checked(call) => Setup::Raised,
            Some(_) => hidden("no error comes of this command's exit code", span(&*call.node.func)),
            None => match self.plugin.callee(within, &call.node.func) {
                Some(callee) if depth > 0 => self.function(callee, depth - 1),
                _ => Setup::Absent,
            },
        };
        match (inner, module.handler(call.site, &CAUGHT_EXCEPTIONS)) {
            (Setup::Absent, _) => Setup::Absent,
            (_, handler)
                if raises_after(
                    within,
                    handler.map_or(span(call.node).start, |it| it.span.start),
                ) =>
            {
                Setup::Raised
            }
            (_, Some(handler)) => hidden("this handler swallows the error", handler.span.clone()),
            (inner, None) => inner,
        }
    }
}

fn is_setup(call: &Call, words: &[String]) -> bool {
    let has = |word: &str| words.iter().any(|it| it == word);
    // What `Popen` starts is mostly meant to outlive the hook.
    has("install") || call.name != "Popen" && !PROBES.into_iter().any(has)
}

fn is_checked(call: &Call) -> bool {
    call.name.starts_with("check_") || call.keyword("check").is_some_and(|it| !is_false(it))
}

fn raises_after(function: Definition, offset: usize) -> bool {
    let checks = function.module.calls.iter().filter(|it| it.site.scope == function.scope);
    let mut checks = checks.filter(|it| matches!(it.name, "check_returncode" | "exit"));
    function.module.scopes[function.scope].raises.iter().any(|&at| at > offset)
        || checks.any(|it| span(it.node).end > offset)
}

fn returned_failure(install: Definition) -> Option<Finding> {
    let says_failure = |value: &&&Expr| match value {
        Expr::Dict(dict) => dict.items.iter().any(|item| {
            let key = item.key.as_ref().and_then(Expr::as_string_literal_expr);
            key.is_some_and(|it| matches!(it.value.to_str(), "ok" | "success"))
                && is_false(&item.value)
        }),
        _ => is_false(value),
    };
    let value = install.module.scopes[install.scope].returns.iter().find(says_failure)?;
    let finding = Finding::new("A0 ignores what `install` returns, so it reports success");
    Some(finding.span(&install.file.path, span(*value)))
}

fn is_false(expr: &Expr) -> bool {
    expr.as_boolean_literal_expr().is_some_and(|it| !it.value)
}
