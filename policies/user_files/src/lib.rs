//! What the plugin has written for the user while it was used, which is no residue.
//!
//! The record is a file in the container, because the rules that write it and those that read it
//! run in different stages. It goes when A0 is restored.

use std::collections::BTreeSet;

use a0_files::written::FOR_THE_USER;
use a0kit_sdk::live::exec::{self, Command};
use a0kit_sdk::live::{Value, json, plugin};
use a0kit_sdk::{Outcome, Stop};

const RECORD: &str = "/tmp/a0kit-user-files.json";

/// The first call after an install starts the record, and each later one brings it up to date.
///
/// `values` are the arguments of the calls to come. One that names a new path is watched too, and
/// so is A0's working folder for `.`.
pub fn record(values: &[&str]) -> Outcome {
    let manifest = format!("{}/plugin.yaml", plugin::folder());
    let question = json!({
        "record": RECORD, "manifest": manifest, "folders": FOR_THE_USER, "values": values
    });
    let script = Command::python(&["-I", "-S", "-c", include_str!("record.py")]);
    let output = script.input(question.to_string()).run()?;
    match output.succeeded() {
        true => Ok(()),
        false => Err(Stop::Other(format!("cannot list the user's files: {}", output.transcript()))),
    }
}

/// The paths that were added, changed or deleted, and the record itself.
pub fn written() -> Outcome<BTreeSet<String>> {
    let json = exec::read_file(RECORD)?.unwrap_or_default();
    let record: Value = serde_json::from_slice(&json).unwrap_or_default();
    let paths = record["written"].as_array().into_iter().flatten().filter_map(Value::as_str);
    Ok(paths.chain([RECORD]).map(Into::into).collect())
}
