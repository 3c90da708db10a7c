//! A set of files, and what has been worked out about them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use a0kit_sdk::A0;
use python::{FxHashMap, FxHashSet, Module, ScopeId, ScopeKind};

use crate::library::{Entry, Library};
use crate::outline::Outline;
use crate::{Name, Type};

/// How many questions may wait for each other. It keeps the stack small on any input.
const MAX_DEPTH: usize = 48;

pub struct File<'a> {
    /// The name under which it is imported.
    pub name: &'a str,
    pub module: &'a Module<'a>,
    /// The absolute name that each of the module's imports binds. One that fails has none.
    pub imports: Vec<Option<String>>,
}

/// A scope of one of the program's files, which are numbered in the order given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub scope: ScopeId,
}

impl Place {
    pub(crate) fn at(self, scope: ScopeId) -> Self {
        Self { scope, ..self }
    }
}

/// Whose a dotted name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Program,
    Standard,
    A0,
}

pub struct Program<'a> {
    pub(crate) modules: Vec<&'a Module<'a>>,
    pub(crate) library: Library<'a>,
    pub(crate) known: Rc<Knowledge>,
}

/// All of a [`Program`] that borrows nothing, so that rules can share it.
#[derive(Default)]
pub struct Knowledge {
    pub(crate) outlines: Vec<Outline>,
    pub(crate) files: FxHashMap<Name, usize>,
    pub(crate) packages: FxHashSet<Name>,
    /// The functions and classes. A name that is defined twice has no place.
    pub(crate) definitions: FxHashMap<Name, Option<Place>>,
    /// The types of the arguments that callers outside the program pass.
    pub(crate) given: FxHashMap<(Place, Name), Type>,
    pub(crate) subclasses: RefCell<FxHashMap<Name, Vec<Name>>>,
    pub(crate) ancestors: RefCell<FxHashMap<Name, Rc<[Name]>>>,
    pub(crate) learnt: RefCell<Rc<Learnt>>,
    entries: RefCell<FxHashMap<Name, Option<Entry>>>,
    answers: RefCell<FxHashMap<Question, Option<Type>>>,
    depth: Cell<usize>,
}

/// What the program does to functions and objects from outside them.
#[derive(Default)]
pub(crate) struct Learnt {
    /// What calls pass to each parameter that has no annotation.
    pub passed: FxHashMap<(Place, Name), Type>,
    /// The values that are assigned to each attribute, by the class or module if that is known.
    pub assigned: FxHashMap<Name, FxHashMap<Option<Name>, Vec<Type>>>,
    /// The classes and modules that get attributes under computed names.
    pub open: FxHashSet<Name>,
    /// The names that a computed `setattr` on an unknown object may be given.
    pub possible: FxHashSet<Name>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// By its address.
    Value(usize),
    Annotation(usize),
    Definition(Place),
    /// Whether a decorator keeps the signature of an async function, or of a plain one.
    Keeps(Place, bool),
    OfInstance(Name, Name),
    OfClass(Name, Name),
    OfModule(Name, Name),
}

impl Knowledge {
    pub(crate) fn new(files: Vec<File>, given: FxHashMap<(Place, Name), Type>) -> Self {
        let mut known = Self { given, ..Self::default() };
        for (file, File { name, module, imports }) in files.into_iter().enumerate() {
            let outline = Outline::new(name, module, imports);
            for (&scope, name) in &outline.definitions {
                let first = Some(Place { file, scope });
                known.definitions.entry(name.clone()).and_modify(|it| *it = None).or_insert(first);
            }
            known.packages.extend(name.match_indices('.').map(|(dot, _)| name[..dot].into()));
            known.files.insert(outline.name.clone(), file);
            known.outlines.push(outline);
        }
        known
    }

    pub(crate) fn forget_answers(&self) {
        self.answers.take();
    }
}

impl<'a> Program<'a> {
    /// Goes on with what [`Self::knowledge`] gave for the same modules.
    pub fn resume(known: Rc<Knowledge>, modules: Vec<&'a Module<'a>>, a0: Option<A0<'a>>) -> Self {
        Self { modules, library: Library::new(a0), known }
    }

    pub fn knowledge(&self) -> Rc<Knowledge> {
        self.known.clone()
    }

    pub fn origin(&self, name: &str) -> Origin {
        let is_own = |name: &str| self.known.files.contains_key(name);
        if is_own(name) || name.match_indices('.').any(|(dot, _)| is_own(&name[..dot])) {
            Origin::Program
        } else if Library::is_standard(name) {
            Origin::Standard
        } else {
            Origin::A0
        }
    }

    /// The type of the argument that a caller outside the program passes to a function.
    pub fn given(&self, function: Place, parameter: &str) -> Option<&Type> {
        self.known.given.get(&(function, parameter.into()))
    }

    /// Where a function or class of the program is defined.
    pub fn place_of(&self, name: &str) -> Option<Place> {
        *self.known.definitions.get(name)?
    }

    pub(crate) fn module(&self, place: Place) -> &'a Module<'a> {
        self.modules[place.file]
    }

    pub(crate) fn outline(&self, place: Place) -> &Outline {
        &self.known.outlines[place.file]
    }

    pub(crate) fn kind(&self, place: Place) -> ScopeKind<'a> {
        self.module(place).scopes[place.scope].kind
    }

    /// The name of a function or class, unless another has the same.
    pub(crate) fn name_of(&self, place: Place) -> Option<&Name> {
        let name = self.outline(place).definitions.get(&place.scope)?;
        self.place_of(name).map(|_| name)
    }

    pub(crate) fn learnt(&self) -> Rc<Learnt> {
        self.known.learnt.borrow().clone()
    }

    pub(crate) fn entry(&self, name: &str) -> Option<Entry> {
        if let Some(entry) = self.known.entries.borrow().get(name) {
            return entry.clone();
        }
        let entry = self.library.entry(name);
        self.known.entries.borrow_mut().insert(name.into(), entry.clone());
        entry
    }

    /// Works an answer out once. One that depends on itself, or lies too deep, is unknown.
    pub(crate) fn answer(
        &self,
        question: Question,
        work: impl FnOnce() -> Option<Type>,
    ) -> Option<Type> {
        let Knowledge { answers, depth, .. } = &*self.known;
        if let Some(answer) = answers.borrow().get(&question) {
            return answer.clone();
        }
        if depth.get() >= MAX_DEPTH {
            return Some(Type::Unknown);
        }
        answers.borrow_mut().insert(question.clone(), Some(Type::Unknown));
        depth.set(depth.get() + 1);
        let answer = work();
        depth.set(depth.get() - 1);
        answers.borrow_mut().insert(question, answer.clone());
        answer
    }
}
