//! `python/loopback-url`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::{Expr, ExprCall, ExprList, ExprTuple};
use python::{FxHashSet, Module, ScopeKind, UNKNOWN_PART, span};

use crate::plugin::{Definition, Plugin};

pub const RULE: Rule = Rule {
    id: "python/loopback-url",
    summary: "An API handler gives the browser a loopback URL",
    explanation: "\
To the browser, `localhost` is the user's own computer and not A0's container. The URL works for \
the author and is dead for anybody who reaches A0 over a network or a tunnel. Return a path on \
A0's own origin, and let a handler pass the request on. Another port of the page's host is no \
better: a tunnel does not forward it, and a page under HTTPS may not load plain HTTP.

The rule follows what `process` returns through variables, containers and the plugin's own \
functions. A loopback URL that the handler only calls itself is fine.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "api/viewer.py",
        "class Viewer:\n    async def process(self, input, request):\n        return {\"url\": \"http://localhost:6080/\"}\n",
    )],
    good: &[(
        "api/viewer.py",
        "class Viewer:\n    async def process(self, input, request):\n        return {\"url\": \"/api/plugins/demo/view\"}\n",
    )],
    check,
    ..Rule::STATIC
};

const HOSTS: [&str; 4] = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"];
/// Calls that put their arguments into the answer.
const WRAPPERS: [&str; 6] = ["JSONResponse", "Response", "dict", "dumps", "jsonify", "redirect"];

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let mut flow = Flow { plugin: &plugin, pending: Vec::new() };
    for (file, module) in plugin.parsed().filter(|(file, _)| file.inner.starts_with("api/")) {
        for (scope, body) in module.scopes.iter().enumerate() {
            if matches!(body.kind, ScopeKind::Function(it) if it.name.as_str() == "process") {
                flow.returns_of(Definition { file, module, scope });
            }
        }
    }
    let mut seen = FxHashSet::default();
    while let Some((expr, within)) = flow.pending.pop() {
        if !seen.insert(std::ptr::from_ref(expr)) {
            continue;
        }
        let is_text = matches!(expr, Expr::StringLiteral(_) | Expr::FString(_) | Expr::BinOp(_));
        if is_text && let Some(host) = loopback_host(&within.module.text(expr, within.scope)) {
            let message =
                format!("the browser gets a URL on `{host}`, which is not A0's for a remote user");
            let help = "return a path on A0's own origin, and let a handler pass the request on";
            repo.report(Finding::new(message).span(&within.file.path, span(expr)).help(help));
        }
        flow.sources_of(expr, within);
    }
    Ok(())
}

fn loopback_host(url: &str) -> Option<&'static str> {
    let (scheme, rest) = url.split_once("//")?;
    let is_host = |host: &&str| {
        rest.strip_prefix(*host)
            .is_some_and(|it| it.is_empty() || it.starts_with([':', '/', UNKNOWN_PART]))
    };
    HOSTS.into_iter().find(is_host).filter(|_| !scheme.contains(' '))
}

/// The expressions whose value reaches the browser.
struct Flow<'p> {
    plugin: &'p Plugin,
    pending: Vec<(&'p Expr, Definition<'p>)>,
}

impl<'p> Flow<'p> {
    fn add(&mut self, values: impl IntoIterator<Item = &'p Expr>, within: Definition<'p>) {
        self.pending.extend(values.into_iter().map(|value| (value, within)));
    }

    fn returns_of(&mut self, function: Definition<'p>) {
        self.add(function.module.scopes[function.scope].returns.iter().copied(), function);
    }

    fn sources_of(&mut self, expr: &'p Expr, within: Definition<'p>) {
        match expr {
            Expr::Dict(dict) => self.add(dict.items.iter().map(|item| &item.value), within),
            Expr::List(ExprList { elts, .. }) | Expr::Tuple(ExprTuple { elts, .. }) => {
                self.add(elts, within)
            }
            Expr::BoolOp(either) => self.add(&either.values, within),
            Expr::If(choice) => self.add([&*choice.body, &*choice.orelse], within),
            Expr::Await(awaited) => self.add([&*awaited.value], within),
            Expr::Call(call) => self.call(call, within),
            _ => self.variable(expr, within),
        }
    }

    fn call(&mut self, call: &'p ExprCall, within: Definition<'p>) {
        let name = within.module.original_name(&call.func, within.scope);
        if let Some(callee) = self.plugin.callee(within, &call.func) {
            self.returns_of(callee);
        } else if WRAPPERS.contains(&name) {
            let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
            self.add(call.arguments.args.iter().chain(keywords), within);
        } else if let ("format", Expr::Attribute(template)) = (name, &*call.func) {
            self.add([&*template.value], within);
        }
    }

    fn variable(&mut self, expr: &'p Expr, within: Definition<'p>) {
        let module: &'p Module = within.module;
        for (value, scope) in module.assigned(expr, within.scope) {
            self.add([value], Definition { scope, ..within });
        }
        let Expr::Name(name) = expr else { return };
        let items = module.stores.iter().filter(|store| {
            let owner = store.target.as_subscript_expr().and_then(|item| item.value.as_name_expr());
            store.scope == within.scope && owner.is_some_and(|owner| owner.id == name.id)
        });
        self.add(items.map(|store| store.value), within);
    }
}
