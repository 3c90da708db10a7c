//! The signatures, classes and types of A0's code.

use std::collections::BTreeMap;

use python::{Call, FxHashMap, Import, Module, ModuleName, ScopeKind, Source};
use types::{ANY_CLASS, Declaration, File, Origin, Place, Program, Type};

use crate::table::Facts;

/// A0 loads what is in these folders by its path, and plugins have no use for it.
const UNDECLARED: [&str; 3] = ["api", "extensions", "prompts"];

pub(crate) fn extract(sources: &[(ModuleName, Source)], facts: &mut Facts) {
    let files = sources.iter().map(|(name, source)| {
        let target = |import: &Import| Some(name.absolute(&import.target()));
        let module = source.module();
        File { name: &name.dotted, module, imports: module.imports.iter().map(target).collect() }
    });
    let program = Program::new(files.collect(), FxHashMap::default(), None);
    for (file, (name, source)) in sources.iter().enumerate() {
        if is_declared(&name.dotted) {
            declare(&program, file, source.module(), facts);
        }
    }
    for name in program.added_attributes() {
        facts.add("declaration", name, Declaration::Field(Type::Unknown).to_string());
    }
    decorators(&program, sources, facts);
    argument_types(&program, sources, facts);
}

fn is_declared(module: &str) -> bool {
    let mut parts = module.split('.');
    let folder = parts.nth(if module.starts_with("plugins.") { 2 } else { 0 });
    !folder.is_some_and(|folder| UNDECLARED.contains(&folder))
}

/// To keep the table small, what is private is left out, but for the methods of the core.
fn is_offered(program: &Program, name: &str) -> bool {
    let (owner, last) = name.rsplit_once('.').unwrap_or_default();
    let is_core_method = program.place_of(owner).is_some() && !name.starts_with("plugins.");
    !last.starts_with('_') || last.ends_with("__") || is_core_method
}

fn is_constant(name: &str) -> bool {
    !name.rsplit('.').next().is_some_and(|last| last.contains(char::is_lowercase))
}

fn declare<'a>(program: &Program<'a>, file: usize, module: &'a Module<'a>, facts: &mut Facts) {
    for (name, declaration) in program.declarations(file) {
        match &declaration {
            Declaration::Function(_) | Declaration::Value(_) if !is_offered(program, &name) => {
                continue;
            }
            Declaration::Value(ty) if is_constant(&name) && (ty.is_a("str") || ty.is_a("int")) => {
                continue;
            }
            Declaration::Class(bases) => {
                let in_a0 = bases
                    .iter()
                    .filter(|it| ***it != *ANY_CLASS && program.origin(it) == Origin::Program);
                in_a0.for_each(|base| facts.add("subclass", &**base, &name));
            }
            _ => {}
        }
        facts.add("declaration", name, declaration.to_string());
    }
    let uses = module.nodes.iter().rev().filter_map(|node| program.parameter_use(file, node));
    let first: BTreeMap<_, _> =
        uses.map(|(name, attribute, reader)| (name, [attribute, reader])).collect();
    for (name, detail) in first {
        if name.rsplit_once('.').is_some_and(|(function, _)| is_offered(program, function)) {
            facts.add("parameter-use", name, detail.join(" "));
        }
    }
}

/// The decorators in use that keep the signature of a plain function, or of an async one.
fn decorators<'a>(program: &Program<'a>, sources: &'a [(ModuleName, Source)], facts: &mut Facts) {
    for (file, (_, source)) in sources.iter().enumerate() {
        for scope in &source.module().scopes {
            let (ScopeKind::Function(decorated), Some(scope)) = (scope.kind, scope.parent) else {
                continue;
            };
            for decorator in &decorated.decorator_list {
                let ty = program.type_of(Place { file, scope }, &decorator.expression);
                if let Type::Function { function, .. } = ty
                    && program.passes_calls_on(&function.name, decorated.is_async)
                {
                    facts.add(
                        "decorator",
                        &*function.name,
                        if decorated.is_async { "async" } else { "sync" },
                    );
                }
            }
        }
    }
}

/// The type of each keyword that A0 passes to extensions, hooks and tools, if all calls agree.
fn argument_types<'a>(
    program: &Program<'a>,
    sources: &'a [(ModuleName, Source)],
    facts: &mut Facts,
) {
    let mut passed: BTreeMap<String, Vec<Type>> = BTreeMap::new();
    for (file, (_, source)) in sources.iter().enumerate() {
        let module = source.module();
        for call in &module.calls {
            let Some(receiver) = receiver(module, call) else { continue };
            for keyword in &call.node.arguments.keywords {
                // At a point this one goes to the extension's constructor.
                let is_passed = |name: &&str| *name != "agent" || !receiver.starts_with("point/");
                let Some(name) = keyword.arg.as_deref().filter(is_passed) else { continue };
                let ty = program.type_of(Place { file, scope: call.site.scope }, &keyword.value);
                passed.entry(format!("{receiver}/{name}")).or_default().push(ty);
            }
        }
    }
    for (name, types) in passed {
        let ty = Type::union(types);
        if ty == Type::None || ty.class().is_some() {
            facts.add("argument-type", name, ty.to_string());
        }
    }
}

fn receiver<'a>(module: &Module<'a>, call: &Call<'a>) -> Option<String> {
    let point = || Some(format!("point/{}", module.called_point(call)?.name));
    let hook = || Some(format!("hook/{}", module.called_hook(call)?));
    point().or_else(hook).or_else(|| (call.name == "get_tool").then(|| "tool".to_owned()))
}

#[cfg(test)]
mod tests {
    use crate::tests::facts;

    #[test]
    fn declarations_cross_files_and_keep_what_a_decorator_passes_on() {
        let wrap = "def around(f):\n  def run(*a, **k): return f(*a, **k)\n  return run";
        let agent = "from helpers import wrap\nclass Data:\n  def __init__(self, **k):\n    \
            for n in k: setattr(self, n, k[n])\nclass Agent:\n  @wrap.around\n  \
            def say(self, text: str): self.data = Data(turn=1); return text.strip()\n\
            class Helper(Agent): pass\nthing.extra = 1";
        let files = [("helpers/wrap.py", wrap), ("agent.py", agent), ("api/a.py", "def f(): ...")];
        let expected = [
            "*.extra field ?",
            "agent.Agent class",
            "agent.Agent.data field agent.Data",
            "agent.Agent.say method(self, text: str) -> str",
            "agent.Data class",
            "agent.Data.__init__ method(self, **k) -> None",
            "agent.Data.turn field ?",
            "agent.Helper class agent.Agent",
            "helpers.wrap.around function(f)",
        ];
        assert_eq!(facts("declaration", &files), expected);
        assert_eq!(facts("decorator", &files), ["helpers.wrap.around sync"]);
        assert_eq!(facts("subclass", &files), ["agent.Agent agent.Helper"]);
        assert_eq!(facts("parameter-use", &files), ["agent.Agent.say.text strip say"]);
    }

    #[test]
    fn an_argument_has_a_type_only_if_all_calls_agree() {
        let code = "def run(name):\n  method = None\n  get_tool(name=name, method=method)\n  \
            call_extensions_sync('a', x=[], y=1)\n  call_extensions_sync('a', x=[], y=name)";
        let expected = ["point/a/x list", "tool/method None"];
        assert_eq!(facts("argument-type", &[("agent.py", code)]), expected);
    }
}
