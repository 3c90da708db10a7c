//! Compares a GitHub workflow with its template, and adds what it lacks.

use std::ops::Range;

use a0kit_templates::workflow::{Detail, Entry, Shape, statements};
use serde_json::Value;

use super::draft::Draft;
use crate::error::Result;
use crate::util::yaml::{DEFAULT_DEPTH, Document};

/// None if `text` is not YAML.
fn parse(text: &str) -> Option<Value> {
    Document::new("", text.into(), DEFAULT_DEPTH).ok()?.parse_loosely().ok()
}

/// What a caller does, as statements such as `permissions: contents: read`.
pub(super) fn meaning(text: &str) -> Vec<String> {
    statements(&parse(text).unwrap_or_default(), shape, Detail::Caller).into_keys().collect()
}

/// Whether two workflows say the same, however each is written.
pub(super) fn are_equivalent(left: &str, right: &str) -> bool {
    let said = |text| -> Option<Vec<_>> {
        Some(statements(&parse(text)?, shape, Detail::Full).into_keys().collect())
    };
    said(left) == said(right)
}

/// Inserts each key of `template` that `file` lacks, and changes no line that is there. Returns the
/// keys for which that is not possible.
pub(super) fn complete(file: &mut Draft, template: &str) -> Result<Vec<String>> {
    let own = Document::new(&file.path, file.text().into(), DEFAULT_DEPTH)?.parse_loosely()?;
    let wanted = parse(template).unwrap_or_default();
    let template = Draft::new(String::new(), Some(template.into()))?;
    let mut lacking = Vec::new();
    for path in missing(&own, &wanted, &[]) {
        // The author may have renamed the job, and it must not run twice.
        let is_job = matches!(path[..], ["jobs"] | ["jobs", _]);
        match with_key(file, &template, &path).filter(|_| !is_job) {
            Some(completed) => *file = completed,
            None => lacking.push(path.join(".")),
        }
    }
    Ok(lacking)
}

/// The topmost keys below `path` that only `wanted` has.
fn missing<'a>(own: &Value, wanted: &'a Value, path: &[&'a str]) -> Vec<Vec<&'a str>> {
    match path {
        // Without its filters a trigger fires more often, which is the author's choice.
        ["on", _] => return Vec::new(),
        ["jobs", _] if called(own) != called(wanted) => return vec![path.into()],
        _ => {}
    }
    let below = |(key, value): (&'a String, &'a Value)| {
        let path = [path, &[key.as_str()]].concat();
        let is_named =
            own == key || own.as_array().is_some_and(|all| all.iter().any(|it| it == key));
        match own.get(key) {
            Some(own) => missing(own, value, &path),
            None if is_named => Vec::new(),
            None => vec![path],
        }
    };
    wanted.as_object().into_iter().flatten().flat_map(below).collect()
}

/// The workflow that a job calls, without its release.
fn called(job: &Value) -> Option<&str> {
    job["uses"].as_str()?.split('@').next()
}

/// `file` with the template's lines for the key at `path`. None unless it then says just that more.
fn with_key(file: &Draft, template: &Draft, path: &[&str]) -> Option<Draft> {
    let (key, parent) = path.split_last()?;
    let pointer: String = parent.iter().map(|name| format!("/{name}")).collect();
    let (mut expected, wanted) = (parse(file.text())?, parse(template.text())?);
    let (own, wanted) = (expected.pointer_mut(&pointer)?, wanted.pointer(&pointer)?.as_object()?);

    let earlier = wanted.keys().take_while(|name| name != key).filter(|it| own.get(it).is_some());
    let (after, indent) = match earlier.last().or_else(|| own.as_object()?.keys().next_back()) {
        Some(sibling) => extent(file, &[parent, &[sibling.as_str()]].concat())?,
        None if own.is_null() => extent(file, parent).map(|(lines, indent)| (lines, indent + 2))?,
        None => return None,
    };
    let (lines, old_indent) = extent(template, path)?;
    let lines =
        template.text()[lines].lines().map(|line| line.get(old_indent..).unwrap_or_default());
    let lines: String = lines.map(|line| format!("\n{:indent$}{line}", "")).collect();
    let mut completed = file.clone();
    completed.splice(after.end..after.end, &lines);

    own[key] = wanted.get(*key)?.clone();
    (parse(completed.text())? == expected).then_some(completed)
}

/// The lines of the key at `path` and of all below it, and how far the key is indented.
fn extent(file: &Draft, path: &[&str]) -> Option<(Range<usize>, usize)> {
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let place = Document::new("", file.text().into(), DEFAULT_DEPTH).ok()?.locate(path);
    let mut lines = file.lines().skip(place.line?.checked_sub(1)? as usize);
    let (start, first) = lines.next()?;
    let (indent, mut end) = (indent_of(first), start + first.len());
    for (at, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let is_item = indent_of(line) == indent && line.trim_start().starts_with("- ");
        if indent_of(line) > indent || is_item {
            end = at + line.len();
        } else if !line.trim_start().starts_with('#') {
            break;
        }
    }
    Some((start..end, indent))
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
    use proptest::prelude::*;

    use super::*;

    const TEMPLATE: &str = include_str!("../../templates/workflows/plugin-e2e.yml");
    const OWN: [&str; 8] = [
        "# mine",
        "",
        "env: {A: b}",
        "  mine: x",
        "    with: {a: b}",
        "  - item",
        "run: |",
        "x: [é",
    ];

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn completing_a_caller_only_adds_lines_and_once_is_enough(
            cuts in prop::collection::vec(0..19usize, 0..4),
            additions in prop::collection::vec((0..15usize, prop::sample::select(&OWN[..])), 0..3),
        ) {
            let kept = TEMPLATE.lines().enumerate().filter(|(number, _)| !cuts.contains(number));
            let mut lines: Vec<_> = kept.map(|(_, line)| line).collect();
            additions.into_iter().for_each(|(at, line)| lines.insert(at, line));
            let mut file = Draft::new("f".into(), Some(lines.join("\n").into())).unwrap();
            if let Ok(lacking) = complete(&mut file, TEMPLATE) {
                let once = file.after();
                let mut rest = once.split('\n');
                prop_assert!(lines.iter().all(|line| rest.any(|it| it == *line)), "{once}");
                prop_assert_eq!(complete(&mut file, TEMPLATE).unwrap(), lacking);
                prop_assert_eq!(file.after(), once);
            }
        }
    }

    #[test]
    fn the_spelling_of_a_workflow_does_not_count_and_all_else_does() {
        assert!(are_equivalent("on: [a, b]\nif: ${{ x }}", "if: ${{x}}\non: {b: {}, a: }"));
        assert!(are_equivalent("on: a", "on: [a]"));
        assert!(!are_equivalent("steps: [run: a, run: b]", "steps: [run: b, run: a]"));
        assert!(!are_equivalent("uses: a@v1", "uses: a@v2"));
        assert!(!are_equivalent("description: a", "description: b"));
    }
}
