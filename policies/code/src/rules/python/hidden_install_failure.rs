//! `python/hidden-install-failure`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::{Expr, Stmt};
use python::{Call, FxHashMap, Module, UNKNOWN_PART, span};

use crate::plugin::{Definition, Plugin, commands};

pub const RULE: Rule = Rule {
    id: "python/hidden-install-failure",
    summary: "`install` or `execute.py` ends normally after its set-up failed",
    explanation: "\
A0 ignores what `install` returns: only an exception fails an installation. A hook that logs the \
error, returns `False` or never looks at an exit code leaves the user with \"installed\" and a \
plugin that does not work. Pass `check=True` and let the error out, or raise one that says what \
to do.

`execute.py` is judged by its exit code, so it must raise or call `sys.exit(1)`.

Set-up means the commands that `install` runs, itself or through the plugin's other functions, and \
in `execute.py` those that install something. A `raise` after the command is taken to report it. Only the first hidden failure is shown.",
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
    let search = |is_script| Search { plugin: &plugin, is_script, seen: FxHashMap::default() };
    let hooks = plugin.file("hooks.py");
    if let Some(install) =
        hooks.and_then(|file| plugin.definition(file, Module::TOP, "install", ""))
    {
        let finding = match search(false).function(install, MAX_DEPTH) {
            Setup::Hidden(finding) => Some(*finding),
            _ => returned_failure(install),
        };
        if let Some(finding) = finding {
            repo.report(
                finding.help("raise an exception from `install`, so that A0 tells the user"),
            );
        }
    }
    if let Some((file, module)) = plugin.parsed().find(|(file, _)| file.inner == "execute.py")
        && let Setup::Hidden(finding) =
            search(true).function(Definition { file, module, scope: Module::TOP }, MAX_DEPTH)
    {
        repo.report(
            finding.help("end with `sys.exit(1)` when it fails, so that A0 tells the user"),
        );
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
    /// Whether the code runs as `execute.py`, which may have other jobs than set-up.
    is_script: bool,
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
            Some(words) if !self.is_setup(module, call, &words) => Setup::Absent,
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
                if self.raises_after(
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

    fn is_setup(&self, module: &Module, call: &Call, words: &[String]) -> bool {
        let has = |word: &str| words.iter().any(|it| it == word);
        // A function that runs whichever command it is given.
        let is_general = words.iter().all(|it| it.contains(UNKNOWN_PART));
        match self.is_script {
            _ if has("install") => true,
            true => is_general && module.strings.iter().any(|(text, _)| *text == "install"),
            // What `Popen` starts is mostly meant to outlive the hook.
            false => call.name != "Popen" && !PROBES.into_iter().any(has),
        }
    }

    fn raises_after(&self, function: Definition<'p>, offset: usize) -> bool {
        let calls = function.module.calls.iter().filter(|it| it.site.scope == function.scope);
        let mut later = calls.filter(|it| span(it.node).end > offset);
        function.module.scopes[function.scope].raises.iter().any(|&at| at > offset)
            || later.any(|call| match call.name {
                "exit" | "_exit" | "SystemExit" => {
                    self.may_be_failure(function, call.argument("status", 0))
                }
                name => name == "check_returncode" || self.always_exits(function, call),
            })
    }

    /// Whether an exit code can be other than 0, also in `sys.exit(main())`.
    fn may_be_failure(&self, within: Definition<'p>, code: Option<&Expr>) -> bool {
        let is_success = |code: &Expr| match code {
            Expr::NumberLiteral(it) => it.value.as_int().is_some_and(|it| *it == 0),
            _ => code.is_none_literal_expr(),
        };
        let main = code.and_then(|it| self.plugin.callee(within, &it.as_call_expr()?.func));
        match main {
            Some(main) => !main.module.scopes[main.scope].returns.iter().all(|it| is_success(it)),
            None => code.is_some_and(|it| !is_success(it)),
        }
    }

    /// Whether a call leads to a function such as `fail(message)`, which never returns.
    fn always_exits(&self, within: Definition<'p>, call: &Call) -> bool {
        let callee = self.plugin.callee(within, &call.node.func).and_then(Definition::function);
        callee.and_then(|it| it.body.last()).is_some_and(|last| match last {
            Stmt::Expr(it) => it
                .value
                .as_call_expr()
                .is_some_and(|it| within.module.original_name(&it.func, Module::TOP) == "exit"),
            _ => last.is_raise_stmt(),
        })
    }
}

fn is_checked(call: &Call) -> bool {
    call.name.starts_with("check_")
        || call.keyword("check").is_some_and(|it| !is_false(it))
        || call.node.arguments.keywords.iter().any(|it| it.arg.is_none())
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
