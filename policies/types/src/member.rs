//! An attribute of a class.

use std::rc::Rc;

use crate::{Declaration, Function, Type};

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Member {
    pub role: Role,
    pub ty: Type,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// The class has it.
    #[default]
    Value,
    Property,
    /// Only instances have it.
    Field,
}

impl Member {
    pub fn declared(name: &str, declaration: Declaration) -> Self {
        let (role, ty) = match declaration {
            Declaration::Module { .. } => (Role::Value, Type::Module(name.into())),
            Declaration::Class(_) => (Role::Value, Type::Class(name.into())),
            Declaration::Function(signature) => {
                let function = Rc::new(Function { name: name.into(), signature });
                (Role::Value, Type::Function { function, is_bound: false })
            }
            Declaration::Property(ty) => (Role::Property, ty),
            Declaration::Field(ty) => (Role::Field, ty),
            Declaration::Value(ty) => (Role::Value, ty),
        };
        Self { role, ty }
    }

    /// Adds what the same name is elsewhere: on instances, or in a base class.
    pub fn merge(self, other: Self) -> Self {
        match (self.role, other.role) {
            (Role::Field, role) | (role, Role::Field) => {
                Self { role, ty: Type::union([self.ty, other.ty]) }
            }
            _ => self,
        }
    }
}
