//! Logging in to A0: its session cookie and its CSRF token.

use std::collections::BTreeMap;

use reqwest::RequestBuilder;
use reqwest::header::{COOKIE, ORIGIN};
use serde::Deserialize;
use url::Url;

use super::{Client, Credentials, Request, Response};
use crate::error::{Error, Result};
use crate::util::mutex::lock;

const LOGIN_HELP: &str =
    "give A0's user name and password in the URL, as http://USER:PASSWORD@HOST:PORT";

#[derive(Clone)]
pub struct Session {
    pub url: Url,
    cookies: BTreeMap<String, String>,
    token: String,
}

impl Session {
    pub fn anonymous(url: Url) -> Self {
        Self { url, cookies: BTreeMap::new(), token: String::new() }
    }

    /// The URL of a path, which fails for anything that would lead away from A0.
    pub fn resolve(&self, path: &str) -> Result<Url> {
        (self.url.join(path).ok())
            .filter(|url| path.starts_with('/') && url.origin() == self.url.origin())
            .ok_or_else(|| Error::no_verdict(format!("`{path}` is not a path on A0")))
    }

    pub fn sign(&self, request: RequestBuilder) -> RequestBuilder {
        let cookies: Vec<_> =
            self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
        request.header(COOKIE, cookies.join("; ")).header("X-CSRF-Token", &self.token)
    }

    fn take_cookies(&mut self, response: &Response) {
        let pairs = response
            .header_values("set-cookie")
            .filter_map(|cookie| cookie.split(';').next()?.split_once('='));
        self.cookies.extend(pairs.map(|(name, value)| (name.into(), value.into())));
    }
}

/// Whether A0 turned a request away, unread, because it no longer knows the session. It never says
/// 401.
pub fn was_lost(response: &Response) -> bool {
    match response.status {
        302 => response
            .header_values("location")
            .any(|target| target.split('?').next() == Some("/login")),
        403 => response.body.starts_with(b"CSRF token missing or invalid"),
        _ => false,
    }
}

impl Client {
    /// Names and values of the cookies that log a browser in, for the path `/` of [`Client::url`].
    pub async fn cookies(&self) -> Result<Vec<(String, String)>> {
        // Renews the session if A0 has restarted.
        let _ = self.request(&Request::get("/api/csrf_token")).await?;
        Ok(lock(&self.session).cookies.clone().into_iter().collect())
    }

    pub(in crate::container) async fn log_in_at(&self, url: Url) -> Result<()> {
        let mut session = Session::anonymous(url);
        if let Some(Credentials { username, password }) = &self.credentials {
            let form = [("username", username), ("password", password)];
            // A wrong password gives 200 and no cookie, which shows at the next step.
            session.take_cookies(
                &self.fetch(self.http.post(session.resolve("/login")?).form(&form)).await?,
            );
        }

        // Without a login A0 wants an origin, and saves the first one that is not loopback to its
        // own `.env`. So the true one is sent only if loopback is refused, which means that a list
        // is saved already.
        let origin = session.url.origin().ascii_serialization();
        if self.get_token(&mut session, "http://localhost").await?.is_err() {
            self.get_token(&mut session, &origin).await?.map_err(|refusal| {
                Error::no_verdict(format!("A0 gave no CSRF token: {refusal}"))
                    .help("add its URL to ALLOWED_ORIGINS")
            })?;
        }
        *lock(&self.session) = session;
        Ok(())
    }

    async fn get_token(&self, session: &mut Session, origin: &str) -> Result<super::Answer<()>> {
        #[derive(Deserialize)]
        struct Grant {
            token: String,
            runtime_id: String,
        }

        let request =
            session.sign(self.http.get(session.resolve("/api/csrf_token")?)).header(ORIGIN, origin);
        let response = self.fetch(request).await?;
        if was_lost(&response) {
            let problem =
                if self.credentials.is_some() { "refused the login" } else { "asks for a login" };
            return Err(
                Error::no_verdict(format!("A0 at {} {problem}", session.url)).help(LOGIN_HELP)
            );
        }
        // The token lives in the session cookie, so this new cookie must replace the one from the
        // login.
        session.take_cookies(&response);
        Ok(response.json::<Grant>().map(|grant| {
            session.cookies.insert(format!("csrf_token_{}", grant.runtime_id), grant.token.clone());
            session.token = grant.token;
        }))
    }
}

/// The root of an A0, and the credentials that its URL held.
pub fn split_url(text: &str) -> Result<(Url, Option<Credentials>)> {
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
