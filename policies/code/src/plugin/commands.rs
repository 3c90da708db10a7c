//! What a module's calls do: which programs they run, and which only write to a log.

use python::ast::{Expr, ExprList, ExprTuple};
use python::{Call, Module, ScopeId, split_root};

const SPAWNERS: [&str; 9] = [
    "Popen",
    "call",
    "check_call",
    "check_output",
    "create_subprocess_exec",
    "create_subprocess_shell",
    "popen",
    "run",
    "system",
];

/// Calls that change nothing for the user.
const LOGGING_CALLS: [&str; 9] =
    ["PrintStyle", "debug", "getLogger", "info", "log", "print", "standard", "success", "warning"];

/// How many names and sums are followed to find a command.
const MAX_DEPTH: usize = 4;

/// Each call that starts a process, with the words of its command as far as they are known.
pub fn spawns<'m, 'a>(module: &'m Module<'a>) -> impl Iterator<Item = (&'m Call<'a>, Vec<String>)> {
    module.calls.iter().filter_map(|call| Some((call, command(module, call)?)))
}

/// The command of a call that starts a process.
pub fn command<'a>(module: &Module<'a>, call: &Call<'a>) -> Option<Vec<String>> {
    if !SPAWNERS.contains(&call.name) {
        return None;
    }
    let callee = module.qualify(&call.node.func, call.site.scope)?;
    if !matches!(split_root(&callee).0, "subprocess" | "os" | "asyncio") || callee == "asyncio.run"
    {
        return None;
    }
    let parts = call.node.arguments.args.iter().chain(call.keyword("args"));
    Some(parts.flat_map(|part| words_within(module, part, call.site.scope, MAX_DEPTH)).collect())
}

pub fn only_logs(call: &Call) -> bool {
    LOGGING_CALLS.contains(&call.name)
}

/// The words of a list that may be a command.
pub fn words<'a>(module: &Module<'a>, items: &'a [Expr], scope: ScopeId) -> Vec<String> {
    items.iter().flat_map(|item| split(&module.text(item, scope))).collect()
}

fn words_within<'a>(
    module: &Module<'a>,
    expr: &'a Expr,
    scope: ScopeId,
    depth: usize,
) -> Vec<String> {
    let inner = |expr, scope| words_within(module, expr, scope, depth - 1);
    match expr {
        _ if depth == 0 => Vec::new(),
        Expr::List(ExprList { elts, .. }) | Expr::Tuple(ExprTuple { elts, .. }) => {
            words(module, elts, scope)
        }
        Expr::Starred(all) => inner(&all.value, scope),
        Expr::BinOp(sum) => [inner(&sum.left, scope), inner(&sum.right, scope)].concat(),
        _ => match module.assigned(expr, scope).first() {
            Some(&(value, scope)) => inner(value, scope),
            None => split(&module.text(expr, scope)),
        },
    }
}

fn split(text: &str) -> Vec<String> {
    text.split_whitespace().map(|word| word.trim_matches(['"', '\'']).to_owned()).collect()
}
