//! What a call calls, and what it gives.

use std::rc::Rc;

use python::ast::{Expr, ExprCall};

use super::annotations::typing_name;
use crate::outline::receiver;
use crate::{Kind, Name, Place, Program, Receiver, Signature, Type};

pub struct Callee {
    /// The dotted name of the function. For a class it is that of its `__init__`.
    pub name: Name,
    /// Without `self`, if Python passes that.
    pub signature: Signature,
    pub is_bound: bool,
    /// Whether Python passes `self` and no parameter takes it.
    pub lacks_self: bool,
    /// The class that is called, if one is.
    pub class: Option<Name>,
}

impl<'a> Program<'a> {
    pub fn callee(&self, place: Place, call: &'a ExprCall) -> Option<Callee> {
        let (function, is_bound, class) = match self.type_of(place, &call.func).present() {
            Type::Function { function, is_bound } => (function.clone(), *is_bound, None),
            ty @ Type::Class(class) => match self.attribute(ty, "__init__")? {
                Type::Function { function, .. } => (function, true, Some(class.clone())),
                _ if self.supports(&Type::instance(class.clone()), "__init__") => return None,
                _ => {
                    let (name, signature) =
                        (format!("{class}.__init__").into(), Signature::default());
                    return Some(Callee {
                        name,
                        signature,
                        is_bound: true,
                        lacks_self: false,
                        class: Some(class.clone()),
                    });
                }
            },
            _ => return None,
        };
        let signature =
            if is_bound { function.signature.bound() } else { function.signature.clone() };
        let first = function.signature.parameters.first();
        let lacks_self = is_bound && first.is_none_or(|it| it.kind > Kind::MorePositional);
        Some(Callee { name: function.name.clone(), signature, is_bound, lacks_self, class })
    }

    pub(super) fn result_of(&self, place: Place, call: &'a ExprCall) -> Type {
        let (callee, arguments) = (self.type_of(place, &call.func), &call.arguments.args[..]);
        match (callee.present(), arguments) {
            (Type::Class(class), [source]) if **class == *"list" => {
                let source = self.type_of(place, source);
                let item = source.item().class().cloned().filter(|_| !source.is_a("dict"));
                Type::Instance { class: class.clone(), item }
            }
            (Type::Class(class), _) => Type::instance(class.clone()),
            (Type::Function { function, .. }, _) if function.name.starts_with("dict.") => {
                self.dict_result(place, call).unwrap_or_else(|| function.signature.returns.clone())
            }
            (Type::Function { function, .. }, _) => match &function.signature {
                Signature { is_async: true, returns, .. } => {
                    Type::Coroutine(Rc::new(returns.clone()))
                }
                Signature { returns, .. } => returns.clone(),
            },
            (Type::Foreign(name), []) if **name == *"super" => {
                self.parent_class(place).unwrap_or_default()
            }
            (Type::Foreign(name), [owner, Expr::StringLiteral(attribute), default @ ..])
                if **name == *"getattr" =>
            {
                let found = self.attribute(&self.type_of(place, owner), attribute.value.to_str());
                // A method that is fetched this way is one that may be different.
                let found = found.unwrap_or_default().plain();
                Type::union(default.iter().map(|it| self.type_of(place, it)).chain([found]))
            }
            (cast, [annotation, _]) if typing_name(cast) == Some("cast") => {
                self.annotation(place, annotation)
            }
            _ => Type::Unknown,
        }
    }

    fn dict_result(&self, place: Place, call: &'a ExprCall) -> Option<Type> {
        let method = call.func.as_attribute_expr()?;
        let item = self.type_of(place, &method.value).item();
        match (method.attr.as_str(), &call.arguments.args[..]) {
            ("values", []) => {
                Some(Type::Instance { class: "dict_values".into(), item: item.class().cloned() })
            }
            ("get" | "pop", [key, default @ ..]) => {
                self.keyword(place, &method.value, key).or_else(|| {
                    Some(Type::union(
                        [item].into_iter().chain(default.iter().map(|it| self.type_of(place, it))),
                    ))
                })
            }
            _ => None,
        }
    }

    fn parent_class(&self, place: Place) -> Option<Type> {
        let takes_self = receiver(self.module(place), place.scope) == Receiver::Instance;
        Some(Type::Super(self.name_of(self.around(place)).filter(|_| takes_self)?.clone()))
    }
}
