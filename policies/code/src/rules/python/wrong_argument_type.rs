//! `python/wrong-argument-type`

use a0kit_sdk::{Finding, Outcome, Repo, Rule};
use python::ast::{BoolOp, Expr, ExprCall};
use python::{Binding, join, span};
use types::{ANY_CLASS, Callee, Name, Origin, Parameter, Receiver, Type, is_builtin};

use crate::plugin::Plugin;
use crate::releases::{Support, lower_if_facts_are_inexact};
use crate::typed::{Code, Failure, Findings, Readers, Spot, Subject, called_name, last_parts};

pub const RULE: Rule = Rule {
    id: "python/wrong-argument-type",
    summary: "An argument is not of the type that the function takes",
    explanation: "\
It is an error if the call is certain to fail. That is so when A0 reads an attribute that the \
argument lacks, as it calls `strip` on a `Response`'s message, and when the standard library \
refuses the type.

Python does not enforce annotations, so any other mismatch is a warning, and only a literal such \
as `{}` or `\"text\"` is reported. `None`, and one kind of number or of sequence in place of \
another, are never reported.",
    bad: &[(
        "tools/names.py",
        "from helpers.tool import Response\n\nResponse(message=[\"a\", \"b\"], break_loop=False)\n",
    )],
    good: &[(
        "tools/names.py",
        "from helpers.tool import Response\n\nResponse(message=\"a, b\", break_loop=False)\n",
    )],
    check,
    ..Rule::STATIC
};

/// The classes of each group can stand in for each other.
const ALIKE: [&[&str]; 2] = [&["bool", "int", "float"], &["list", "set", "tuple"]];

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let code = &Code::new(repo, &plugin);
    let (readers, mut findings) = (Readers::new(code), Findings::default());
    for spot in code.spots() {
        let Some(call) = spot.node.expr.as_call_expr() else { continue };
        let Some(callee) = code.program.callee(spot.place, call).map(with_self) else { continue };
        let element = element_parameter(code, spot, call, &callee);
        for (parameter, value) in callee.signature.pairs(&call.arguments) {
            let parameter = element.as_ref().unwrap_or(parameter);
            if !parameter.annotation.is_known() {
                continue;
            }
            let literals = literals(code, &readers, spot, value).into_iter().map(|it| (it, true));
            let mut given = literals.chain([(code.type_of(spot, value), false)]);
            let wrong = |(ty, _): &(Type, _)| {
                ty.class().is_some_and(|it| !accepts(code, &parameter.annotation, it))
            };
            let Some((given, is_literal)) = given.find(wrong) else { continue };
            let argument = Argument { code, spot, callee: &callee, parameter, given, is_literal };
            findings.add(spot, join(&callee.name, &parameter.name), || {
                let finding =
                    if element.is_some() { argument.appended(call) } else { argument.finding() };
                Some(finding?.span(&spot.file.path, span(value)))
            });
        }
    }
    findings.report(repo);
    Ok(())
}

/// A method that is called on its class takes an instance first, which `PrintStyle.print("a")` forgets.
fn with_self(mut callee: Callee) -> Callee {
    if let (false, Receiver::Instance) = (callee.is_bound, callee.signature.receiver)
        && let Some((class, _)) = callee.name.rsplit_once('.').filter(|it| !is_builtin(it.0))
        && let Some(first) =
            callee.signature.parameters.first_mut().filter(|it| *it.name == *"self")
    {
        first.annotation = Type::instance(class);
    }
    callee
}

/// The parameter of `append`, typed as the list is.
fn element_parameter<'p>(
    code: &Code<'p>,
    spot: Spot<'p>,
    call: &'p ExprCall,
    callee: &Callee,
) -> Option<Parameter> {
    let list = call.func.as_attribute_expr().filter(|_| *callee.name == *"list.append")?;
    let annotation = code.type_of(spot, &list.value).item();
    Some(Parameter { annotation, ..callee.signature.parameters.first()?.clone() })
}

/// The types of the literals that an argument may be, also by way of a variable.
fn literals<'p>(
    code: &Code<'p>,
    readers: &Readers<'p>,
    spot: Spot<'p>,
    argument: &'p Expr,
) -> Vec<Type> {
    let Expr::Name(name) = argument else { return branches(argument) };
    let Some(reads) = readers.of(spot, &name.id) else { return Vec::new() };
    let value = |binding: &Binding<'p>| match *binding {
        Binding::Value(value, _) => Some(value),
        _ => None,
    };
    match spot.module.reaching(name, spot.place.scope) {
        _ if code.program.is_tested(spot.place, argument) => Vec::new(),
        // Code that reads the variable elsewhere, or gets here only at times, may convert or skip it.
        all if reads.len() == 1 && !spot.node.site.conditional => {
            // An empty value is often a start that every branch overwrites.
            let values = all.iter().filter_map(value).filter(|it| all.len() == 1 || !is_empty(it));
            values.flat_map(branches).collect()
        }
        [only] => value(only).and_then(Type::of_literal).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn is_empty(value: &Expr) -> bool {
    match value {
        Expr::List(list) => list.is_empty(),
        Expr::Dict(dict) => dict.is_empty(),
        Expr::StringLiteral(text) => text.value.is_empty(),
        _ => false,
    }
}

fn branches(value: &Expr) -> Vec<Type> {
    let each: Vec<&Expr> = match value {
        Expr::BoolOp(either) if either.op == BoolOp::Or => either.values.iter().collect(),
        Expr::If(choice) => vec![&choice.body, &choice.orelse],
        plain => vec![plain],
    };
    each.into_iter().filter_map(Type::of_literal).collect()
}

/// Whether a value of the class `given` may do where `expected` is asked for.
fn accepts(code: &Code, expected: &Type, given: &Name) -> bool {
    let program = &code.program;
    let ancestors = program.owners(&Type::instance(given.clone()));
    let fits = |class: &Name| {
        let is_open = |it: &Name| **it == *ANY_CLASS;
        ancestors.contains(class)
            || ALIKE.iter().any(|group| group.contains(&&**class) && group.contains(&&**given))
            // An object may do for one of another class, and a path does for a text.
            || !is_builtin(given) && (**class != *"str" || program.origin(given) == Origin::Standard || ancestors.iter().any(is_open))
            // A class such as an `Enum` may convert a literal.
            || program.origin(class) != Origin::Standard
                && !class.starts_with("io.")
                && program.owners(&Type::instance(class.clone())).iter().any(|it| is_open(it) || it == given)
    };
    let mut classes = expected.alternatives().iter().filter(|it| **it != Type::None).peekable();
    classes.peek().is_none() || classes.any(|it| it.class().is_none_or(fits))
}

struct Argument<'a, 'p> {
    code: &'a Code<'p>,
    spot: Spot<'p>,
    callee: &'a Callee,
    parameter: &'a Parameter,
    given: Type,
    is_literal: bool,
}

impl Argument<'_, '_> {
    fn finding(&self) -> Option<Finding> {
        let Self { code, spot, callee, parameter, .. } = *self;
        let fault = format!(
            "`{}` takes {} as `{}`, not {}",
            called_name(callee),
            self.expected(),
            parameter.name,
            shown(&self.given)
        );
        let help = format!("pass {}", self.expected());
        if code.program.origin(&callee.name) == Origin::Standard {
            // A file is asked for its methods, and anything else for its type.
            let exception =
                if parameter.annotation.is_a("io.IOBase") { "AttributeError" } else { "TypeError" };
            return spot.judge(code, Failure { exception, fault, help, subject: Subject::Fixed });
        }
        let Some((attribute, reader)) = self.failing_use() else {
            return self.doubtful(fault, help);
        };
        let message =
            format!("{fault}, so `{reader}` raises `AttributeError` when it reads `{attribute}`");
        let failure = Failure {
            exception: "AttributeError",
            fault,
            help,
            subject: Subject::A0(Support::NONE),
        };
        let finding = Finding { message, ..spot.judge(code, failure)? };
        let is_replaced = code
            .files
            .iter()
            .any(|(_, module)| module.scopes.iter().any(|it| it.bindings.contains_key(&*reader)));
        Some(if is_replaced && callee.class.is_some() {
            finding.lower(format!("the plugin has a `{reader}` of its own"))
        } else {
            lower_if_facts_are_inexact(code.a0, finding)
        })
    }

    /// The attribute that A0 reads from the argument in vain, and the function that does so.
    fn failing_use(&self) -> Option<(String, String)> {
        let uses =
            self.code.a0.lookup("parameter-use", &join(&self.callee.name, &self.parameter.name));
        let (attribute, reader) = uses.iter().find(|it| it.on_target)?.detail.split_once(' ')?;
        let is_missing = self.code.program.attribute(&self.given, attribute).is_none();
        is_missing.then(|| (attribute.to_owned(), reader.to_owned()))
    }

    fn appended(&self, call: &ExprCall) -> Option<Finding> {
        let (spot, list) = (self.spot, call.func.as_attribute_expr()?.value.as_name_expr()?);
        let fault = format!(
            "`{}` takes only {} as an item, not {}",
            list.id,
            self.expected(),
            shown(&self.given)
        );
        let help = format!("append {}, or add several with `extend`", self.expected());
        // A0 joins the texts that an extension adds to a list.
        if self.code.program.given(spot.place, &list.id).is_none()
            || !self.parameter.annotation.is_a("str")
        {
            return self.doubtful(fault, help);
        }
        Some(self.code.lower_if_unused(
            spot,
            Finding::new(format!("{fault}, so A0 raises when it uses the list")).help(help),
        ))
    }

    fn doubtful(&self, fault: String, help: String) -> Option<Finding> {
        let is_plain = self.is_literal || self.given.class().is_some_and(|it| !is_builtin(it));
        let is_expected = self
            .spot
            .module
            .handler(self.spot.node.site, &["TypeError", "AttributeError"])
            .is_some();
        let finding = Finding::new(fault)
            .help(help)
            .lower("Python does not enforce annotations, so it may work");
        (is_plain && !is_expected).then_some(finding)
    }

    fn expected(&self) -> String {
        let present =
            self.parameter.annotation.alternatives().iter().filter(|it| **it != Type::None);
        present.map(shown).collect::<Vec<_>>().join(" or ")
    }
}

fn shown(ty: &Type) -> String {
    match ty.class().map(|class| last_parts(class, 1)) {
        Some("IOBase") => "an open file".into(),
        Some(class) if class.starts_with(['A', 'E', 'I', 'O', 'i']) => format!("an `{class}`"),
        Some(class) => format!("a `{class}`"),
        None => "a class".into(),
    }
}
