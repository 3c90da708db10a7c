//! The targets that a Makefile and the files that it includes define.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use a0kit_sdk::{Finding, Repo};
use syntax::paths;

/// Bounds variables that are made of each other.
const LONGEST_VALUE: usize = 4096;

pub struct Target {
    pub name: String,
    pub path: String,
    pub span: Range<usize>,
    pub has_recipe: bool,
}

#[derive(Default)]
pub struct Makefile {
    pub targets: Vec<Target>,
    /// Whether they exist or not.
    pub included: BTreeSet<String>,
    variables: BTreeMap<String, String>,
}

impl Makefile {
    pub fn load(repo: &Repo, path: &str) -> Result<Self, Box<Finding>> {
        let (mut makefile, mut pending) = (Self::default(), vec![path.to_owned()]);
        while let Some(path) = pending.pop() {
            let text =
                repo.text_lossy(&path).map_err(|error| Finding::unreadable(&path, &error))?;
            let includes = makefile.read(&path, &text).into_iter();
            pending.extend(
                includes.filter(|path| makefile.included.insert(path.clone()) && repo.exists(path)),
            );
        }
        Ok(makefile)
    }

    /// Returns what the file includes.
    fn read(&mut self, path: &str, text: &str) -> Vec<String> {
        // Blanks of the same length keep the offsets.
        let joined = text.replace("\\\n", "  ");
        let (mut includes, mut in_define, mut start) = (Vec::new(), false, 0);
        let mut last_rule = self.targets.len();
        for line in joined.split('\n') {
            let span = start..start + line.len();
            start = span.end + 1;
            let code = line.split('#').next().unwrap_or_default().trim();
            let (word, rest) = code.split_once([' ', '\t']).unwrap_or((code, ""));
            match word {
                "define" | "endef" => in_define = word == "define",
                _ if in_define || code.is_empty() => {}
                _ if line.starts_with('\t') => {
                    self.targets[last_rule..]
                        .iter_mut()
                        .for_each(|target| target.has_recipe = true);
                }
                "include" | "-include" | "sinclude" => {
                    includes.extend(
                        self.expand(rest)
                            .split_whitespace()
                            .filter_map(|file| paths::join("", file)),
                    );
                }
                "ifeq" | "ifneq" | "ifdef" | "ifndef" | "else" | "endif" => {}
                _ => {
                    last_rule = self.targets.len();
                    self.statement(code, path, &span);
                }
            }
        }
        includes
    }

    /// An assignment or a rule.
    fn statement(&mut self, code: &str, path: &str, span: &Range<usize>) {
        let Some((left, right)) = code.find([':', '=']).map(|at| code.split_at(at)) else { return };
        let after_colons = right.trim_start_matches(':');
        if let Some(value) = after_colons.strip_prefix('=') {
            let name =
                left.trim_end_matches(['?', '+', ' ', '\t']).rsplit(' ').next().unwrap_or_default();
            let earlier = self.variables.get(name).filter(|_| left.ends_with('+'));
            let value = format!("{} {}", earlier.map_or("", String::as_str), self.expand(value));
            let value = &value[..value.floor_char_boundary(LONGEST_VALUE)];
            self.variables.insert(name.to_owned(), value.trim().to_owned());
        } else if !after_colons.split(';').next().unwrap_or_default().contains('=') {
            let has_recipe = after_colons.contains(';');
            for name in self.expand(left).split_whitespace().map(str::to_owned) {
                self.targets.push(Target {
                    name,
                    path: path.to_owned(),
                    span: span.clone(),
                    has_recipe,
                });
            }
        }
    }

    /// Fills in `$(NAME)` and `${NAME}`. Functions and unknown variables come to nothing.
    fn expand(&self, text: &str) -> String {
        let mut parts = text.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let reference =
                part.strip_prefix(['(', '{']).and_then(|rest| rest.split_once([')', '}']));
            let (name, rest) = reference.unwrap_or_default();
            let value = self.variables.get(name).filter(|_| expanded.len() < LONGEST_VALUE);
            expanded.extend([value.map_or("", String::as_str), rest]);
        }
        expanded
    }
}
