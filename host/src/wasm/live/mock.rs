//! The A0 of `a0kit component test`: answers that a test case lists.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::bindings::api::a0kit::hook::{exec, http};
use super::failure::CallFailure;
use super::mock_agent::MockAgent;
use crate::a0::overlaid;
use crate::error::Error;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Mock {
    /// By method and path, such as `GET /api/health`.
    http: BTreeMap<String, Reply>,
    /// By the program and its arguments, joined with spaces.
    exec: BTreeMap<String, Output>,
    /// The container's files, by absolute path.
    files: BTreeMap<String, String>,
    agent: Option<MockAgent>,
    pub(super) disabled: bool,
    pub(super) default_config: Map<String, Value>,
    #[serde(skip)]
    pub(super) saved_config: Map<String, Value>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Reply {
    /// 200 by default.
    status: Option<u16>,
    /// A string is sent as it is, and anything else as JSON.
    body: Value,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Output {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

impl Mock {
    pub(super) fn send(&self, request: &str) -> Result<http::Response, CallFailure> {
        let Reply { status, body } = listed(&self.http, "http", request)?;
        let body = match body {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            json => json.to_string(),
        };
        Ok(http::Response { status: status.unwrap_or(200), headers: Vec::new(), body: body.into() })
    }

    pub(super) fn run(&self, argv: &[String]) -> Result<exec::Output, CallFailure> {
        let Output { exit_code, stdout, stderr } =
            listed(&self.exec, "exec", &argv.join(" "))?.clone();
        let (stdout, stderr) = (stdout.into(), stderr.into());
        Ok(exec::Output { exit_code: Some(exit_code), stdout, stderr, truncated: false })
    }

    pub(super) fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        self.files.get(path).map(|text| text.clone().into())
    }

    pub(super) fn agent(&mut self) -> Result<&mut MockAgent, CallFailure> {
        let unlisted = || Error::usage("the case lists no `a0.agent`, so no chat can be opened");
        Ok(self.agent.as_mut().ok_or_else(unlisted)?)
    }

    pub(super) fn config(&self) -> Value {
        overlaid(&self.default_config.clone().into(), &self.saved_config)
    }
}

/// A made-up answer could let a case pass for the wrong reason.
fn listed<'a, T>(
    answers: &'a BTreeMap<String, T>,
    key: &str,
    call: &str,
) -> Result<&'a T, CallFailure> {
    let unlisted =
        || Error::usage(format!("the case lists no answer to `{call}` under `a0.{key}`"));
    Ok(answers.get(call).ok_or_else(unlisted)?)
}
