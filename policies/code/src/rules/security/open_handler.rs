//! `security/open-handler`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::Expr;
use python::ast::visitor::{self, Visitor};
use python::{FxHashSet, Module, ScopeKind, span};

use crate::plugin::{Definition, File, Plugin};

pub const RULE: Rule = Rule {
    id: "security/open-handler",
    summary: "An API handler turns off the login or the CSRF check, and has no other guard",
    explanation: "\
Without the login, anybody who reaches A0's port can call the handler, and that also turns the \
CSRF check off. Without the CSRF check, any web page that the user visits can post to it. A0's own \
`callJsonApi` and `fetchApi` pass both checks, so a handler for the web UI needs neither turned off.

For a webhook or a script, return `True` from `requires_api_key` or `requires_loopback`, or compare \
a secret or a signature in `process`. A handler that only answers `GET` needs no CSRF check.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "api/ping.py",
        "from helpers.api import ApiHandler\n\nclass Ping(ApiHandler):\n    @classmethod\n    def requires_auth(cls):\n        return False\n\n    async def process(self, input, request):\n        return {}\n",
    )],
    good: &[(
        "api/ping.py",
        "from helpers.api import ApiHandler\n\nclass Ping(ApiHandler):\n    @classmethod\n    def requires_auth(cls):\n        return False\n\n    @classmethod\n    def requires_api_key(cls):\n        return True\n\n    async def process(self, input, request):\n        return {}\n",
    )],
    check,
    ..Rule::STATIC
};

/// Words in a comparison that tells who is calling.
const CREDENTIALS: [&str; 9] = [
    "api_key",
    "authoriz",
    "origin",
    "password",
    "remote_addr",
    "secret",
    "session",
    "signature",
    "token",
];
/// Words in the name of a function or decorator that does so.
const CHECKS: [&str; 8] = [
    "auth",
    "compare_digest",
    "csrf",
    "hmac",
    "loopback",
    "requires_api_key",
    "signature",
    "verify",
];
const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];
/// How many of the plugin's functions are searched for a guard.
const MAX_FUNCTIONS: usize = 32;

fn check(repo: &Repo) -> Outcome {
    let (plugin, mut reported) = (Plugin::load(repo)?, FxHashSet::default());
    for (file, module) in plugin.parsed().filter(|(file, _)| file.inner.starts_with("api/")) {
        // A0 checks the origin of a WebSocket by itself.
        if module.imports.iter().any(|import| import.module == "helpers.ws") {
            continue;
        }
        for scope in module.scopes.iter().filter(|it| it.parent == Some(Module::TOP)) {
            let ScopeKind::Class(class) = scope.kind else { continue };
            let handler = Handler { plugin: &plugin, file, class: class.name.as_str() };
            if let Some((switch, message)) = handler.opening()
                && let ScopeKind::Function(function) = switch.module.scopes[switch.scope].kind
                && !handler.checks_caller(repo)?
                && reported.insert((&switch.file.path, switch.scope))
            {
                let help = "remove this method, or let `requires_api_key` or `requires_loopback` return `True`";
                repo.report(
                    Finding::new(message).span(&switch.file.path, span(&function.name)).help(help),
                );
            }
        }
    }
    Ok(())
}

struct Handler<'p> {
    plugin: &'p Plugin,
    file: &'p File,
    class: &'p str,
}

impl<'p> Handler<'p> {
    /// A method that the class has from the plugin's own code.
    fn method(&self, name: &str) -> Option<Definition<'p>> {
        self.plugin.definition(self.file, Module::TOP, self.class, name)
    }

    /// The method, if it returns `False` whatever happens.
    fn turned_off(&self, name: &str) -> Option<Definition<'p>> {
        self.method(name).filter(|method| {
            let returns = returns(*method);
            !returns.is_empty()
                && returns.iter().all(|it| it.as_boolean_literal_expr().is_some_and(|it| !it.value))
        })
    }

    fn may_turn_on(&self, name: &str) -> bool {
        self.method(name).is_some() && self.turned_off(name).is_none()
    }

    /// The method that leaves the handler open, and what follows from that.
    fn opening(&self) -> Option<(Definition<'p>, &'static str)> {
        self.method("process")?;
        if self.may_turn_on("requires_api_key") || self.may_turn_on("requires_loopback") {
            return None;
        }
        // Only a user who has logged in gets a CSRF token.
        if let Some(switch) =
            self.turned_off("requires_auth").filter(|_| !self.may_turn_on("requires_csrf"))
        {
            return Some((
                switch,
                "this handler needs no login, so anybody who reaches A0's port may call it",
            ));
        }
        let is_safe = |method: &Expr| {
            method
                .as_string_literal_expr()
                .is_some_and(|it| SAFE_METHODS.contains(&it.value.to_str()))
        };
        let only_reads = self.method("get_methods").is_some_and(|method| {
            returns(method)
                .iter()
                .all(|it| it.as_list_expr().is_some_and(|list| list.iter().all(is_safe)))
        });
        let switch = self.turned_off("requires_csrf").filter(|_| !only_reads)?;
        Some((
            switch,
            "this handler has no CSRF check, so another site may call it with the user's login",
        ))
    }

    /// Whether the handler, or a function of the plugin that it calls, seems to ask who is calling.
    fn checks_caller(&self, repo: &Repo) -> Outcome<bool> {
        let mut functions: Vec<_> =
            ["handle_request", "process"].iter().filter_map(|it| self.method(it)).collect();
        for at in 0..MAX_FUNCTIONS {
            let Some(&within) = functions.get(at) else { break };
            let ScopeKind::Function(function) = within.module.scopes[within.scope].kind else {
                continue;
            };
            let text = repo.text_lossy(&within.file.path)?;
            let mut search = Search { text: &text, found: false, callees: Vec::new() };
            search.found =
                function.decorator_list.iter().any(|it| search.says(&it.expression, &CHECKS));
            search.visit_body(&function.body);
            if search.found {
                return Ok(true);
            }
            functions.extend(search.callees.iter().filter_map(|it| self.plugin.callee(within, it)));
        }
        Ok(false)
    }
}

fn returns<'p>(function: Definition<'p>) -> &'p [&'p Expr] {
    &function.module.scopes[function.scope].returns
}

struct Search<'a> {
    text: &'a str,
    found: bool,
    callees: Vec<&'a Expr>,
}

impl Search<'_> {
    fn says(&self, expr: &Expr, words: &[&str]) -> bool {
        let source = self.text.get(span(expr)).unwrap_or_default().to_lowercase();
        words.iter().any(|word| source.contains(word))
    }
}

impl<'a> Visitor<'a> for Search<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.found |= match expr {
            Expr::Compare(test) => {
                self.says(expr, &CREDENTIALS)
                    && !test.comparators.iter().any(Expr::is_none_literal_expr)
            }
            Expr::Call(call) => {
                self.callees.push(&call.func);
                self.says(&call.func, &CHECKS)
                    || self.says(&call.func, &["check", "valid"]) && self.says(expr, &CREDENTIALS)
            }
            _ => false,
        };
        visitor::walk_expr(self, expr);
    }
}
