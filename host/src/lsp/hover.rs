//! The manual of each rule that has a finding under the cursor.

use std::collections::BTreeSet;

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Position, Range};

use super::documents::Document;
use super::workspace::Workspace;
use crate::output::catalogue::{self, Format};

pub(super) fn manuals(workspace: &Workspace, document: &Document, at: Position) -> Option<Hover> {
    let problems = workspace.problems_at(document, Range { start: at, end: at });
    let mut seen = BTreeSet::new();
    let rules = problems.iter().filter_map(|(plugin, problem)| plugin.rule_of(problem));
    let rules: Vec<_> = rules.filter(|&it| seen.insert(&it.rule().id)).cloned().collect();
    // The manual may be a stranger's, and an editor would fetch its images.
    let value = catalogue::explain(&rules, Format::Markdown).replace("![", "!\u{200b}[");
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value });
    (!rules.is_empty()).then_some(Hover { contents, range: None })
}
