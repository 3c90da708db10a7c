//! `extension/colon-in-tool-name`

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::{Expr, ExprStringLiteral};
use python::{Binding, Module, Node, ScopeId, span};

use crate::plugin::Plugin;

pub const RULE: Rule = Rule {
    id: "extension/colon-in-tool-name",
    summary: "An extension looks for a tool's name with a method, which A0 has cut off",
    explanation: "\
When the agent calls `text_editor:read`, A0 passes `text_editor` as the `tool_name` of the \
extensions around the tool. A test for the longer name is never true, so a guard that relies on it \
lets the call through. Since A0 1.14 the method is in `tool_args[\"action\"]`.

A list that holds the plain name too is not reported.",
    levels: Levels::all(Level::Warn),
    bad: &[(
        "extensions/python/tool_execute_before/_50_guard.py",
        "from helpers.extension import Extension\n\nclass Guard(Extension):\n    async def execute(self, tool_name, tool_args, **kwargs):\n        if tool_name == \"text_editor:read\": ...\n",
    )],
    good: &[(
        "extensions/python/tool_execute_before/_50_guard.py",
        "from helpers.extension import Extension\n\nclass Guard(Extension):\n    async def execute(self, tool_name, tool_args, **kwargs):\n        if tool_name == \"text_editor\" and tool_args.get(\"action\") == \"read\": ...\n",
    )],
    check,
    ..Rule::STATIC
};

const ARGUMENT: &str = "tool_name";

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    for extension in plugin.extensions().filter(|it| it.point.starts_with("tool_execute_")) {
        let Some(module) = extension.file.module() else { continue };
        let tests = module.nodes.iter().filter_map(|node| compared(module, node));
        let names: Vec<_> = tests.flatten().collect();
        let is_plain_too = |tool: &str| names.iter().any(|it| it.value == *tool);
        let with_method = names.iter().find_map(|name| {
            let (tool, _) = name
                .value
                .to_str()
                .split_once(':')
                .filter(|(tool, _)| python::is_identifier(tool))?;
            (!is_plain_too(tool)).then_some((name, tool))
        });
        if let Some((name, tool)) = with_method {
            let message = format!(
                "A0 cuts the method off `{ARGUMENT}`, so it is never `{}`",
                name.value.to_str()
            );
            let help =
                format!("test for `{tool}`, and read the method from `tool_args[\"action\"]`");
            repo.report(Finding::new(message).span(&extension.file.path, span(*name)).help(help));
        }
    }
    Ok(())
}

/// The texts that a node compares the tool's name with.
fn compared<'a>(module: &Module<'a>, node: &Node<'a>) -> Option<Vec<&'a ExprStringLiteral>> {
    let scope = node.site.scope;
    let (subject, other) = match node.expr {
        Expr::Compare(test) => (&*test.left, test.comparators.first()?),
        Expr::Call(call) => {
            let method =
                call.func.as_attribute_expr().filter(|it| it.attr.as_str() == "startswith")?;
            (&*method.value, call.arguments.args.first()?)
        }
        _ => return None,
    };
    let other = match other {
        _ if !is_tool_name(module, subject, scope) => return None,
        Expr::Name(_) | Expr::Attribute(_) => module.assigned(other, scope).first()?.0,
        literal => literal,
    };
    let each = match other {
        Expr::Tuple(all) => &all.elts,
        Expr::List(all) => &all.elts,
        Expr::Set(all) => &all.elts,
        one => std::slice::from_ref(one),
    };
    Some(each.iter().filter_map(Expr::as_string_literal_expr).collect())
}

fn is_tool_name(module: &Module, expr: &Expr, scope: ScopeId) -> bool {
    let is_fetched = |expr: &Expr| {
        let key = expr.as_call_expr().and_then(|call| call.arguments.args.first());
        let key = key.or(expr.as_subscript_expr().map(|item| &*item.slice));
        key.and_then(Expr::as_string_literal_expr).is_some_and(|it| it.value == *ARGUMENT)
    };
    let Expr::Name(name) = expr else { return is_fetched(expr) };
    match module.reaching(name, scope) {
        [Binding::Parameter(_)] => name.id == ARGUMENT,
        [Binding::Value(value, _)] => is_fetched(value),
        _ => false,
    }
}
