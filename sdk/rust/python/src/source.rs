//! One file, parsed and indexed.

use a0kit_sdk::nesting::{self, Language};
use a0kit_sdk::{Finding, Repo};
use ruff_python_ast::{PythonVersion, Suite};
use ruff_python_parser::{Mode, ParseOptions};
use ruff_text_size::TextRange;

use crate::{Module, coding, index, tables};

/// A version of Python 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub(crate) minor: u8,
}

impl Version {
    /// The newest whose grammar the parser knows.
    pub const NEWEST: Self = Self { minor: PythonVersion::latest().minor };

    /// Reads `3.12` or `3.12.4`.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self { minor: text.strip_prefix("3.")?.split('.').next()?.parse().ok()? })
    }

    /// Whether every module sees this name without importing it.
    pub fn has_builtin(self, name: &str) -> bool {
        ruff_python_stdlib::builtins::is_python_builtin(name, self.minor, false)
    }

    /// Whether the standard library has this top-level module.
    pub fn provides(self, module: &str) -> bool {
        matches!(module, "__main__" | "__future__")
            || ruff_python_stdlib::sys::is_known_standard_library(
                self.minor.min(Self::NEWEST.minor),
                module,
            )
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "3.{}", self.minor)
    }
}

/// Why a file is not Python.
#[derive(Clone, Debug)]
pub struct Fault {
    pub finding: Finding,
    /// Whether a later Python would accept it.
    pub too_new: bool,
}

self_cell::self_cell! {
    /// A syntax tree with its index.
    pub struct Source {
        owner: Suite,
        #[covariant]
        dependent: Module,
    }
}

impl Source {
    /// Reads and parses a file. Fails with the first thing that would stop Python compiling it.
    pub fn read(repo: &Repo, path: &str, version: Version) -> Result<Self, Box<Fault>> {
        let unreadable = match repo.text(path) {
            Ok(text) => return Self::parse(path, &text, version),
            Err(error) => refused(Finding::unreadable(path, &error)),
        };
        let text = repo.text_lossy(path).unwrap_or_default();
        let is_utf16 = repo.bytes(path).is_ok_and(|bytes| a0kit_sdk::is_utf16(&bytes));
        let encoding = coding::declared(&text).filter(|_| !is_utf16).ok_or(unreadable)?;
        Self::parse(path, &text, version).map_err(|mut fault| {
            if !coding::is_like_latin1(&encoding) {
                fault.finding.lowered = Some(format!("a0kit read `{encoding}` as Latin-1"));
            }
            fault
        })
    }

    fn parse(path: &str, text: &str, version: Version) -> Result<Self, Box<Fault>> {
        if let Some(finding) = nesting::guard(path, text, Language::Python) {
            return Err(refused(finding));
        }
        let invalid = |why: String, range: TextRange| {
            Finding::new(format!("this is not Python {version}, so the file cannot load: {why}"))
                .span(path, range.into())
                .help(format!("fix it until `python{version} -m py_compile` accepts the file"))
        };

        if let Some(at) = text.find('\0') {
            let place = TextRange::empty(at.try_into().unwrap_or_default());
            return Err(refused(invalid("it holds a NUL character".into(), place)));
        }

        let target = PythonVersion { major: 3, minor: version.minor };
        let options = ParseOptions::from(Mode::Module).with_target_version(target);
        let parsed = ruff_python_parser::parse_unchecked(&tables::shorten(text), options);
        if let Some(error) = parsed.errors().iter().min_by_key(|error| error.location.start()) {
            return Err(refused(invalid(error.error.to_string(), error.location)));
        }
        if let Some(error) = parsed.unsupported_syntax_errors().first() {
            let finding = invalid(error.to_string(), error.range);
            return Err(Box::new(Fault { finding, too_new: true }));
        }
        let suite = parsed.try_into_module().map(|parsed| parsed.into_suite()).unwrap_or_default();
        Self::try_new(suite, |suite| index::build(suite, text, target))
            .map_err(|error| refused(invalid(error.to_string(), error.range)))
    }

    pub fn module(&self) -> &Module<'_> {
        self.borrow_dependent()
    }
}

fn refused(finding: Finding) -> Box<Fault> {
    Box::new(Fault { finding, too_new: false })
}
