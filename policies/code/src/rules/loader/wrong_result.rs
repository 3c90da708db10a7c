//! `loader/wrong-result`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::ast::Expr;
use python::{Module, span};

use crate::plugin::{Body, Definition, Kind, Kinds, Override, Plugin, Role};
use crate::releases::lower_if_facts_are_inexact;
use crate::rules::TOOL;

pub const RULE: Rule = Rule {
    id: "loader/wrong-result",
    summary: "A tool, an API handler or a hook returns something that A0 cannot use",
    explanation: "\
| Function | Must return | Or else |
|---|---|---|
| `execute` of a tool | A `helpers.tool.Response`, on every path | The agent's turn fails after the tool has run |
| `process` of an API handler | What JSON can hold, or Flask's `Response` | The answer is 500 |
| `get_plugin_config` in `hooks.py` | The settings | The plugin's settings are `None` |

A value is judged only where the code shows its kind. None of these may use `yield`, and neither \
may an extension.",
    bad: &[(
        "tools/greet.py",
        "from helpers.tool import Tool\n\nclass Greet(Tool):\n    async def execute(self, **kwargs):\n        return \"Hello\"\n",
    )],
    good: &[TOOL],
    check,
    ..Rule::STATIC
};

const RESPONSE: &str = "helpers.tool.Response";
const RESPOND: &str = "return `Response(message=…, break_loop=False)`, from `helpers.tool`";

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let methods = plugin.overrides(repo).into_iter().filter(|it| it.call.is_abstract);
    let findings = methods.filter_map(|method| {
        let (body, kinds) = (Body::of(method.function), Kinds::new(&plugin, a0, &method.lineage));
        match method.entry.role {
            _ if body.yields => Some(
                at_name(method.definition, "`yield` makes this a generator, which A0 never runs")?
                    .help("use `return`"),
            ),
            Role::Tool => of_tool(&method, &body, kinds),
            Role::Handler => of_handler(method.definition, &body, kinds),
            Role::Extension(_) => None,
        }
    });
    for finding in findings.chain(of_settings_hook(&plugin)) {
        repo.report(lower_if_facts_are_inexact(a0, finding));
    }
    Ok(())
}

fn of_tool<'p>(method: &Override<'p>, body: &Body, kinds: Kinds<'p, '_>) -> Option<Finding> {
    let execute = method.definition;
    let wrong = body.returns.iter().find_map(|statement| {
        let value = statement.value.as_ref();
        let kind = value.map_or(Some(Kind::Nothing), |it| kinds.of(execute, it))?;
        let is_fine = match &kind {
            Kind::A0(class) => class == RESPONSE,
            Kind::Coroutine => !method.function.is_async,
            // The plugin's own class may have the same fields.
            kind => matches!(kind, Kind::Record(_)),
        };
        (!is_fine).then_some((kind, span(*statement)))
    });
    let finding = match wrong {
        Some((kind, place)) => {
            let kind = kind.in_words();
            Finding::new(format!("the tool returns {kind} and not a `Response`, so the turn fails"))
                .span(&execute.file.path, place)
        }
        None if !body.may_reach_end => return None,
        None if body.returns.is_empty() => {
            at_name(execute, "the tool returns no `Response`, so the turn fails")?
        }
        None => at_name(execute, "the tool can end without a `Response`, and then the turn fails")?
            .lower("its branches may cover every case"),
    };
    Some(finding.help(RESPOND))
}

fn of_handler<'p>(process: Definition<'p>, body: &Body, kinds: Kinds<'p, '_>) -> Option<Finding> {
    let path = &process.file.path;
    let is_async = process.function()?.is_async;
    let values = || body.returns.iter().filter_map(|statement| statement.value.as_deref());
    let refused = values().flat_map(parts).find_map(|part| {
        let kind = kinds.of(process, part)?;
        let is_refused = match &kind {
            Kind::A0(class) => class == RESPONSE,
            Kind::Coroutine => is_async,
            kind => matches!(kind, Kind::Record(_) | Kind::Object(_)),
        };
        let message = format!("JSON cannot hold {}, so the answer is 500", kind.in_words());
        let help = "return dictionaries, lists, strings and numbers, or Flask's `Response`";
        is_refused.then(|| Finding::new(message).span(path, span(part)).help(help))
    });
    refused.or_else(|| {
        let mut pairs = values().filter_map(Expr::as_tuple_expr);
        let pair = pairs.find(|it| matches!(it.elts[..], [_, Expr::NumberLiteral(_)]))?;
        let finding = Finding::new("A0 sends this pair as a JSON list, with the status 200")
            .span(path, span(pair))
            .help("to set a status, return Flask's `Response(text, status)`");
        Some(finding.lower("the page may expect such a list"))
    })
}

/// A value, or the values of a dictionary that is written out.
fn parts(value: &Expr) -> Vec<&Expr> {
    match value {
        Expr::Dict(dict) => dict.iter_values().flat_map(parts).collect(),
        _ => vec![value],
    }
}

fn of_settings_hook(plugin: &Plugin) -> Option<Finding> {
    let hook = plugin.definition(plugin.file("hooks.py")?, Module::TOP, "get_plugin_config", "")?;
    let function = hook.function().filter(|it| it.decorator_list.is_empty())?;
    let returns_nothing =
        hook.module.scopes[hook.scope].returns.is_empty() && Body::of(function).may_reach_end;
    let message = "A0 takes this hook's result for the settings, so they are always `None`";
    Some(
        at_name(hook, message)
            .filter(|_| returns_nothing)?
            .help("return `default`, or a changed copy"),
    )
}

fn at_name(function: Definition, message: &str) -> Option<Finding> {
    Some(Finding::new(message).span(&function.file.path, span(&function.function()?.name)))
}
