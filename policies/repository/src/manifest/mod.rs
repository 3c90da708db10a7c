//! `plugin.yaml`, and the `meta.yaml` beside it.

pub mod a0_version;
pub mod always_enabled;
pub mod incomplete;
pub mod invalid;
pub mod meta_drift;
pub mod missing;
pub mod name;
mod release_range;
pub mod settings_section;
#[cfg(test)]
mod tests;

use a0kit_sdk::{Finding, Place, Repo};
use syntax::yaml::{Document, Node, Value};

/// Reports a fault for which no release of A0 installs the plugin.
fn refuse(repo: &Repo, finding: Finding) {
    let offset = if let Place::Span(span) = &finding.place { span.start } else { 0 };
    let path = finding.path.as_deref().unwrap_or_default();
    repo.a0().needs_releases(0, "A0 needs a valid manifest", path, offset);
    repo.report(finding);
}

/// What A0's model makes of a flag. It also takes a few strings, and the numbers 0 and 1.
fn flag(node: &Node) -> Option<bool> {
    let text = node.scalar()?.to_ascii_lowercase();
    let number = matches!(node.value, Value::Number(_));
    match text.as_str() {
        "true" | "yes" | "on" | "t" | "y" | "1" => Some(true),
        "false" | "no" | "off" | "f" | "n" | "0" => Some(false),
        "1.0" if number => Some(true),
        "0.0" if number => Some(false),
        _ => None,
    }
}

/// Gives `finding` the remedy for a `node` that should have been a string.
pub fn with_quotes(finding: Finding, document: &Document, node: &Node) -> Finding {
    let source = document.source(node);
    let is_bare = source.chars().all(|c| c.is_ascii_alphanumeric() || "+-_.: ".contains(c));
    if node.scalar().is_none() || !is_bare {
        return finding.help("write a string here");
    }
    let quoted = format!("\"{source}\"");
    finding.help(format!("quote it: `{quoted}`")).edit(&document.path, node.span.clone(), quoted)
}
