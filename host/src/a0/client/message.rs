//! What goes to A0, and what comes back.

use reqwest::RequestBuilder;
use reqwest::header::CONTENT_TYPE;
use serde::de::DeserializeOwned;
use serde_json::Value;

const MAX_BODY: usize = 32 << 20;

/// What A0 made of a request that it was alive to take.
pub type Answer<T> = std::result::Result<T, Refusal>;

/// A0 said no, or stayed healthy and never finished, or the client held back a request that would
/// damage it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// In A0's words where it had any. This may be a whole traceback.
    pub message: String,
}

impl Refusal {
    pub(in crate::a0) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    /// Starts with `/`, and may have a query. It cannot name another host.
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn get(path: impl Into<String>) -> Self {
        Self { method: "GET".into(), path: path.into(), headers: Vec::new(), body: Vec::new() }
    }

    pub fn post(path: impl Into<String>, json: &Value) -> Self {
        let headers = vec![(CONTENT_TYPE.to_string(), "application/json".into())];
        Self { method: "POST".into(), path: path.into(), headers, body: json.to_string().into() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Response {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub(super) fn header_values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.headers.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The JSON of a success. A0 reports some failures by status, and others as `error` in a 200.
    pub(in crate::a0) fn json<T: DeserializeOwned>(&self) -> Answer<T> {
        let refusal = || Refusal::new(format!("HTTP {}: {}", self.status, self.text().trim()));
        let value: Value = serde_json::from_slice(&self.body)
            .ok()
            .filter(|_| self.status == 200)
            .ok_or_else(refusal)?;
        if value["ok"] == false || value["success"] == false {
            return Err(value["error"].as_str().map_or_else(refusal, Refusal::new));
        }
        serde_json::from_value(value).map_err(|_| refusal())
    }
}

pub(super) async fn read(request: RequestBuilder) -> reqwest::Result<Answer<Response>> {
    let mut response = request.send().await?;
    let headers = (response.headers().iter())
        .map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
        })
        .collect();
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_BODY {
            return Ok(Err(Refusal::new(format!(
                "the answer is larger than {} MiB",
                MAX_BODY >> 20
            ))));
        }
    }
    Ok(Ok(Response { status: response.status().as_u16(), headers, body }))
}
