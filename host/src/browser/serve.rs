//! Answers a page's requests under a URL prefix from a local folder, in place of a CDN.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use cap_std::fs::Dir;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::util::files;

const LARGEST_FILE: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) struct Served {
    /// Ends in `/`.
    prefix: String,
    folder: Arc<Dir>,
}

impl Served {
    /// None unless `prefix` is an HTTP URL.
    pub(crate) fn new(prefix: &str, folder: Dir) -> Option<Self> {
        let url =
            url::Url::parse(prefix).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        let prefix = format!("{}/", url.as_str().trim_end_matches('/'));
        Some(Self { prefix, folder: Arc::new(folder) })
    }

    pub(super) fn pattern(&self) -> Value {
        json!({ "urlPattern": format!("{}*", self.prefix) })
    }
}

/// The parameters of `Fetch.fulfillRequest` for a paused request. The longest prefix wins.
pub(super) fn answer(served: &[Served], paused: &Value) -> Value {
    let url = paused["request"]["url"].as_str().unwrap_or_default();
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let fitting = served.iter().filter_map(|it| Some((it, url.strip_prefix(&it.prefix)?)));
    let body = fitting.min_by_key(|(_, path)| path.len()).and_then(|(served, path)| {
        let path = percent_decode_str(path).decode_utf8_lossy();
        files::read_in(&served.folder, &*path, LARGEST_FILE).ok()
    });
    let content_type = mime_guess::from_path(url).first_or_octet_stream();
    json!({
        "requestId": paused["requestId"],
        "responseCode": if body.is_some() { 200 } else { 404 },
        "responseHeaders": [
            { "name": "Content-Type", "value": content_type.as_ref() },
            { "name": "Access-Control-Allow-Origin", "value": "*" },
        ],
        "body": BASE64_STANDARD.encode(body.unwrap_or_default()),
    })
}
