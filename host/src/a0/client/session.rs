//! A login to A0: its session cookie and its CSRF token.

use std::collections::BTreeMap;

use reqwest::RequestBuilder;
use reqwest::header::COOKIE;
use url::Url;

use super::Response;
use crate::error::{Error, Result};
use crate::util::secrets;

#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

#[derive(Clone)]
pub(super) struct Session {
    pub url: Url,
    cookies: BTreeMap<String, String>,
    token: String,
}

impl Session {
    pub(super) fn anonymous(url: Url) -> Self {
        Self { url, cookies: BTreeMap::new(), token: String::new() }
    }

    /// The URL of a path, which fails for anything that would lead away from A0.
    pub(super) fn resolve(&self, path: &str) -> Result<Url> {
        (self.url.join(path).ok())
            .filter(|url| path.starts_with('/') && url.origin() == self.url.origin())
            .ok_or_else(|| Error::no_verdict(format!("`{path}` is not a path on A0")))
    }

    pub(super) fn sign(&self, request: RequestBuilder) -> RequestBuilder {
        let cookies: Vec<_> =
            self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        request.header(COOKIE, cookies.join("; ")).header("X-CSRF-Token", &self.token)
    }

    pub(super) fn cookies(&self) -> Vec<(String, String)> {
        self.cookies.clone().into_iter().collect()
    }

    pub(super) fn set_token(&mut self, runtime_id: &str, token: String) {
        secrets::add(&token);
        self.cookies.insert(format!("csrf_token_{runtime_id}"), token.clone());
        self.token = token;
    }

    pub(super) fn take_cookies(&mut self, response: &Response) {
        let pairs = response
            .header_values("set-cookie")
            .filter_map(|cookie| cookie.split(';').next()?.split_once('='));
        for (name, value) in pairs {
            secrets::add(value);
            self.cookies.insert(name.into(), value.into());
        }
    }
}

/// Whether A0 turned a request away, unread, because it no longer knows the session. It never says
/// 401.
pub(super) fn was_lost(response: &Response) -> bool {
    match response.status {
        302 => response
            .header_values("location")
            .any(|target| target.split('?').next() == Some("/login")),
        403 => response.body.starts_with(b"CSRF token missing or invalid"),
        _ => false,
    }
}

/// The root of an A0, and the credentials that its URL held.
pub(super) fn split_url(text: &str) -> Result<(Url, Option<Credentials>)> {
    // The text is not repeated, because it may hold a password.
    let invalid = || {
        Error::usage("the URL of A0 is not an HTTP URL")
            .help("write it like http://localhost:50080")
    };
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(invalid)?;
    let decode =
        |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
    let credentials = (!url.username().is_empty()).then(|| Credentials {
        username: decode(url.username()),
        password: decode(url.password().unwrap_or_default()),
    });
    Ok((Url::parse(&url.origin().ascii_serialization()).map_err(|_| invalid())?, credentials))
}
