//! `loader/wrong-parameters`

use a0kit_sdk::{A0, Finding, Outcome, Repo, Rule};
use a0kit_text::is_typo;
use python::ast::StmtFunctionDef;
use python::{Module, span};
use types::Mismatch;

use crate::plugin::{
    Body, Definition, Descriptions, Lookup, Override, Passed, Plugin, Prompts, Role,
};
use crate::releases::{Support, lower_if_facts_are_inexact};

const POINT: &str = "extensions/python/monologue_start/_50_greet.py";

pub const RULE: Rule = Rule {
    id: "loader/wrong-parameters",
    summary: "A method or a hook does not take the arguments that A0 passes",
    explanation: "\
The call raises `TypeError`. In an extension that often stops every message, in every chat.

| A0 calls | With |
|---|---|
| `execute` of an extension | The keywords of its point, such as `loop_data`. The agent is `self.agent` |
| `execute` of a tool | The model's `tool_args` as keywords. The examples in its prompt stand for those |
| `process` of an API handler | `input` and `request` |
| `get_methods`, `requires_auth` and the like | Nothing, and on the class, so they need `@classmethod` |
| A function of `hooks.py` | Those of its keywords that the function takes |

Name only what A0 passes, and end the parameters with `**kwargs`. `check --fix` adds that.",
    bad: &[(
        POINT,
        "from helpers.extension import Extension\n\nclass Greet(Extension):\n    async def execute(self): ...\n",
    )],
    good: &[(
        POINT,
        "from helpers.extension import Extension\n\nclass Greet(Extension):\n    async def execute(self, **kwargs): ...\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let (plugin, a0) = (Plugin::load(repo)?, repo.a0());
    let descriptions = Prompts::new(repo).descriptions()?;
    let in_methods = plugin.overrides(repo).into_iter().filter_map(|method| {
        let callee = Callee::of(method.definition, method.implicit())?;
        match method.entry.role {
            Role::Extension(point) if method.call.is_abstract => at_point(a0, callee, point),
            Role::Tool if method.call.is_abstract => in_tool(callee, &method, &descriptions),
            _ => in_method(callee, &method),
        }
    });
    for finding in in_methods.chain(in_hooks(a0, &plugin)) {
        repo.report(lower_if_facts_are_inexact(a0, finding));
    }
    Ok(())
}

fn at_point(a0: A0, callee: Callee, point: &str) -> Option<Finding> {
    let name = if point.starts_with("_functions/") { "_functions" } else { point };
    let facts = a0.lookup("point-call", name);
    let calls = || facts.iter().map(|fact| (Passed::parse(&fact.detail), fact));
    let failing = calls().filter(|(passed, _)| callee.mismatch(passed).is_some());
    let failing = Support::of(failing.map(|(_, fact)| fact));
    if failing != Support::NONE {
        let reason = format!("does not take the arguments of `{point}`");
        Support::ALL.without(failing).require(
            a0,
            &reason,
            callee.path,
            span(callee.function).start,
        );
    }
    let on_target: Vec<_> = calls().filter(|(_, it)| it.on_target).map(|(it, _)| it).collect();
    let caller = format!("at `{point}`, A0");
    let raising = on_target.iter().find_map(|passed| callee.check(&caller, passed));
    raising.or_else(|| never_passed(callee, &caller, &on_target))
}

/// A keyword that the extension waits for in vain, although the call itself succeeds.
fn never_passed(callee: Callee, caller: &str, calls: &[Passed]) -> Option<Finding> {
    if calls.is_empty() || calls.iter().any(|call| call.is_open) {
        return None;
    }
    let passed: Vec<_> = calls.iter().flat_map(|call| &call.keywords).collect();
    let (parameters, body) = (&callee.function.parameters, Body::of(callee.function));
    let named = parameters.iter_non_variadic_params().skip(callee.implicit);
    let named: Vec<_> = named.map(|it| (it.name().as_str(), span(it.name()), false)).collect();
    let rest = parameters.kwarg.as_ref().map(|it| &it.name.id);
    let lookups = body.expressions.iter().filter_map(|&(expr, in_try)| {
        let it = Lookup::of(expr)?;
        let is_in_rest = Some(&it.owner.as_name_expr()?.id) == rest;
        is_in_rest.then(|| (it.key, span(it.literal), it.is_strict && !in_try))
    });
    let lookups: Vec<_> = lookups.collect();
    // Code that does more with its keywords, such as `"x" in kwargs`, may know that one is absent.
    let is_plain = rest.is_some_and(|rest| body.reads(rest) == lookups.len())
        && lookups.iter().all(|(.., is_strict)| *is_strict);
    let wanted = || named.iter().chain(&lookups);
    wanted().filter(|(name, ..)| !passed.iter().any(|it| it == name)).find_map(
        |(name, place, raises)| {
            let is_free = |it: &&&String| !wanted().any(|(name, ..)| name == *it);
            let near = passed.iter().filter(is_free).find(|it| is_typo(name, it));
            let effect = match (*raises && is_plain, near) {
                (true, _) => "this raises `KeyError`",
                (false, Some(_)) => "it never gets a value",
                (false, None) => return None,
            };
            let help = near.map_or_else(|| offer(&calls[0]), |it| format!("did you mean `{it}`?"));
            let finding = Finding::new(format!("{caller} passes no `{name}`, so {effect}"));
            Some(finding.span(callee.path, place.clone()).help(help))
        },
    )
}

/// The model passes what it likes, and it copies the examples.
fn in_tool(callee: Callee, method: &Override, descriptions: &Descriptions) -> Option<Finding> {
    let tool = method.entry.file.stem();
    let examples = descriptions.about(tool).flat_map(|it| it.examples_of(tool));
    let calls = examples.filter_map(|example| {
        let keywords = example.arguments.as_ref()?.iter().map(|it| it.text.clone());
        Some(Passed { keywords: keywords.collect(), ..Passed::default() })
    });
    // A0 takes `action` from a name such as `notes:list`.
    let is_sure = |passed: &Passed| match callee.mismatch(passed) {
        Some(Mismatch::Missing(names)) => names.iter().any(|name| &**name != "action"),
        _ => true,
    };
    let caller = "when the model follows the tool's prompt, A0";
    let mut calls = calls.filter(is_sure).chain([method.call.passed.clone()]);
    calls.find_map(|passed| callee.check(caller, &passed)).or_else(|| {
        let message = "`execute` raises `TypeError` for any argument that it does not name";
        let finding = Finding::new(message).span(callee.path, span(&callee.function.name));
        let finding = callee.with_kwargs(finding).lower("the model may never pass another");
        callee.function.parameters.kwarg.is_none().then_some(finding)
    })
}

fn in_method(callee: Callee, method: &Override) -> Option<Finding> {
    let finding = callee.check("A0", &method.call.passed)?;
    Some(match method.call.is_on_class && callee.function.decorator_list.is_empty() {
        true => finding.help("A0 calls it on the class: put `@classmethod` above it"),
        false => finding,
    })
}

fn in_hooks(a0: A0, plugin: &Plugin) -> Vec<Finding> {
    let Some(file) = plugin.file("hooks.py") else { return Vec::new() };
    let facts = a0.search("hook-call", "").into_iter().filter(|fact| fact.on_target);
    let findings = facts.filter_map(|fact| {
        let callee = Callee::of(plugin.definition(file, Module::TOP, &fact.name, "")?, 0)?;
        let passed = Passed::parse(&fact.detail);
        // A0 leaves out the keywords that a hook does not take.
        let is_needy = matches!(callee.mismatch(&passed), Some(Mismatch::Missing(_)));
        callee
            .check("A0", &passed)
            .filter(|_| is_needy && callee.function.decorator_list.is_empty())
    });
    findings.collect()
}

#[derive(Clone, Copy)]
struct Callee<'p> {
    path: &'p str,
    function: &'p StmtFunctionDef,
    /// How many arguments Python passes by itself.
    implicit: usize,
}

impl<'p> Callee<'p> {
    fn of(definition: Definition<'p>, implicit: usize) -> Option<Self> {
        Some(Self { path: &definition.file.path, function: definition.function()?, implicit })
    }

    fn mismatch(self, passed: &Passed) -> Option<Mismatch> {
        passed.mismatch(self.function, self.implicit)
    }

    fn check(self, caller: &str, passed: &Passed) -> Option<Finding> {
        let name = &self.function.name;
        let raises = |cause: String| {
            Finding::new(format!("{caller} {cause}, so the call raises `TypeError`"))
                .span(self.path, span(name))
        };
        Some(match self.mismatch(passed)? {
            Mismatch::TooMany { given, .. } => {
                let help =
                    format!("declare it as the base class does; with `self` it gets {given}");
                raises(format!("passes more arguments than `{name}` takes")).help(help)
            }
            Mismatch::UnknownKeyword(keyword) => {
                let cause = format!("passes `{keyword}`, which `{name}` does not take");
                self.with_kwargs(raises(cause))
            }
            Mismatch::Missing(names) => {
                let cause = format!("passes no `{}` to `{name}`", names.join("` and no `"));
                raises(cause).help(offer(passed))
            }
            other => raises(format!("calls `{name}`, which {other}"))
                .help("declare it as the base class does, with `self` first"),
        })
    }

    fn with_kwargs(self, finding: Finding) -> Finding {
        let finding = finding.help("add `**kwargs` to its parameters");
        let parameters = &self.function.parameters;
        let is_free = !parameters.includes("kwargs") && parameters.posonlyargs.is_empty();
        match parameters.iter().map(|it| span(it).end).max().filter(|_| is_free) {
            Some(end) => finding.edit(self.path, end..end, ", **kwargs"),
            None => finding,
        }
    }
}

fn offer(passed: &Passed) -> String {
    match &passed.keywords[..] {
        [] => "remove the parameter, or give it a default".to_owned(),
        all => format!("A0 passes `{}`: use one of those, or give it a default", all.join("`, `")),
    }
}
