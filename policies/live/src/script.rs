//! Python scripts of ours, for what only the container can answer.

use a0kit_sdk::live::Value;
use a0kit_sdk::live::exec::Command;
use a0kit_sdk::{Outcome, Stop};
use serde::de::DeserializeOwned;

use crate::excerpt;

/// Runs a script in A0's interpreter. It reads JSON, and its last line is JSON.
pub fn run<T: DeserializeOwned>(script: &str, question: &Value) -> Outcome<T> {
    let output = Command::python(&["-c", script]).input(question.to_string()).run()?;
    serde_json::from_str(output.text().lines().last().unwrap_or_default()).map_err(|_| {
        let stderr = String::from_utf8_lossy(&output.stderr);
        Stop::Other(excerpt::with_tail("its script failed in the container", &stderr))
    })
}
