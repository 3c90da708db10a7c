//! Secrets in JSON, or in YAML that was read as JSON.

use serde_json::{Map, Value};

use super::known;
use super::names::{certainty, holds_secret, is_placeholder, looks_generated};
use super::text::{learn_variable, mask};

/// Learns the secrets at any depth, even in JSON that is kept in a string.
pub(crate) fn learn_json(value: &Value) {
    visit("", &mut value.clone(), &mut |name, scalar| match scalar {
        Value::String(text) => match serde_json::from_str(text) {
            Ok(inner @ (Value::Object(_) | Value::Array(_))) => {
                learn_json(&Map::from_iter([(name.to_owned(), inner)]).into());
            }
            _ => learn_variable(name, text),
        },
        Value::Number(number) => learn_variable(name, &number.to_string()),
        _ => {}
    });
}

/// For what a user gives a plugin. A generated value is a secret under any name, and so is any value
/// under one of `passwords`.
pub(crate) fn learn_settings(value: &Value, passwords: &[String]) {
    learn_json(value);
    visit("", &mut value.clone(), &mut |name, scalar| {
        let is_password = passwords.iter().any(|it| it.eq_ignore_ascii_case(name));
        if let Some(text) = scalar.as_str()
            && (looks_generated(text) || (is_password && !is_placeholder(text)))
        {
            known::add(text);
        }
    });
}

/// Only values change, so the result is still JSON of the same structure.
pub(crate) fn mask_json(value: &mut Value) {
    visit("", value, &mut |name, scalar| match scalar {
        Value::String(text) if holds_secret(name, text) => *text = "*".repeat(text.len()),
        Value::String(text) => *text = mask(std::mem::take(text)),
        Value::Number(number) if holds_secret(name, &number.to_string()) => *scalar = "***".into(),
        _ => {}
    });
}

/// Gives each scalar with the name that it stands under.
fn visit(name: &str, value: &mut Value, each: &mut impl FnMut(&str, &mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit(name, item, each)),
        Value::Object(members) => {
            // Headers and variables are often listed as pairs.
            let label = members.get("name").and_then(Value::as_str).map(str::to_owned);
            let label = label.filter(|label| certainty(label).is_some());
            let group = certainty(name).map(|_| name);
            for (key, member) in members {
                let name = match (&label, group) {
                    (Some(label), _) if key == "value" || key == "default" => label.clone(),
                    (_, Some(group)) => format!("{group}_{key}"),
                    _ => key.clone(),
                };
                visit(&name, member, each);
            }
        }
        scalar => each(name, scalar),
    }
}
