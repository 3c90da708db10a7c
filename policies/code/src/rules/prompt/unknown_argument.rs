//! `prompt/unknown-argument`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::ast::Expr;

use crate::plugin::{Body, Lookup, Override, Plugin, Prompts, Role, Word};

const TOOL: (&str, &str) = (
    "tools/greet.py",
    "from helpers.tool import Response, Tool\n\nclass Greet(Tool):\n    async def execute(self, name=\"\", **kwargs):\n        return Response(f\"Hello {name}\", False)\n",
);
const PROMPT: &str = "prompts/agent.system.tool.greet.md";

pub const RULE: Rule = Rule {
    id: "prompt/unknown-argument",
    summary: "A tool's prompt shows an argument that the tool never reads",
    explanation:
        "\
The model copies the examples in the prompt. If an example calls an argument `who` and the tool \
reads `name`, the tool runs without the value. Give both the same name.

It is an error when the tool reads no argument of some example, and waits for one that no example \
has. A tool that passes its arguments on is judged by whether the name occurs in the plugin's code.",
    bad: &[TOOL, (PROMPT, "{\"tool_name\": \"greet\", \"tool_args\": {\"who\": \"Ada\"}}\n")],
    good: &[TOOL, (PROMPT, "{\"tool_name\": \"greet\", \"tool_args\": {\"name\": \"Ada\"}}\n")],
    check,
    ..Rule::STATIC
};

/// A0 reads these itself.
const READ_BY_A0: [&str; 2] = ["action", "method"];

fn check(repo: &Repo) -> Outcome {
    let (plugin, descriptions) = (Plugin::load(repo)?, Prompts::new(repo).descriptions()?);
    let tools = plugin.overrides(repo).into_iter();
    // Without `**kwargs` the call raises, which is `loader/wrong-parameters`'s finding.
    for tool in tools.filter(|it| {
        it.entry.role == Role::Tool && it.call.is_abstract && it.function.parameters.kwarg.is_some()
    }) {
        let name = tool.entry.file.stem();
        let examples = descriptions.about(name).flat_map(|prompt| {
            prompt.examples_of(name).filter_map(move |it| Some((prompt, it.arguments.as_ref()?)))
        });
        let examples: Vec<_> = examples.collect();
        let reads = Reads::of(&tool);
        let is_unread = |argument: &Word| {
            let name = argument.text.as_str();
            !READ_BY_A0.contains(&name)
                && !reads.names.contains(&name)
                && (reads.is_complete || !occurs(&plugin, name))
        };
        let is_shown =
            |name: &str| examples.iter().any(|(_, all)| all.iter().any(|it| it.text == name));
        let unshown: Vec<_> = reads.names.iter().copied().filter(|it| !is_shown(it)).collect();
        let mut faults = examples
            .iter()
            .filter_map(|(prompt, all)| Some((prompt, all, all.iter().find(|it| is_unread(it))?)));
        // A tool that reads nothing may be given a dummy, which A0 1.7 demanded.
        let Some((prompt, all, argument)) = faults.next().filter(|_| !reads.names.is_empty())
        else {
            continue;
        };
        let typo = unshown.iter().find(|it| is_typo(&argument.text, it));
        let help = match (typo, &unshown[..]) {
            (Some(meant), _) | (_, [meant]) => format!("did you mean `{meant}`?"),
            _ => format!("the tool reads `{}`", reads.names.join("`, `")),
        };
        let message =
            format!("the tool `{name}` never reads `{}`, so that value is lost", argument.text);
        let finding = Finding::new(message).span(&prompt.path, argument.span.clone()).help(help);
        let is_renamed = typo.is_some() || !unshown.is_empty() && all.iter().all(is_unread);
        repo.report(match (reads.is_complete, is_renamed) {
            (true, true) => finding,
            (true, false) => finding.lower("the tool may not need it"),
            (false, _) => finding.lower("the tool passes its arguments on"),
        });
    }
    Ok(())
}

/// The arguments that a tool takes by name.
struct Reads<'p> {
    names: Vec<&'p str>,
    /// Whether it can get at no others.
    is_complete: bool,
}

impl<'p> Reads<'p> {
    fn of(tool: &Override<'p>) -> Self {
        let (parameters, body) = (&tool.function.parameters, Body::of(tool.function));
        let is_source = |expr: &Expr| match expr {
            Expr::Name(name) => parameters.kwarg.as_ref().is_some_and(|it| it.name.id == name.id),
            Expr::Attribute(field) => &field.attr == "args",
            _ => false,
        };
        let expressions = || body.expressions.iter().map(|(expr, _)| *expr);
        let lookups: Vec<_> =
            expressions().filter_map(Lookup::of).filter(|it| is_source(it.owner)).collect();
        let named = parameters.iter_non_variadic_params().skip(1).map(|it| it.name().as_str());
        let mut names: Vec<_> = named.chain(lookups.iter().map(|it| it.key)).collect();
        names.sort_unstable();
        names.dedup();
        let chains = tool.definition.module.attributes.iter().filter_map(|(it, site)| {
            let is_args = |it: &Expr| it.as_attribute_expr().is_some_and(|it| &it.attr == "args");
            (&it.attr == "args" || is_args(&it.value)).then_some(site.scope)
        });
        let is_complete = expressions().filter(|it| is_source(it)).count() == lookups.len()
            && chains.into_iter().all(|scope| scope == tool.definition.scope)
            && tool.lineage.0.len() == 2
            && !hands_out_self(&body);
        Self { names, is_complete }
    }
}

/// Whether `self` goes to other code, which can then read `self.args`.
fn hands_out_self(body: &Body) -> bool {
    let owners = body
        .expressions
        .iter()
        .filter_map(|(expr, _)| expr.as_attribute_expr()?.value.as_name_expr());
    body.reads("self") > owners.filter(|it| it.id == "self").count()
}

fn occurs(plugin: &Plugin, name: &str) -> bool {
    plugin.code().any(|(_, module)| {
        module.strings.iter().any(|(text, _)| *text == name)
            || module.scopes.iter().any(|scope| scope.bindings.contains_key(name))
    })
}
