//! The type that an annotation names.

use python::ast::{Expr, ExprSubscript, Operator};
use python::{is_identifier, split_root};

use crate::program::Question;
use crate::{Place, Program, Type, is_builtin};

impl<'a> Program<'a> {
    pub(super) fn annotation(&self, place: Place, expr: &'a Expr) -> Type {
        let work = || match expr {
            Expr::NoneLiteral(_) => Type::None,
            Expr::StringLiteral(quoted) => self.quoted(place, quoted.value.to_str()),
            Expr::BinOp(either) if either.op == Operator::BitOr => {
                Type::union([&either.left, &either.right].map(|it| self.annotation(place, it)))
            }
            Expr::Subscript(generic) => self.generic(place, generic),
            _ => instance_of(&self.type_of(place, expr)),
        };
        let question = Question::Annotation(std::ptr::from_ref(expr).addr());
        self.answer(question, || Some(work())).unwrap_or_default()
    }

    fn generic(&self, place: Place, generic: &'a ExprSubscript) -> Type {
        let arguments = match &*generic.slice {
            Expr::Tuple(several) => &several.elts,
            one => std::slice::from_ref(one),
        };
        let head = self.type_of(place, &generic.value);
        let mut each = arguments.iter().map(|it| self.annotation(place, it));
        match (typing_name(&head), instance_of(&head)) {
            (Some("Optional" | "Union"), _) => Type::union(each),
            (Some("Annotated" | "ClassVar" | "Final"), _) => each.next().unwrap_or_default(),
            (Some("Literal"), _) => {
                Type::union(arguments.iter().map(|it| Type::of_literal(it).unwrap_or_default()))
            }
            (_, Type::Instance { class, .. }) => {
                let item = each.next_back().and_then(|it| it.class().cloned());
                let item = item.filter(|item| match &*class {
                    "list" | "set" => true,
                    // Data from JSON is often annotated as `dict[str, str]`, whatever it holds.
                    "dict" => !is_builtin(item),
                    _ => false,
                });
                Type::Instance { class, item }
            }
            _ => Type::Unknown,
        }
    }

    /// Reads the usual forms: `"Agent"`, `"Agent | None"` and `"Optional[Agent]"`.
    fn quoted(&self, place: Place, text: &str) -> Type {
        let text = text.trim();
        let text =
            text.strip_prefix("Optional[").and_then(|it| it.strip_suffix(']')).unwrap_or(text);
        let one = |name: &str| match split_root(name) {
            ("None", "") => Type::None,
            (root, rest) if name.split('.').all(is_identifier) => {
                let step = |owner, name| self.attribute(&owner, name).unwrap_or_default();
                instance_of(&rest.split_terminator('.').fold(self.lookup(place, root), step))
            }
            _ => Type::Unknown,
        };
        Type::union(text.split('|').map(str::trim).map(one))
    }
}

/// The name of something from `typing`.
pub(super) fn typing_name(ty: &Type) -> Option<&str> {
    let Type::Foreign(name) = ty else { return None };
    name.strip_prefix("typing.").or(name.strip_prefix("typing_extensions."))
}

fn instance_of(class: &Type) -> Type {
    match (class.present(), typing_name(class)) {
        (Type::Class(class), _) => Type::instance(class.clone()),
        (_, Some(alias @ ("Dict" | "List" | "Set" | "Tuple"))) => {
            Type::instance(alias.to_lowercase())
        }
        (_, Some("Awaitable" | "Coroutine")) => Type::instance("typing.Awaitable"),
        _ => Type::Unknown,
    }
}
