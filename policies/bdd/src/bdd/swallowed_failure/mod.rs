mod outline;
mod swallows;

use a0kit_sdk::nesting::{self, Language};
use a0kit_sdk::{Finding, Outcome, Repo, Rule, skip};
use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::SourceType;
use syntax::{paths, through_link};

pub const RULE: Rule = Rule {
    id: "bdd/swallowed-failure",
    summary: "Step code catches a failure and goes on",
    explanation: "\
The scenario then passes whether the plugin works or not. The rule reads the TypeScript and \
JavaScript under `tests/e2e/steps/` and reports:

- a `catch`, a `.catch()` or a second argument of `.then()` that neither throws nor asserts;
- a `return` in `finally`, and a `Promise.allSettled` whose result is dropped;
- an assertion such as `expect(row).toBeVisible()` that is not awaited;
- `test.skip()`, `test.fixme()` and `test.fail()`.

A handler that keeps the error in a variable, for a later step to check, is only a warning. Code \
that runs inside the page, through `evaluate` and its like, is exempt.",
    levels: super::RECOMMENDED,
    enforces: &["REQ-SBE-004", "DEC-057"],
    bad: &[(STEPS, "await expect(button).toBeVisible().catch(() => {});\n")],
    good: &[(STEPS, "await expect(button).toBeVisible();\n")],
    check,
    ..Rule::STATIC
};

const FOLDER: &str = "tests/e2e/steps/";
const STEPS: &str = "tests/e2e/steps/share.steps.ts";

fn check(repo: &Repo) -> Outcome {
    let paths = repo.under(FOLDER).iter().map(|entry| entry.path.as_str());
    let scripts: Vec<_> = paths.filter_map(|path| Some((path, source_type(path)?))).collect();
    if scripts.is_empty() {
        return skip("there is no step code");
    }
    for (path, source_type) in scripts {
        let path = &through_link(repo, path);
        let text = repo.text_lossy(path)?;
        faults(path, &text, source_type).into_iter().for_each(|fault| repo.report(fault));
    }
    Ok(())
}

fn source_type(path: &str) -> Option<SourceType> {
    let is_own = !path.contains("/node_modules/") && !path.ends_with(".d.ts");
    let source_type = match &*paths::extension(path) {
        "ts" | "mts" | "cts" => SourceType::ts(),
        "tsx" => SourceType::tsx(),
        "js" | "mjs" | "cjs" | "jsx" => SourceType::jsx(),
        _ => return None,
    };
    is_own.then(|| source_type.with_module(true))
}

fn faults(path: &str, text: &str, source_type: SourceType) -> Vec<Finding> {
    if let Some(finding) = nesting::guard(path, text, Language::JavaScript) {
        return vec![finding];
    }
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, source_type).parse();
    match parsed.diagnostics.iter().next().filter(|_| parsed.panicked) {
        None => swallows::find(path, &parsed.program),
        Some(error) => {
            let at = text.floor_char_boundary(
                error.labels.iter().next().map_or(0, |label| label.offset() as usize),
            );
            let finding = Finding::new(format!("no step of this file can run: {}", error.message));
            vec![finding.span(path, at..at).help("fix its syntax")]
        }
    }
}
