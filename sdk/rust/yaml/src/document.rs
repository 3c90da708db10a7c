//! A YAML file of the repository.

use std::rc::Rc;

use a0kit_sdk::{Finding, Repo};

use super::{Limits, Node, parse};

/// A file that parsed.
#[derive(Debug)]
pub struct Document {
    pub path: String,
    pub text: String,
    /// Null for a file that is empty or holds only comments.
    pub root: Node,
}

/// Parses a file, once for all rules. The error is ready to report.
pub fn load(repo: &Repo, path: &str) -> Result<Rc<Document>, Box<Finding>> {
    let read = || {
        let text = repo.text(path).map_err(|error| Finding::unreadable(path, &error))?;
        let root = parse(&text, Limits::of(repo)).map_err(|error| {
            Finding::new(format!("`{path}` does not load as YAML: {}", error.message))
                .span(path, error.offset..error.offset)
                .help(error.help)
        })?;
        Ok(Rc::new(Document { path: path.to_owned(), text, root }))
    };
    Result::clone(&repo.memo(path, read))
}

impl Document {
    /// A finding on `node`.
    pub fn finding(&self, node: &Node, message: impl Into<String>) -> Finding {
        Finding::new(message).span(&self.path, node.span.clone())
    }

    /// How `node` is written.
    pub fn source(&self, node: &Node) -> &str {
        self.text.get(node.span.clone()).unwrap_or_default()
    }
}
