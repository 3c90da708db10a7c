//! What kind of value an expression has, where the code leaves no doubt.

use a0kit_sdk::A0;
use python::ast::{Expr, ExprCall};
use python::{Binding, Module};

use super::{Body, Class, Definition, Lineage, Member, Plugin};

/// How many names and calls are followed.
const MAX_DEPTH: usize = 4;
/// A name with more values than this is not followed.
const MAX_VALUES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Nothing,
    Text,
    Number,
    List,
    Dict,
    Tuple,
    /// An instance of this class of A0.
    A0(String),
    /// Flask's `Response`.
    HttpResponse,
    Coroutine,
    /// One or more instances of this data class of the plugin.
    Record(String),
    /// Something else that JSON cannot hold, in words.
    Object(&'static str),
}

impl Kind {
    pub fn in_words(&self) -> String {
        match self {
            Self::Nothing => "`None`".into(),
            Self::Text => "a string".into(),
            Self::Number => "a number or a boolean".into(),
            Self::List => "a list".into(),
            Self::Dict => "a dictionary".into(),
            Self::Tuple => "a tuple".into(),
            Self::A0(class) => format!("a `{class}`"),
            Self::HttpResponse => "Flask's `Response`".into(),
            Self::Coroutine => "a coroutine that nothing awaits".into(),
            Self::Record(class) => format!("an instance of `{class}`"),
            Self::Object(words) => (*words).into(),
        }
    }
}

/// Finds kinds in the methods of one class, and in what they call.
#[derive(Clone, Copy)]
pub struct Kinds<'p, 'a> {
    plugin: &'p Plugin,
    a0: A0<'a>,
    lineage: &'a Lineage<'p>,
    depth: usize,
}

impl<'p, 'a> Kinds<'p, 'a> {
    pub fn new(plugin: &'p Plugin, a0: A0<'a>, lineage: &'a Lineage<'p>) -> Self {
        Self { plugin, a0, lineage, depth: MAX_DEPTH }
    }

    pub fn of(self, within: Definition<'p>, expr: &Expr) -> Option<Kind> {
        let deeper = || Some(Self { depth: self.depth.checked_sub(1)?, ..self });
        Some(match expr {
            Expr::NoneLiteral(_) => Kind::Nothing,
            Expr::StringLiteral(_) | Expr::FString(_) => Kind::Text,
            Expr::NumberLiteral(_) | Expr::BooleanLiteral(_) => Kind::Number,
            Expr::List(_) | Expr::ListComp(_) => Kind::List,
            Expr::Dict(_) | Expr::DictComp(_) => Kind::Dict,
            Expr::Tuple(_) => Kind::Tuple,
            Expr::Set(_) | Expr::SetComp(_) => Kind::Object("a set"),
            Expr::BytesLiteral(_) => Kind::Object("bytes"),
            Expr::BinOp(sum) => deeper()?.of(within, &sum.left).filter(|it| *it == Kind::Text)?,
            Expr::If(choice) => same([&choice.body, &choice.orelse].map(|it| self.of(within, it)))?,
            Expr::BoolOp(either) => same(either.values.iter().map(|it| self.of(within, it)))?,
            Expr::Name(name) => deeper()?.of_name(within, &name.id)?,
            Expr::Await(awaited) => {
                deeper()?.of_call(within, awaited.value.as_call_expr()?, true)?
            }
            Expr::Call(call) => deeper()?.of_call(within, call, false)?,
            _ => return None,
        })
    }

    /// Only a local name counts, since any code may change another.
    fn of_name(self, within: Definition<'p>, name: &str) -> Option<Kind> {
        let bindings = within.module.scopes[within.scope].bindings.get(name)?;
        let is_captured =
            within.module.scopes.iter().any(|scope| {
                scope.parent == Some(within.scope) && scope.bindings.contains_key(name)
            });
        if is_captured || bindings.len() > MAX_VALUES {
            return None;
        }
        let value = |binding: &Binding| match binding {
            Binding::Value(value, _) => self.of(within, value),
            _ => None,
        };
        // `text += more` binds the name to nothing that is known, and it stays a string.
        let assigned = bindings.iter().filter(|it| !matches!(it, Binding::Unknown));
        same(assigned.clone().map(value))
            .filter(|it| *it == Kind::Text || assigned.count() == bindings.len())
    }

    fn of_call(self, within: Definition<'p>, call: &ExprCall, is_awaited: bool) -> Option<Kind> {
        let Definition { module, scope, .. } = within;
        let name = match &*call.func {
            Expr::Name(name) if module.lookup(&name.id, scope).is_empty() => name.id.to_string(),
            Expr::Attribute(method) if method.value.is_string_literal_expr() => {
                format!("str.{}", method.attr)
            }
            callee => module.qualify(callee, scope).unwrap_or_default(),
        };
        match name.as_str() {
            "str" | "str.join" | "str.format" | "json.dumps" => return Some(Kind::Text),
            "dict" => return Some(Kind::Dict),
            "list" | "sorted" => return Some(Kind::List),
            "set" => return Some(Kind::Object("a set")),
            "pathlib.Path" => return Some(Kind::Object("a `Path`")),
            "datetime.datetime.now" => return Some(Kind::Object("a `datetime`")),
            "flask.Response" | "flask.jsonify" | "helpers.api.Response" => {
                return Some(Kind::HttpResponse);
            }
            _ => {}
        }
        if let Class::A0(class) = self.plugin.class_named(self.a0, within, &call.func) {
            return Some(Kind::A0(class));
        }
        let callee = self.callee(within, &call.func)?;
        let Some(function) = callee.function() else { return record(callee) };
        let body = Body::of(function);
        match () {
            _ if !function.decorator_list.is_empty() || body.yields => None,
            _ if function.is_async != is_awaited => function.is_async.then_some(Kind::Coroutine),
            _ => function.returns.as_ref().and_then(|it| self.promised(callee, it)).or_else(|| {
                let values = body.returns.iter().map(|statement| match &statement.value {
                    Some(value) => self.of(callee, value),
                    None => Some(Kind::Nothing),
                });
                same(values).filter(|_| !body.may_reach_end)
            }),
        }
    }

    /// A method may be one that a subclass replaces.
    fn callee(self, within: Definition<'p>, expr: &Expr) -> Option<Definition<'p>> {
        let (root, rest) = Module::dotted(expr)?;
        if !matches!(root, "self" | "cls") {
            return self.plugin.callee(within, expr);
        }
        let class = Definition { scope: within.module.scopes[within.scope].parent?, ..within };
        match self.lineage.member(self.plugin, self.a0, &rest) {
            Member::Own(method) if self.lineage.0.contains(&Class::Own(class)) => Some(method),
            _ => None,
        }
    }

    /// What an annotation such as `list[Note]` says, if it names a data class of the plugin.
    fn promised(self, function: Definition<'p>, annotation: &Expr) -> Option<Kind> {
        let item = annotation.as_subscript_expr().filter(|generic| {
            function
                .module
                .original_name(&generic.value, function.scope)
                .eq_ignore_ascii_case("list")
        });
        match self.plugin.class_named(self.a0, function, item.map_or(annotation, |it| &it.slice)) {
            Class::Own(class) => record(class),
            _ => None,
        }
    }
}

/// The kind of an instance of a data class without bases.
fn record(definition: Definition) -> Option<Kind> {
    let class = definition.class().filter(|it| it.bases().is_empty())?;
    let mut decorators = class.decorator_list.iter().map(|it| &it.expression);
    let is_record = decorators.any(|it| {
        let callee = it.as_call_expr().map_or(it, |call| &call.func);
        definition.module.original_name(callee, Module::TOP) == "dataclass"
    });
    is_record.then(|| Kind::Record(class.name.to_string()))
}

fn same(kinds: impl IntoIterator<Item = Option<Kind>>) -> Option<Kind> {
    let mut kinds = kinds.into_iter();
    let first = kinds.next()??;
    kinds.all(|kind| kind.as_ref() == Some(&first)).then_some(first)
}
