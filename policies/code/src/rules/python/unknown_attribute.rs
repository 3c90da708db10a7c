//! `python/unknown-attribute`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::ast::{Expr, ExprAttribute};
use python::{FxHashMap, FxHashSet, join};
use types::{ANY_CLASS, Name, Origin, Type};

use crate::plugin::Plugin;
use crate::releases::Support;
use crate::typed::{Code, Failure, Findings, Spot, Subject, last_parts};

pub const RULE: Rule = Rule {
    id: "python/unknown-attribute",
    summary: "A module, a class or an object lacks an attribute",
    explanation: "\
The line raises `AttributeError` when it runs, often long after the plugin has loaded. Correct the \
name, or say which releases of A0 the plugin needs.

a0kit checks A0's code, the plugin's own and common parts of the standard library. It checks an \
object only if its class is plain to see, as with `self.agent` and what hangs from it, \
`loop_data`, an annotated parameter or the result of a call.

An attribute is not reported if the plugin sets it, tests it with `hasattr`, reads it under \
`except AttributeError`, or catches the error and has a fallback. A handler that only ignores or \
logs the error is no fallback, because the feature then never works.",
    bad: &[(
        "tools/show.py",
        "from helpers.tool import Tool\n\nclass Show(Tool):\n    async def execute(self, **kwargs):\n        self.agent.log.log(type=\"info\")\n",
    )],
    good: &[(
        "tools/show.py",
        "from helpers.tool import Tool\n\nclass Show(Tool):\n    async def execute(self, **kwargs):\n        self.agent.context.log.log(type=\"info\")\n",
    )],
    check,
    ..Rule::STATIC
};

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let code = &Code::new(repo, &plugin);
    let tested: FxHashSet<_> =
        code.probes.iter().flat_map(|it| &it.tested).map(String::as_str).collect();
    let called: FxHashSet<_> =
        code.files.iter().flat_map(|it| &it.1.calls).map(|it| it.name).collect();
    let (mut findings, mut releases) = (Findings::default(), FxHashMap::default());
    for spot in code.spots() {
        let Some(read) = read(spot) else { continue };
        let (owner, name) = (code.type_of(spot, &read.value), read.attr.as_str());
        let Some(owner_name) = name_of(&owner) else { continue };
        let probes = code.probes(spot);
        if tested.contains(name) || probes.fetches(spot.module, spot.node.site, name) {
            continue;
        }
        let cause = join(owner_name, name);
        let in_a0 =
            *releases.entry(cause.clone()).or_insert_with(|| Releases::of(code, &owner, name));
        let may_skip = || probes.may_skip(spot.module, spot.node.site, &read.value);
        if let Some(Releases { having, lacking }) = in_a0
            && having != Support::NONE
            && lacking != Support::NONE
        {
            if may_skip() {
                continue;
            }
            spot.bound(code, Support::ALL.without(lacking), || format!("uses `{cause}`"));
        }
        if code.program.attribute(&owner, name).is_some() || is_mixin(code, &called, read, &owner) {
            continue;
        }
        findings.add(spot, cause, || {
            let finding = missing(code, spot, &owner, name, in_a0.map(|it| it.having))?;
            let is_a0s = code.program.origin(owner_name) == Origin::A0;
            Some(match () {
                _ if may_skip() => {
                    finding.lower("the code tests the object first, and may never get here")
                }
                _ if is_a0s && !plugin.depends_on.is_empty() && finding.lowered.is_none() => {
                    finding.lower("a plugin that this one depends on may add it")
                }
                _ => finding,
            })
        });
    }
    findings.report(repo);
    Ok(())
}

/// The attribute that a spot reads, as `a.b += 1` does too.
fn read<'p>(spot: Spot<'p>) -> Option<&'p ExprAttribute> {
    let is_update = spot.node.parent.is_none() && spot.node.statement.is_aug_assign_stmt();
    spot.node.expr.as_attribute_expr().filter(|it| it.ctx.is_load() || is_update)
}

fn name_of(owner: &Type) -> Option<&Name> {
    match owner.present() {
        Type::Instance { class: name, .. } | Type::Class(name) | Type::Module(name) => Some(name),
        Type::Function { function, .. } => Some(&function.name),
        _ => None,
    }
}

/// A class that the plugin never calls may be combined with others where that cannot be seen.
fn is_mixin(code: &Code, called: &FxHashSet<&str>, read: &ExprAttribute, owner: &Type) -> bool {
    let is_self = matches!(&*read.value, Expr::Name(it) if it.id == "self" || it.id == "cls");
    let is_unused = |class: &Name| {
        code.program.origin(class) == Origin::Program && !called.contains(last_parts(class, 1))
    };
    is_self && code.program.owners(owner).iter().all(is_unused)
}

/// The releases whose class or module certainly has an attribute, and certainly lacks it.
#[derive(Clone, Copy)]
struct Releases {
    having: Support,
    lacking: Support,
}

impl Releases {
    /// None unless the attribute would have to come from A0.
    fn of(code: &Code, owner: &Type, name: &str) -> Option<Self> {
        let mut owners = code.program.owners(owner);
        let is_open = owners.iter().any(|it| **it == *ANY_CLASS);
        owners.retain(|it| code.program.origin(it) == Origin::A0);
        if is_open || owners.is_empty() || name.contains("__") || code.program.provides(owner, name)
        {
            return None;
        }
        let facts = |name: &str| {
            [code.a0.lookup("declaration", name), code.a0.lookup("symbol", name)].concat()
        };
        let (mut having, mut alike) = (Support::of(&facts(&join(ANY_CLASS, name))), Support::ALL);
        for owner in &owners {
            having = having | Support::of(&facts(&join(owner, name)));
            // Where the class has other bases, or the module other sources, nothing is certain.
            let own = facts(owner).into_iter().find(|fact| fact.on_target);
            alike = alike
                & Support::of(
                    own.filter(|it| it.detail == "module" || it.detail.starts_with("class"))
                        .as_ref(),
                );
        }
        let is_elsewhere = !having.on_target && code.program.attribute(owner, name).is_some();
        (!is_elsewhere).then(|| Self { having, lacking: alike.without(having) })
    }
}

fn missing(
    code: &Code,
    spot: Spot,
    owner: &Type,
    name: &str,
    in_a0: Option<Support>,
) -> Option<Finding> {
    let owner_name = name_of(owner)?;
    let subject = in_a0.map_or(Subject::Fixed, Subject::A0);
    let shown = match owner.present() {
        Type::Module(name) if !name.starts_with("usr.plugins.") => format!("`{name}`"),
        Type::Function { .. } => format!("the function `{}`", last_parts(owner_name, 1)),
        _ => format!("`{}`", last_parts(owner_name, 1)),
    };
    let others = if code.may_suggest() { code.program.attributes(owner) } else { Vec::new() };
    let is_offered = |it: &&str| *it != name && (name.starts_with('_') || !it.starts_with('_'));
    let near = a0kit_text::nearest(name, others.iter().map(String::as_str).filter(is_offered));
    let is_own = code.program.origin(owner_name) == Origin::Program;
    let is_called = matches!(spot.node.parent, Some(Expr::Call(it)) if *it.func == *spot.node.expr);
    let help = match (in_a0.and_then(|it| it.in_words(code.a0)), near) {
        (Some(releases), _) => {
            format!("it is in A0 {releases}: require that, or test with `hasattr`")
        }
        _ if matches!(owner.present(), Type::Function { .. }) => {
            format!("call it first: `{}().{name}`", last_parts(owner_name, 1))
        }
        _ if let Some(holder) = holder(code, owner, &others, name) => {
            format!("did you mean `{holder}.{name}`?")
        }
        (_, Some(near)) => format!("did you mean `{near}`?"),
        _ if owner.is_a("dict") && !is_called => {
            format!("read a key with `[\"{name}\"]` or `.get(\"{name}\")`")
        }
        _ if is_own => "define it, or correct the name".into(),
        _ if in_a0.is_some() => {
            "look up its name in A0's source; no known release has this one".into()
        }
        _ => format!("correct the name, or use an attribute that {shown} has"),
    };
    let target = if is_own { String::new() } else { subject.on_target(code) };
    let fault = format!("{shown} has no `{name}`{target}");
    let finding =
        spot.judge(code, Failure { exception: "AttributeError", fault, help, subject })?;
    Some(match in_a0 {
        Some(support) if !near.is_some_and(|near| a0kit_text::is_typo(name, near)) => {
            support.lower_if_maybe_new(code.a0, finding)
        }
        _ => finding,
    })
}

/// The attribute of an object of A0 that has the missing one, as `agent.context` has `log`.
fn holder<'o>(
    code: &Code,
    owner: &Type,
    attributes: &'o [String],
    name: &str,
) -> Option<&'o String> {
    let is_a0s = |ty: &Type| ty.class().is_some_and(|it| code.program.origin(it) == Origin::A0);
    attributes.iter().filter(|_| owner.class().is_some()).find(|attribute| {
        let held = code.program.attribute(owner, attribute).filter(is_a0s);
        held.is_some_and(|held| code.program.attribute(&held, name).is_some_and(|it| it.is_known()))
    })
}
