//! Completes the step that is being typed in a feature file.

use cucumber_expressions::{Alternative, Expression, SingleExpression};
use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, InsertTextFormat, Position, Range,
    TextEdit,
};

use super::steps::Steps;
use super::text;

/// None unless the cursor is in a step, after its keyword. The editor picks those that fit.
pub(super) fn complete(
    steps: &Steps,
    feature: &str,
    cursor: Position,
    has_snippets: bool,
) -> Option<Vec<CompletionItem>> {
    let before = text::before(text::lines(feature).get(cursor.line as usize)?, cursor.character);
    let dialect = a0kit_gherkin::dialect_of(&a0kit_text::decode(feature.into()).ok()?).ok()?;
    let (keyword, _) = dialect.step(before.trim_start())?;
    let typed = before.trim_start().strip_prefix(keyword)?.trim_start();
    let start = text::width(before) - text::width(typed);
    let range = Range { start: Position { character: start, ..cursor }, end: cursor };
    let items = steps.patterns().into_iter().filter_map(|(pattern, summary)| {
        let parts = parts(pattern)?;
        let (format, new_text) = match has_snippets {
            true => (InsertTextFormat::Snippet, snippet(&parts)),
            false => (InsertTextFormat::PlainText, plain(&parts)),
        };
        Some(CompletionItem {
            label: pattern.into(),
            kind: Some(CompletionItemKind::Function),
            detail: Some(summary.into()),
            filter_text: Some(plain(&parts)),
            insert_text_format: Some(format),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text })),
            ..CompletionItem::default()
        })
    });
    Some(items.collect())
}

enum Part {
    Text(String),
    /// What the author fills in.
    Blank,
}

/// The shortest step that a pattern matches. None for a regular expression that is more than text
/// and groups.
fn parts(pattern: &str) -> Option<Vec<Part>> {
    if let Some(regex) = pattern.strip_prefix('^') {
        return parts_of_regex(regex.trim_end_matches('$'));
    }
    let text = |escaped: &str| Part::Text(escaped.replace('\\', ""));
    let mut parts = Vec::new();
    for part in Expression::parse(pattern).ok()?.0 {
        match part {
            SingleExpression::Text(it) | SingleExpression::Whitespaces(it) => parts.push(text(&it)),
            SingleExpression::Optional(_) => {}
            SingleExpression::Parameter(it) if *it.input.fragment() == "string" => {
                parts.extend([text("\""), Part::Blank, text("\"")]);
            }
            SingleExpression::Parameter(_) => parts.push(Part::Blank),
            SingleExpression::Alternation(choices) => {
                parts.extend(choices.0.first()?.iter().filter_map(|it| match it {
                    Alternative::Text(it) => Some(text(it)),
                    Alternative::Optional(_) => None,
                }));
            }
        }
    }
    Some(parts)
}

fn parts_of_regex(regex: &str) -> Option<Vec<Part>> {
    let parts = regex.split(['(', ')']).enumerate().map(|(index, piece)| match index % 2 {
        0 => (regex::escape(piece) == piece).then(|| Part::Text(piece.into())),
        _ => Some(Part::Blank),
    });
    parts.collect()
}

fn plain(parts: &[Part]) -> String {
    let texts = parts.iter().filter_map(|part| match part {
        Part::Text(text) => Some(text.as_str()),
        Part::Blank => None,
    });
    texts.collect()
}

fn snippet(parts: &[Part]) -> String {
    let mut blanks = 0;
    let pieces = parts.iter().map(|part| match part {
        Part::Text(text) => text.replace('$', "\\$").replace('}', "\\}"),
        Part::Blank => {
            blanks += 1;
            format!("${{{blanks}}}")
        }
    });
    pieces.collect()
}
