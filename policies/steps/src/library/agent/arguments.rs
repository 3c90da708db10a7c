//! The arguments of a tool, in the three ways that a step can give them.

use a0kit_sdk::live::steps::Step;
use a0kit_sdk::live::{Failure, Result, Value};
use serde_json::{Deserializer, Map};

const FORMS: &str = r#"pairs such as `text="milk", count=2`, or a JSON object"#;

pub fn of(step: &Step) -> Result<Value> {
    let written = step.arguments.get(1).into_iter().chain(&step.doc_string);
    let mut arguments = Map::new();
    for text in written {
        arguments.extend(parse(text.trim()).ok_or_else(|| wrong(FORMS, text))?);
    }
    for row in &step.table {
        let [name, cell] = &row[..] else {
            return Err(wrong("a name and a value in each row", &row.join(" | ")));
        };
        let value = serde_json::from_str(cell).unwrap_or_else(|_| cell.as_str().into());
        arguments.insert(name.clone(), value);
    }
    if step.text.ends_with(':') && step.table.is_empty() && step.doc_string.is_none() {
        return Err(wrong("a table or a doc string under the step", "neither"));
    }
    Ok(arguments.into())
}

fn wrong(expected: &str, found: &str) -> Failure {
    Failure::mismatch("the tool's arguments", expected, found)
}

fn parse(mut text: &str) -> Option<Map<String, Value>> {
    if text.starts_with('{') {
        return serde_json::from_str(text).ok();
    }
    let mut pairs = Map::new();
    while !text.is_empty() {
        let (name, rest) = text.split_at(text.find(['=', ' '])?);
        let rest = rest.trim_start().trim_start_matches('=');
        let mut values = Deserializer::from_str(rest).into_iter();
        pairs.insert(name.into(), values.next()?.ok()?);
        let rest = rest[values.byte_offset()..].trim_start_matches([',', ' ', '\n']);
        text = rest.strip_prefix("and ").unwrap_or(rest);
    }
    Some(pairs)
}

#[cfg(test)]
mod tests {
    use a0kit_sdk::live::json;
    use a0kit_sdk::live::steps::StepKind;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn step(inline: Option<&str>, table: &[[&str; 2]], doc_string: Option<&str>) -> Step {
        Step {
            kind: StepKind::Action,
            text: if inline.is_some() { "with" } else { "with:" }.into(),
            arguments: ["tool"].into_iter().chain(inline).map(Into::into).collect(),
            table: table.iter().map(|row| row.map(Into::into).into()).collect(),
            doc_string: doc_string.map(Into::into),
        }
    }

    #[test]
    fn each_form_gives_the_same_arguments() {
        let expected = json!({ "text": "a, \"b\" and c=1", "count": 2, "id": "7", "all": true });
        let steps = [
            step(Some(r#"text="a, \"b\" and c=1", count=2, id = "7" all=true"#), &[], None),
            step(
                Some(r#"text "a, \"b\" and c=1" and count 2 and id "7", and all true"#),
                &[],
                None,
            ),
            step(Some(&expected.to_string()), &[], None),
            step(None, &[], Some(&format!("{expected:#}\n"))),
            step(
                None,
                &[["text", "a, \"b\" and c=1"], ["count", "2"], ["id", "\"7\""], ["all", "true"]],
                None,
            ),
        ];
        for step in steps {
            assert_eq!(of(&step), Ok(expected.clone()), "{step:?}");
        }
    }

    #[test]
    fn what_is_no_argument_is_refused() {
        for inline in ["text=milk", "\"milk\"", "[1]", "{\"a\": }", "a=1 b"] {
            assert_eq!(of(&step(Some(inline), &[], None)), Err(wrong(FORMS, inline)));
        }
        assert!(of(&step(None, &[], None)).is_err());
    }

    proptest::proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_survives_as_a_value(text in r#"[a é,="\\\n]{0,12}"#) {
            let written = format!("a={}, b=1", Value::from(text.as_str()));
            assert_eq!(parse(&written).map(Value::from), Some(json!({ "a": text, "b": 1 })));
        }
    }
}
