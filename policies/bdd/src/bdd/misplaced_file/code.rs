//! Step files and scenario scripts that nothing loads.

use std::collections::BTreeMap;

use a0kit_sdk::{Entry, Kind, Outcome, Repo};
use a0kit_text::nearest;
use syntax::paths;

/// A message and its help.
pub type Fault = (&'static str, String);

const STEPS: &str = "tests/e2e/steps/";
const SPECS: &str = "tests/e2e/specs";
const BEHAVIOUR: &str = "tests/e2e/behaviour.mjs";

const EXTENSIONS: [&str; 9] = ["py", "js", "ts", "mjs", "mts", "cjs", "cts", "jsx", "tsx"];

/// What a step file imports, with the extensions under which a0kit then loads it.
const STEP_LIBRARIES: [(&str, &[&str]); 5] = [
    ("a0kit.steps", &["py"]),
    ("a0kit import steps", &["py"]),
    ("a0kit/steps", &["js", "ts"]),
    ("bdd-fixtures", &["js", "ts", "mjs", "mts"]),
    ("playwright-bdd", &["js", "ts", "mjs", "mts"]),
];

const OTHER_RUNNERS: [&str; 4] = ["behave", "pytest_bdd", "radish", "cucumber"];

/// The Python and JavaScript among the tests, by path.
pub struct Code<'a>(BTreeMap<&'a str, Source>);

struct Source {
    /// The lines that import something.
    imports: String,
    defines_steps: bool,
    /// Whether it exports what a0kit calls in a scenario script.
    is_script: bool,
}

impl<'a> Code<'a> {
    pub fn read(repo: &Repo, tests: &[&'a Entry]) -> Outcome<Self> {
        let sources = tests.iter().filter(|entry| {
            entry.kind == Kind::File && EXTENSIONS.contains(&&*paths::extension(&entry.path))
        });
        let read = sources.map(|it| Ok((&*it.path, Source::new(&repo.text_lossy(&it.path)?))));
        read.collect::<Outcome<_>>().map(Self)
    }

    /// Whether a runner other than a0kit has steps in the feature's top folder.
    pub fn has_other_runner_for(&self, repo: &Repo, feature: &str) -> bool {
        let top = match feature.split_once('/') {
            _ if feature.starts_with(crate::features::FOLDER) => return false,
            _ if feature.starts_with("tests/e2e/") => "tests/e2e/",
            Some((top, _)) => &feature[..=top.len()],
            None => "",
        };
        let uses_runner = |it: &Source| OTHER_RUNNERS.iter().any(|runner| it.imports_from(runner));
        repo.under(top).iter().any(|Entry { path, .. }| {
            path.ends_with("_steps.rb") || self.0.get(path.as_str()).is_some_and(uses_runner)
        })
    }

    pub fn fault(&self, path: &str) -> Option<Fault> {
        let source = self.0.get(path)?;
        let fault = source.step_fault(path).or_else(|| self.script_fault(path, source))?;
        (!self.is_imported(path)).then_some(fault)
    }

    fn script_fault(&self, path: &str, source: &Source) -> Option<Fault> {
        if path == BEHAVIOUR {
            let message = "this script never runs, because those in `specs/` run in its place";
            return (self.0.keys().any(|path| is_spec(path)))
                .then(|| (message, format!("move it to `{SPECS}/`")));
        }
        let lower = path.to_lowercase();
        let is_meant = nearest(stem(path), ["behaviour"]).is_some() && path.contains('/')
            || ["tests/e2e/specs/", "tests/e2e/spec/"].iter().any(|it| lower.starts_with(it));
        (is_meant && source.is_script && !is_spec(path)).then(|| {
            let help = format!("name it `{BEHAVIOUR}`, or `{SPECS}/{}.mjs`", stem(path));
            ("this script never runs, because a0kit does not look for it here", help)
        })
    }

    fn is_imported(&self, path: &str) -> bool {
        let module = match stem(path) {
            "index" | "__init__" => paths::file_name(paths::parent(path)),
            stem => stem,
        };
        // Every step file imports a library that has one of these words in its name.
        let imports_it = |line: &str| {
            syntax::mentions(line, module)
                && !STEP_LIBRARIES.iter().any(|(it, _)| line.contains(it))
        };
        self.0.iter().any(|(other, it)| *other != path && it.imports.lines().any(imports_it))
    }
}

impl Source {
    fn new(text: &str) -> Self {
        let lines = || text.lines().map(str::trim_start);
        let is_import = |line: &&str| {
            ["import ", "from ", "} from "].iter().any(|it| line.starts_with(it))
                || line.starts_with("export ") && line.contains(" from ")
                || line.contains("require(")
        };
        let is_definition = |line: &str| {
            let callee = line.split_once('(').map_or("", |(callee, _)| callee);
            let name = callee.rsplit(['@', '.']).next().unwrap_or_default().to_lowercase();
            let is_method = callee.contains('.') && !callee.starts_with('@');
            ["given", "when", "then", "step"].contains(&&*name) && !is_method
        };
        let is_export = |line: &str| {
            line.starts_with("export default")
                || line.starts_with("module.exports")
                || line.starts_with("export ") && syntax::mentions(line, "behaviour")
        };
        Self {
            imports: lines().filter(is_import).collect::<Vec<_>>().join("\n"),
            defines_steps: lines().any(is_definition),
            is_script: lines().any(is_export) && text.contains("page"),
        }
    }

    fn imports_from(&self, library: &str) -> bool {
        self.imports.contains(library)
    }

    fn step_fault(&self, path: &str) -> Option<Fault> {
        let (_, extensions) = STEP_LIBRARIES.iter().find(|(it, _)| self.imports_from(it))?;
        let help = match path.starts_with(STEPS) {
            _ if !self.defines_steps => return None,
            true if extensions.contains(&&*paths::extension(path)) => return None,
            true => format!("give it the extension `.{}`", extensions.join("` or `.")),
            false => format!("move the file to `{STEPS}` at the root of the repository"),
        };
        Some(("a0kit never loads the steps in this file", help))
    }
}

pub fn is_loaded_script(path: &str) -> bool {
    path == BEHAVIOUR || is_spec(path)
}

fn is_spec(path: &str) -> bool {
    paths::parent(path) == SPECS && paths::extension(path) == "mjs"
}

fn stem(path: &str) -> &str {
    paths::file_name(path).split('.').next().unwrap_or_default()
}
