//! Masks the secrets in a report, or in a part of one, before it is shown.
//!
//! It goes through the JSON, so that no field can be forgotten.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Context, Result};
use crate::util::digest::Digest;
use crate::util::secrets;

/// These hold a0kit's own words, or name files that a reader of the report must find.
const KEPT: [&str; 13] = [
    "artifacts",
    "command",
    "evidence",
    "grants",
    "kind",
    "level",
    "profile",
    "rule",
    "speaker",
    "stage",
    "status",
    "verdict",
    "world",
];

pub(crate) fn masked<T: Serialize + DeserializeOwned>(record: &T) -> Result<T> {
    let masked = serde_json::to_value(record).and_then(|mut json| {
        mask(&mut json);
        serde_json::from_value(json)
    });
    masked.or_no_verdict(|| "cannot mask the secrets in the report")
}

fn mask(json: &mut Value) {
    match json {
        Value::String(text) if text.parse::<Digest>().is_err() => {
            *text = secrets::mask(std::mem::take(text));
        }
        Value::Array(items) => items.iter_mut().for_each(mask),
        Value::Object(members) => members.retain(|key, member| match key.as_str() {
            // A masked replacement would be a wrong fix.
            "edits" => {
                let before = member.clone();
                mask(member);
                *member == before
            }
            key if KEPT.contains(&key) => true,
            _ => {
                mask(member);
                true
            }
        }),
        _ => {}
    }
}
