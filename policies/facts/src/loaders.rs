//! How A0 calls the classes that it loads from a plugin's files.

use std::collections::BTreeSet;

use a0kit_sdk::Repo;
use python::ast::{Expr, StmtFunctionDef};
use python::{Call, Module, ModuleName, ScopeKind, Source, Version, join};
use syntax::paths;

use crate::arguments;
use crate::table::Facts;

/// The start of the names of the functions that take a file and a base class.
const LOADER: &str = "load_classes_from_";

pub(crate) fn extract(repo: &Repo, facts: &mut Facts) {
    for path in repo.entries().iter().map(|entry| &entry.path) {
        let is_core = matches!(paths::parent(path), "" | "helpers") && path.ends_with(".py");
        if is_core
            && repo.text(path).is_ok_and(|text| text.contains(LOADER))
            && let Ok(source) = Source::read(repo, path, Version::NEWEST)
        {
            for base in bases(source.module(), &ModuleName::new("", path)) {
                calls_of(repo, source.module(), &base, facts);
            }
        }
    }
}

/// The classes whose subclasses a module loads.
fn bases(module: &Module, name: &ModuleName) -> BTreeSet<String> {
    let loads = module.calls.iter().filter(|call| call.name.starts_with(LOADER));
    let base = |call: &Call| {
        let class = call.node.arguments.args.last()?;
        let own = || Some(join(&name.dotted, &class.as_name_expr()?.id));
        module.qualify(class, call.site.scope).or_else(own)
    };
    loads.filter_map(base).collect()
}

/// Notes each call of a method of `base`, in the module that loads it and in its own.
fn calls_of(repo: &Repo, loader: &Module, base: &str, facts: &mut Facts) -> Option<()> {
    let (home, class) = base.rsplit_once('.')?;
    let path = format!("{}.py", home.replace('.', "/"));
    let source = Source::read(repo, &path, Version::NEWEST).ok()?;
    let home = source.module();
    let class = home.definitions(Module::TOP, class).last()?;
    for scope in home.scopes.iter().filter(|scope| scope.parent == Some(class)) {
        let ScopeKind::Function(method) = scope.kind else { continue };
        for call in loader.calls.iter().chain(&home.calls).filter(|it| is_call_of(it, method)) {
            facts.add("loader-call", join(base, &method.name), detail(method, call));
        }
    }
    Some(())
}

fn is_call_of(call: &Call, method: &StmtFunctionDef) -> bool {
    match &*call.node.func {
        // A longer chain, such as `self.log.set_progress`, leads to another object.
        Expr::Attribute(callee) if callee.value.is_attribute_expr() => false,
        Expr::Attribute(callee) => callee.attr.id == method.name.id && call.name != "__init__",
        // A0 holds a loaded class in a variable such as `handler_cls`.
        Expr::Name(_) if method.name.as_str() == "__init__" => {
            let required = method.parameters.args.iter().filter(|it| it.default.is_none());
            (call.name.ends_with("cls") || call.name.ends_with("_class"))
                && call.node.arguments.len() + 1 >= required.count()
        }
        _ => false,
    }
}

fn detail(method: &StmtFunctionDef, call: &Call) -> String {
    let is = |decorator: &str| {
        let mut names = method.decorator_list.iter().filter_map(|it| it.expression.as_name_expr());
        names.any(|name| name.id == decorator)
    };
    let marks = [
        method.is_async.then_some("async"),
        is("abstractmethod").then_some("abstract"),
        is("classmethod").then_some("class"),
    ];
    let positional = call.node.arguments.args.iter().map(|_| "_");
    let keywords = arguments::keywords(call, &[]);
    let words = marks.into_iter().flatten().chain(positional).chain(keywords.split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use crate::tests::facts;

    #[test]
    fn the_calls_of_a_loaded_class_come_from_its_loader_and_its_own_file() {
        let loader = "from helpers.job import Job\njob_cls = load_classes_from_file(path, Job)[0]\n\
            job_cls.kinds()\nself.log.unused()\njob_cls(app, lock=lock).start(**values)";
        let base = "class Job:\n  def __init__(self, app, lock): ...\n  def unused(self): ...\n  \
            @classmethod\n  def kinds(cls): ...\n  @abstractmethod\n  async def run(self, a): ...\n  \
            async def start(self, **values): await self.run(values)";
        let expected = [
            "helpers.job.Job.__init__ _ lock=",
            "helpers.job.Job.kinds class",
            "helpers.job.Job.run async abstract _",
            "helpers.job.Job.start async **",
        ];
        let files = [("agent.py", loader), ("helpers/job.py", base)];
        assert_eq!(facts("loader-call", &files), expected);
    }
}
