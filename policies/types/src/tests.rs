use a0kit_sdk::testing::Fixture;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use python::{FxHashMap, Module, ScopeKind, Source, Version};

use crate::{
    Arguments, Declaration, File, Kind, Parameter, Place, Program, Receiver, Signature, Type,
};

/// Asks about `code`, as the module `m`. Gives none if that is not Python.
fn with<T>(code: &str, ask: impl for<'a> FnOnce(&Program<'a>, &'a Module<'a>) -> T) -> Option<T> {
    let repo = Fixture::new().file("m.py", code).repo();
    let source = Source::read(&repo, "m.py", Version::NEWEST).ok()?;
    let module = source.module();
    let imports = module.imports.iter().map(|import| Some(import.target())).collect();
    let file = File { name: "m", module, imports };
    Some(ask(&Program::new(vec![file], FxHashMap::default(), None), module))
}

/// The type of the argument of `show(…)`.
fn shown(code: &str) -> String {
    let ty = with(code, |program, module| {
        let call = module.calls.iter().find(|call| call.name == "show")?;
        Some(program.type_of(Place { file: 0, scope: call.site.scope }, call.argument("", 0)?))
    });
    ty.flatten().map_or_else(|| "no answer".into(), |ty| ty.to_string())
}

fn declared(code: &str) -> Vec<String> {
    let all = with(code, |program, _| program.declarations(0)).unwrap_or_default();
    all.iter().map(|(name, declaration)| format!("{name} {declaration}")).collect()
}

#[test]
fn a_variable_holds_what_reaches_it() {
    for (body, expected) in [
        ("x = 1; x = 'a'; show(x)", "str"),
        ("x = 1\n  if p: x = 'a'\n  show(x)", "int|str"),
        ("x = 1; show(x); x = p", "int"),
        ("x = 1\n  for _ in p: show(x); x = 'a'", "int|str"),
        ("for _ in p: x = 1; show(x); x = 'a'", "int"),
        ("x = 1\n  while show(x): x = 'a'", "int|str"),
        ("x = 1\n  try: x = 'a'; p()\n  except: show(x)", "int|str"),
        ("x = 1; p and (x := 'a'); show(x)", "int|str"),
        ("x = 1\n  for x in p: pass\n  show(x)", "?"),
        ("def g(): nonlocal x; x = p\n  x = 1; g(); show(x)", "?"),
        ("x = 1\n  def g(): show(x)\n  x = 'a'", "int|str"),
        ("x = 'a'\n  if isinstance(x, bytes): show(x)", "?"),
    ] {
        assert_eq!(shown(&format!("def f(p):\n  {body}")), expected, "{body}");
    }
}

#[test]
fn types_follow_annotations_calls_and_containers() {
    let classes = "from typing import Optional, TypedDict, cast\nimport pathlib, enum\n\
        class A:\n  def __init__(self): self.b = B()\n  async def get(self): return self.b\n\
        class B:\n  all: dict[str, 'A'] = {}\n  @property\n  def name(self): return f'{self}'\n\
        class D(TypedDict): a: int\nclass E(enum.Enum): ONE = 1\n";
    for (parameter, expr, expected) in [
        ("a: Optional[A]", "a.b.name", "str"),
        ("a: 'A | None'", "await a.get()", "m.B"),
        ("a: list[A]", "[show(it) for it in a]", "m.A"),
        ("a", "B.all.get(a)", "m.A"),
        ("a", "list(B.all.values())[0]", "m.A"),
        ("a", "getattr(A(), 'b', None)", "m.B|None"),
        ("a", "cast(B, a)", "m.B"),
        ("a: D", "a", "dict"),
        ("a", "E.ONE", "?"),
        ("a: dict[str, str]", "a['list']", "?"),
        ("a", "(pathlib.Path(a).parents[1] / a).read_text()", "str"),
    ] {
        let expr = if expr.contains("show") { expr.to_owned() } else { format!("show({expr})") };
        assert_eq!(
            shown(&format!("{classes}async def f({parameter}): {expr}")),
            expected,
            "{expr}"
        );
    }
    assert_eq!(shown(&format!("{classes}def f(a): show(a)\nf(A())")), "m.A");
    assert_eq!(shown(&format!("{classes}def f(a): show(a)\nf(A()); f(other)")), "?");
}

#[test]
fn a_class_declares_its_methods_fields_and_generated_initializer() {
    let code = "from dataclasses import dataclass, field\nfrom other import Base\n\
        @dataclass\nclass A:\n  a: str\n  b: list = field(default_factory=list)\n\
        class B(A, Base):\n  async def run(self, a: int, /, *, b=1) -> None: self.c = A('')\n  \
        @staticmethod\n  def make(*rest): return B()";
    let expected = [
        "m.A.__init__ method(self, a: str, b: list=)",
        "m.A.a value str",
        "m.A.b value list",
        "m.A class",
        "m.B.c field m.A",
        "m.B.make function(*rest) -> m.B",
        "m.B.run async method(self, a: int, /, *, b=) -> None",
        "m.B class m.A *",
    ];
    assert_eq!(declared(code), expected);
}

#[test]
fn only_a_decorator_that_passes_calls_on_keeps_a_signature() {
    for (wrapper, keeps) in [
        ("def run(*a, **k): return f(*a, **k)", true),
        ("@wraps(f)\n  def run(*a, **k): note(a); return f(*a, **k)", true),
        ("async def run(*a, **k): return f(*a, **k)", false),
        ("def run(*a, **k): return f(1, *a, **k)", false),
        ("def run(*a, **k): k['b'] = 1; return f(*a, **k)", false),
        ("def run(*a, **k): return start(lambda: f(*a, **k))", false),
        ("def run(*a, **k): return start(f(*a, **k))", false),
        ("def run(b, *a, **k): return f(*a, **k)", false),
    ] {
        let code = format!("def wrap(f):\n  {wrapper}\n  return run\n@wrap\ndef g(b): return 1");
        assert_eq!(declared(&code).contains(&"m.g function(b) -> int".into()), keeps, "{wrapper}");
    }
}

#[test]
fn calls_are_bound_as_python_binds_them() {
    let mismatch = |parameters: &str, arguments: &str| {
        with(&format!("def f({parameters}): ...\nf({arguments})"), |_, module| {
            let call = module.calls.first()?;
            let ScopeKind::Function(function) = module.scopes[1].kind else { return None };
            Some(
                Signature::of(function)
                    .mismatch(&Arguments::from(&call.node.arguments))?
                    .to_string(),
            )
        })
        .flatten()
    };
    for (parameters, arguments, expected) in [
        ("a, b=1", "c=1", Some("takes no `c`")),
        ("a, /", "a=1", Some("takes `a` only by position")),
        ("a, /, **k", "1, a=1", None),
        ("a, b", "1, a=1", Some("gets `a` both by position and by name")),
        ("a, *, b=1", "1, 2", Some("takes 1 argument by position, not 2")),
        ("a, b, *r, c", "1", Some("needs `b` and `c`")),
        ("a, b, *, c", "*r", Some("needs `c`")),
        ("a, b, *, c", "**k", None),
    ] {
        assert_eq!(mismatch(parameters, arguments).as_deref(), expected, "{parameters}");
    }
}

/// Each would overflow the stack, or take years, if an answer were worked out twice or too deep.
#[test]
fn long_chains_and_circles_come_to_an_end() {
    let repeated = |line: fn(usize) -> String| (0..600).map(line).collect::<Vec<_>>().join("\n");
    for code in [
        repeated(|n| format!("a{n} = a{0} or a{0}", n + 1)) + "\nshow(a0)",
        repeated(|n| format!("async def a{n}(): return a{0}() or a{0}()", n + 1)) + "\nshow(a0.b)",
        repeated(|n| format!("class A{n}(A{0}, A{0}): pass", n + 1)) + "\nshow(A0().b)",
        "class A(A.B): pass\na = b\nb = a\nshow(A.c or a)".into(),
        format!("import a\nshow(a{})", ".a".repeat(1000)),
    ] {
        assert_eq!(shown(&code), "?", "{}", &code[..20]);
    }
}

fn expression() -> impl Strategy<Value = String> {
    let leaves =
        ["a", "b", "self", "A", "B", "f", "super()", "json", "None", "1", "'A'", "[]", "list"];
    select(leaves.to_vec()).prop_map(str::to_owned).prop_recursive(3, 12, 2, |inner| {
        let forms = [
            "X.a",
            "X.f",
            "X(Y)",
            "X(a=Y)",
            "X[Y]",
            "(X or Y)",
            "(X | Y)",
            "[X for a in Y]",
            "(b := X)",
            "setattr(X, Y, 1)",
        ];
        let parts = (select(forms.to_vec()), inner.clone(), inner);
        parts.prop_map(|(form, x, y)| form.replace('X', &format!("({x})")).replace('Y', &y))
    })
}

fn code() -> impl Strategy<Value = String> {
    let forms = [
        "a = X",
        "b: X = Y",
        "(X).a = Y",
        "for a in X: b = Y",
        "@X\ndef f(a: Y, **b): return a",
        "async def f(a=X): return await (Y)",
        "class A(X):\n  a = Y\n  def f(self): self.a = Y; return X",
        "@dataclass\nclass B:\n  a: X = Y",
    ];
    let statement = (select(forms.to_vec()), expression(), expression());
    let statement = statement.prop_map(|(form, x, y)| form.replace('X', &x).replace('Y', &y));
    let imports = "import json\nfrom dataclasses import dataclass\n";
    prop::collection::vec(statement, 1..6).prop_map(move |all| imports.to_owned() + &all.join("\n"))
}

fn signature() -> impl Strategy<Value = Signature> {
    let ty = || {
        select(vec!["?", "None", "a.B", "list[a.B]", "int|str|None", "type[dict]"])
            .prop_map(Type::parse)
    };
    let kinds = [
        Kind::PositionalOnly,
        Kind::Either,
        Kind::MorePositional,
        Kind::KeywordOnly,
        Kind::MoreKeywords,
    ];
    let parameters = prop::collection::vec((select(kinds.to_vec()), any::<bool>(), ty()), 0..6);
    let receiver = select(vec![Receiver::None, Receiver::Instance, Receiver::Class]);
    (any::<bool>(), receiver, parameters, ty()).prop_map(
        |(is_async, receiver, mut all, returns)| {
            all.sort_by_key(|it| it.0);
            let parameter = |(kind, has_default, annotation)| Parameter {
                name: "p".into(),
                kind,
                has_default,
                annotation,
            };
            Signature {
                is_async,
                receiver,
                parameters: all.into_iter().map(parameter).collect(),
                returns,
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_signature_reads_back_as_it_was_written(signature in signature()) {
        let declaration = Declaration::Function(signature);
        prop_assert_eq!(Declaration::parse(&declaration.to_string()), declaration);
    }

    #[test]
    fn a_damaged_signature_is_a_function_or_unknown(detail in "method[ (),:*/=|>a\\[\\]-]{0,16}") {
        let read = Declaration::parse(&detail);
        prop_assert!(matches!(read, Declaration::Function(_) | Declaration::Value(Type::Unknown)));
    }

    #[test]
    fn any_code_has_the_same_types_each_time_and_facts_that_read_back(code in code()) {
        let everything = || with(&code, |program, module| {
            let types = module.nodes.iter().map(|it| program.type_of(Place { file: 0, scope: it.site.scope }, it.expr));
            (types.collect::<Vec<_>>(), program.declarations(0))
        });
        let first = everything();
        prop_assert_eq!(&first, &everything());
        for (_, declaration) in first.map(|it| it.1).unwrap_or_default() {
            let text = declaration.to_string();
            prop_assert_eq!(Declaration::parse(&text).to_string(), text);
        }
    }
}
