//! Reads a GitHub workflow for a comparison with its template.

use a0kit_templates::workflow::{Detail, Entry, Shape, statements};
use serde_json::Value;

use crate::util::yaml::{DEFAULT_DEPTH, Document};

/// None if `text` is not YAML.
pub fn parse(text: &str) -> Option<Value> {
    Document::new("", text.into(), DEFAULT_DEPTH).ok()?.parse_loosely().ok()
}

/// Whether two workflows say the same, however each is written.
pub fn are_equivalent(left: &str, right: &str) -> bool {
    let said = |text| -> Option<Vec<_>> {
        Some(statements(&parse(text)?, shape, Detail::Full).into_keys().collect())
    };
    said(left) == said(right)
}

fn shape(value: &Value) -> Shape<&Value> {
    match value {
        Value::Null => Shape::List(Vec::new()),
        Value::Array(items) => Shape::List(items.iter().collect()),
        Value::Object(entries) => {
            // These keys are no nodes, and no place is reported.
            let entry =
                |(name, value): (&String, _)| Entry { name: name.clone(), key: value, value };
            Shape::Mapping(entries.iter().map(entry).collect())
        }
        Value::String(text) => Shape::Scalar(text.clone()),
        other => Shape::Scalar(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::are_equivalent;

    #[test]
    fn the_spelling_of_a_workflow_does_not_count_and_all_else_does() {
        assert!(are_equivalent("on: [a, b]\nif: ${{ x }}", "if: ${{x}}\non: {b: {}, a: }"));
        assert!(are_equivalent("on: a", "on: [a]"));
        assert!(!are_equivalent("steps: [run: a, run: b]", "steps: [run: b, run: a]"));
        assert!(!are_equivalent("uses: a@v1", "uses: a@v2"));
        assert!(!are_equivalent("description: a", "description: b"));
    }
}
