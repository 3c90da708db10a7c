//! Sets a program up: finds its subclasses, and what it does to things from outside them.

use std::rc::Rc;

use a0kit_sdk::A0;
use python::ast::{Expr, ExprCall};
use python::{Call, FxHashMap, FxHashSet, Module, Node, ScopeId, ScopeKind, is_identifier};

use crate::outline::{assigned, class_of_self};
use crate::program::Learnt;
use crate::{ANY_CLASS, File, Kind, Knowledge, Name, Origin, Place, Program, Type, is_builtin};

/// Each round follows an argument one call further. A fixed number keeps the time linear.
const ROUNDS: usize = 2;

/// More kinds of value than this make an attribute unknown anyway.
const MAX_VALUES: usize = 8;

impl<'a> Program<'a> {
    /// `given` has the types of the arguments that A0 passes to functions of the files.
    pub fn new(
        files: Vec<File<'a>>,
        given: FxHashMap<(Place, Name), Type>,
        a0: Option<A0<'a>>,
    ) -> Self {
        let modules = files.iter().map(|file| file.module).collect();
        let program = Self::resume(Rc::new(Knowledge::new(files, given)), modules, a0);
        program.known.subclasses.replace(program.find_subclasses());
        for _ in 0..ROUNDS {
            program.known.forget_answers();
            let learnt = Learner::new(&program).learn();
            let is_final = learnt.passed.is_empty();
            program.known.learnt.replace(Rc::new(learnt));
            if is_final {
                break;
            }
        }
        program.known.forget_answers();
        program
    }

    /// The classes of the program, in the order of the files.
    pub(crate) fn classes(&self) -> impl Iterator<Item = (Place, &Name)> {
        let scopes = self.modules.iter().enumerate().flat_map(|(file, module)| {
            (0..module.scopes.len()).map(move |scope| Place { file, scope })
        });
        let classes = scopes.filter(|it| matches!(self.kind(*it), ScopeKind::Class(_)));
        classes
            .filter_map(|place| Some((place, self.outline(place).definitions.get(&place.scope)?)))
    }

    fn find_subclasses(&self) -> FxHashMap<Name, Vec<Name>> {
        let mut subclasses: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (place, class) in self.classes() {
            for base in self.bases_at(place) {
                if *base != *ANY_CLASS && self.origin(&base) != Origin::Standard {
                    subclasses.entry(base).or_default().push(class.clone());
                }
            }
        }
        subclasses
    }
}

struct Learner<'p, 'a> {
    program: &'p Program<'a>,
    learnt: Learnt,
    /// The parameters that some call gives a value of an unknown type.
    uncertain: FxHashSet<(Place, Name)>,
    /// The classes whose `__init__` makes an attribute of each keyword.
    copying: Vec<Name>,
    /// The classes that some call gives keywords from a dict.
    unpacked: FxHashSet<Name>,
    /// What the current file tests with `if hasattr(object, name)`.
    existing: FxHashSet<(ScopeId, &'a str, &'a str)>,
}

impl<'p, 'a> Learner<'p, 'a> {
    fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            learnt: Learnt::default(),
            uncertain: FxHashSet::default(),
            copying: Vec::new(),
            unpacked: FxHashSet::default(),
            existing: FxHashSet::default(),
        }
    }

    fn learn(mut self) -> Learnt {
        let program = self.program;
        for (file, module) in program.modules.iter().enumerate() {
            let mut sets_anything = false;
            self.existing =
                module.nodes.iter().filter_map(|node| tested_for(module, node)).collect();
            for node in &module.nodes {
                self.attribute(Place { file, scope: node.site.scope }, node);
            }
            for call in &module.calls {
                let place = Place { file, scope: call.site.scope };
                match call.name {
                    "setattr" | "__setattr__" | "vars" => {
                        sets_anything |= self.reflection(place, call).is_none()
                    }
                    _ => self.call(place, call.node),
                }
            }
            if sets_anything {
                let strings = module.strings.iter().map(|(text, _)| *text);
                self.learnt.possible.extend(strings.filter(|it| is_identifier(it)).map(Name::from));
            }
        }
        let is_open =
            |class: &Name| self.unpacked.contains(class) || !program.subclasses(class).is_empty();
        self.learnt.open.extend(self.copying.into_iter().filter(is_open));
        // One call with an object of A0 is enough. The program's own classes may stand in for
        // each other.
        self.learnt.passed.retain(|parameter, ty| match ty.class() {
            Some(class) if is_builtin(class) => false,
            Some(class) => {
                program.origin(class) == Origin::A0 || !self.uncertain.contains(parameter)
            }
            None => false,
        });
        self.learnt
    }

    /// The class or module that gets an attribute which is assigned to `object`.
    fn owner(&self, place: Place, object: &'a Expr) -> Option<Name> {
        let own = class_of_self(self.program.module(place), object, place.scope);
        let own = own.and_then(|class| self.program.name_of(place.at(class)).cloned());
        own.or_else(|| match self.program.type_of(place, object).present() {
            Type::Instance { class: name, .. }
            | Type::Class(name)
            | Type::Module(name)
            | Type::Super(name) => Some(name.clone()),
            _ => None,
        })
    }

    fn assign(&mut self, owner: Option<Name>, attribute: &str, value: Type) {
        let values =
            self.learnt.assigned.entry(attribute.into()).or_default().entry(owner).or_default();
        if values.len() < MAX_VALUES && !values.contains(&value) {
            values.push(value);
        }
    }

    fn attribute(&mut self, place: Place, node: &Node<'a>) {
        let Expr::Attribute(target) = node.expr else { return };
        if target.attr.as_str() == "__dict__" {
            self.learnt.open.extend(self.owner(place, &target.value));
        } else if target.ctx.is_store()
            && class_of_self(self.program.module(place), &target.value, place.scope).is_none()
        {
            let value = assigned(node).1.map(|value| self.program.type_of(place, value));
            self.assign(self.owner(place, &target.value), &target.attr, value.unwrap_or_default());
        }
    }

    /// Notes a call that sets attributes by name. Fails if neither the name nor the object is known.
    fn reflection(&mut self, place: Place, call: &Call<'a>) -> Option<()> {
        let module = self.program.module(place);
        let (object, name) = match (&*call.node.func, &call.node.arguments.args[..]) {
            (_, [object, name, _]) => (object, Some(name)),
            (Expr::Attribute(method), [name, _]) => (&*method.value, Some(name)),
            (_, [object]) => (object, None),
            _ => return Some(()),
        };
        let owner = self.owner(place, object);
        let copies_keywords = matches!(self.program.kind(place), ScopeKind::Function(function)
            if function.name.as_str() == "__init__" && function.parameters.len() == 2 && function.parameters.kwarg.is_some());
        match name.map(|name| module.constant(name, place.scope)) {
            Some(Some(name)) => self.assign(owner, &name, Type::Unknown),
            Some(None) if self.overwrites(place, call) => {}
            Some(None) if copies_keywords => self.copying.push(owner?),
            Some(None) => self.learnt.open.extend([owner?]),
            None => self.learnt.open.extend(owner),
        }
        Some(())
    }

    /// Whether a `setattr` sets only what `hasattr` has found, or what it copies from a like object.
    fn overwrites(&self, place: Place, call: &Call<'a>) -> bool {
        let Some(set) = object_and_name(call.node, place.scope) else { return false };
        let owner = |call: &'a ExprCall| self.owner(place, call.arguments.args.first()?);
        let copies = |source: &'a ExprCall| {
            self.program.module(place).original_name(&source.func, place.scope) == "getattr"
                && object_and_name(source, place.scope).is_some_and(|read| read.2 == set.2)
                && owner(source).is_some_and(|it| Some(it) == owner(call.node))
        };
        call.site.conditional && self.existing.contains(&set)
            || call.argument("value", 2).and_then(Expr::as_call_expr).is_some_and(copies)
    }

    fn call(&mut self, place: Place, call: &'a ExprCall) {
        let Some(callee) = self.program.callee(place, call) else { return };
        if let (Some(class), [only]) = (&callee.class, &callee.signature.parameters[..])
            && only.kind == Kind::MoreKeywords
        {
            for keyword in &call.arguments.keywords {
                match &keyword.arg {
                    Some(name) => self.assign(Some(class.clone()), name, Type::Unknown),
                    None => self.unpacked.extend([class.clone()]),
                }
            }
        }
        let Some(function) = self.program.place_of(&callee.name) else { return };
        for (parameter, argument) in callee.signature.pairs(&call.arguments) {
            if parameter.annotation.is_known() {
                continue;
            }
            let key = (function, parameter.name.clone());
            match self.program.type_of(place, argument) {
                Type::Unknown => self.uncertain.extend([key]),
                ty => {
                    let passed = self.learnt.passed.entry(key).or_insert_with(Type::never);
                    *passed = Type::union([passed.clone(), ty]);
                }
            }
        }
    }
}

fn tested_for<'a>(module: &Module<'a>, node: &Node<'a>) -> Option<(ScopeId, &'a str, &'a str)> {
    let call = node
        .expr
        .as_call_expr()
        .filter(|_| node.parent.is_none() && node.statement.is_if_stmt())?;
    object_and_name(call, node.site.scope)
        .filter(|_| module.original_name(&call.func, node.site.scope) == "hasattr")
}

/// The first two arguments of a call, if both are variables.
fn object_and_name(call: &ExprCall, scope: ScopeId) -> Option<(ScopeId, &str, &str)> {
    let [Expr::Name(object), Expr::Name(name), ..] = &call.arguments.args[..] else { return None };
    Some((scope, &object.id, &name.id))
}
