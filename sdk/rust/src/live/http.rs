//! Requests to the A0 under test, as its logged-in user.

use std::borrow::Cow;

pub use super::bindings::a0kit::hook::http::{Request, Response, send, send_within};
use super::{CallError, Failure, Result, Value};

pub fn get(path: &str) -> Result<Response, CallError> {
    send(&Request { method: "GET".into(), path: path.into(), headers: vec![], body: vec![] })
}

pub fn post(path: &str, json: &Value) -> Result<Response, CallError> {
    let headers = vec![("content-type".into(), "application/json".into())];
    let body = json.to_string().into();
    send(&Request { method: "POST".into(), path: path.into(), headers, body })
}

impl Response {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// The body of a success. Any other status, and any other body, fails.
    pub fn json(&self) -> Result<Value> {
        let json = serde_json::from_slice(&self.body).ok().filter(|_| self.status / 100 == 2);
        json.ok_or_else(|| {
            let found = format!("HTTP {}: {}", self.status, self.text().trim());
            Failure::mismatch("A0's answer", "a success with JSON", found)
        })
    }
}
