//! Matches a step's text, and takes its arguments out.

use std::collections::HashMap;

use cucumber_expressions::{Expression, SingleExpression};
use regex::Regex;
use serde_json::Value;

pub(super) enum Pattern {
    /// A Cucumber expression, with the type of each parameter.
    Expression(Regex, Vec<String>),
    Regex(Regex),
    /// The texts that a JavaScript regular expression matched, each with its groups.
    Matched(HashMap<String, Vec<Option<String>>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Argument {
    /// None for a group that took no part in the match.
    pub text: Option<String>,
    is_number: bool,
}

impl Argument {
    fn plain(text: Option<impl Into<String>>) -> Self {
        Self { text: text.map(Into::into), is_number: false }
    }

    pub(crate) fn to_json(&self) -> Value {
        let number =
            self.text.as_ref().filter(|_| self.is_number).and_then(|it| it.parse::<f64>().ok());
        number.map_or_else(|| self.text.clone().into(), Value::from)
    }
}

impl Pattern {
    /// A regular expression if it starts with `^`, or else a Cucumber expression.
    pub(super) fn parse(pattern: &str) -> Result<Self, String> {
        match pattern.starts_with('^') {
            true => Regex::new(pattern).map(Self::Regex).map_err(|error| error.to_string()),
            false => Self::expression(pattern),
        }
    }

    pub(super) fn expression(pattern: &str) -> Result<Self, String> {
        let regex = Expression::regex(pattern).map_err(|error| error.to_string())?;
        let parts = Expression::parse(pattern).map_err(|error| error.to_string())?.0;
        let types = parts.iter().filter_map(|part| match part {
            SingleExpression::Parameter(parameter) => Some(parameter.input.to_string()),
            _ => None,
        });
        Ok(Self::Expression(regex, types.collect()))
    }

    /// None unless it matches.
    pub(super) fn arguments(&self, text: &str) -> Option<Vec<Argument>> {
        Some(match self {
            Self::Matched(texts) => texts.get(text)?.iter().cloned().map(Argument::plain).collect(),
            Self::Regex(regex) => {
                let groups = regex.captures(text)?;
                groups
                    .iter()
                    .skip(1)
                    .map(|group| Argument::plain(group.map(|it| it.as_str())))
                    .collect()
            }
            Self::Expression(regex, types) => {
                // A `{string}` has a group for each kind of quote, of which one takes part.
                let groups = regex.captures(text)?;
                let argument = |(group, kind): (regex::Match, &String)| match kind.as_str() {
                    "string" => Argument::plain(Some(
                        group.as_str().replace("\\\"", "\"").replace("\\'", "'"),
                    )),
                    kind => Argument {
                        text: Some(group.as_str().into()),
                        is_number: matches!(kind, "int" | "float"),
                    },
                };
                groups.iter().skip(1).flatten().zip(types).map(argument).collect()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn arguments(pattern: &str, text: &str) -> Option<Value> {
        Some(
            Pattern::parse(pattern)
                .unwrap()
                .arguments(text)?
                .iter()
                .map(Argument::to_json)
                .collect(),
        )
    }

    #[test]
    fn parameters_keep_their_order_and_their_types() {
        let pattern = "{string} has {int} chat(s)/tab(s) of {float} MB in {word}{}";
        let found = arguments(pattern, r"'Ada \'L\'' has -2 tabs of 1.5 MB in x7");
        assert_eq!(found, Some(json!(["Ada 'L'", -2.0, 1.5, "x7", ""])));
        assert_eq!(arguments("I see {string}", r#"I see "" now"#), None);
        assert_eq!(arguments(r"^(a)?(\d+)$", "12"), Some(json!([null, "12"])));
        assert!(Pattern::parse("I see {colour}").is_err());
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_pattern_panics(pattern in r"[a é(){}/\\^$*.]{0,12}") {
            if let Ok(parsed) = Pattern::parse(&pattern) {
                let count = parsed.arguments("a é").map_or(0, |found| found.len());
                assert!(count <= pattern.matches(['{', '(']).count());
            }
        }
    }
}
