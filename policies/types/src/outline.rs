//! What inference looks up in a file, gathered in one pass over its index.

use python::ast::{Expr, Stmt, StmtFunctionDef};
use python::{FxHashMap, FxHashSet, Module, Node, ScopeId, ScopeKind, join};

use crate::{Name, Receiver};

/// After a call of one of these, code may treat its first argument as another type.
const TYPE_TESTS: [&str; 9] = [
    "callable",
    "isawaitable",
    "iscoroutine",
    "iscoroutinefunction",
    "isfuture",
    "isinstance",
    "issubclass",
    "is_dataclass",
    "type",
];

pub(crate) struct Outline {
    pub name: Name,
    /// The absolute name that each import binds. One that fails has none.
    pub imports: Vec<Option<String>>,
    /// Whether the module may have names that no statement binds.
    pub is_open: bool,
    /// The dotted name of each function and class.
    pub definitions: FxHashMap<ScopeId, Name>,
    /// For each class, the nodes that assign to each attribute of `self`.
    pub fields: FxHashMap<ScopeId, FxHashMap<Name, Vec<usize>>>,
    pub generators: FxHashSet<ScopeId>,
    /// For each function, the dotted names whose type it tests.
    tested: FxHashMap<ScopeId, FxHashSet<String>>,
}

impl Outline {
    pub fn new(name: &str, module: &Module, imports: Vec<Option<String>>) -> Self {
        let top = &module.scopes[Module::TOP].bindings;
        let scopes = module.scopes.iter().enumerate();
        let definitions = scopes
            .filter(|(_, it)| matches!(it.kind, ScopeKind::Class(_) | ScopeKind::Function(_)))
            .map(|(id, _)| (id, join(name, &module.qualified_name(id).join(".")).into()));
        let mut outline = Self {
            name: name.into(),
            imports,
            is_open: top.contains_key("*")
                || top.contains_key("__getattr__")
                || module.makes_names(),
            definitions: definitions.collect(),
            fields: FxHashMap::default(),
            generators: FxHashSet::default(),
            tested: FxHashMap::default(),
        };
        for (at, node) in module.nodes.iter().enumerate() {
            outline.note(module, at, node);
        }
        for call in module.calls.iter().filter(|call| TYPE_TESTS.contains(&call.name)) {
            let subject = call.node.arguments.args.first();
            subject.inspect(|subject| outline.note_test(module, subject, call.site.scope));
        }
        outline
    }

    fn note(&mut self, module: &Module, at: usize, node: &Node) {
        let scope = node.site.scope;
        match node.expr {
            Expr::Attribute(target) if target.ctx.is_store() => {
                if let Some(class) = class_of_self(module, &target.value, scope)
                    && !node.statement.is_aug_assign_stmt()
                {
                    let fields = self.fields.entry(class).or_default();
                    fields.entry(target.attr.as_str().into()).or_default().push(at);
                }
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                self.generators.insert(scope);
            }
            subject if node.parent.is_none() && node.statement.is_match_stmt() => {
                self.note_test(module, subject, scope);
            }
            _ => {}
        }
    }

    fn note_test(&mut self, module: &Module, mut subject: &Expr, scope: ScopeId) {
        loop {
            subject = match subject {
                Expr::Subscript(item) => &item.value,
                Expr::Named(named) => &named.target,
                _ => break,
            };
        }
        let is_body = |&id: &ScopeId| matches!(module.scopes[id].kind, ScopeKind::Function(_));
        let body = module.enclosing(scope).find(is_body).unwrap_or(Module::TOP);
        let name = Module::dotted(subject).map(|(root, rest)| join(root, &rest));
        self.tested.entry(body).or_default().extend(name);
    }

    /// Whether code in or around `scope` tests the type of a dotted name.
    pub fn is_tested(
        &self,
        module: &Module,
        scope: ScopeId,
        name: impl Fn() -> Option<String>,
    ) -> bool {
        let mut tested = module.enclosing(scope).filter_map(|id| self.tested.get(&id));
        tested.any(|names| name().is_some_and(|name| names.contains(&name)))
    }
}

/// What Python passes first to the function of this scope.
pub(crate) fn receiver(module: &Module, scope: ScopeId) -> Receiver {
    let parent = module.scopes[scope].parent.map(|parent| module.scopes[parent].kind);
    let (ScopeKind::Function(function), Some(ScopeKind::Class(_))) =
        (module.scopes[scope].kind, parent)
    else {
        return Receiver::None;
    };
    let is = |decorator: &str| {
        function
            .decorator_list
            .iter()
            .any(|it| module.original_name(&it.expression, scope) == decorator)
    };
    match function.name.as_str() {
        _ if is("staticmethod") => Receiver::None,
        _ if is("classmethod") => Receiver::Class,
        "__new__" | "__init_subclass__" | "__class_getitem__" => Receiver::Class,
        _ => Receiver::Instance,
    }
}

pub(crate) fn is_first_parameter(function: &StmtFunctionDef, name: &str) -> bool {
    let all = &function.parameters;
    all.posonlyargs.first().or(all.args.first()).is_some_and(|first| first.name() == name)
}

/// The class in whose method `expr` is the instance.
pub(crate) fn class_of_self(module: &Module, expr: &Expr, scope: ScopeId) -> Option<ScopeId> {
    let name = expr.as_name_expr().filter(|name| name.id == "self")?;
    let method = module.owner(&name.id, scope)?;
    let ScopeKind::Function(function) = module.scopes[method].kind else { return None };
    let is_self =
        is_first_parameter(function, &name.id) && receiver(module, method) == Receiver::Instance;
    module.scopes[method].parent.filter(|_| is_self)
}

/// The annotation and the value that a statement gives to its target `node`.
pub(crate) fn assigned<'a>(node: &Node<'a>) -> (Option<&'a Expr>, Option<&'a Expr>) {
    match node.statement {
        _ if node.parent.is_some() => (None, None),
        Stmt::Assign(assign) => (None, Some(&assign.value)),
        Stmt::AnnAssign(assign) => (Some(&assign.annotation), assign.value.as_deref()),
        _ => (None, None),
    }
}
