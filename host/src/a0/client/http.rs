//! Sends requests to A0, and tells a slow answer from a dead A0.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::header::ORIGIN;
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::message::{Answer, Refusal, Request, Response, read};
use super::session::{self, Credentials, Session, was_lost};
use super::user_data::UserData;
use crate::error::{Context, Error, Result, with_causes};
use crate::util::mutex::lock;
use crate::util::secrets;

/// How often A0's health is checked while it works on a request.
const WATCH_INTERVAL: Duration = Duration::from_secs(2);

const LOGIN_HELP: &str =
    "give A0's user name and password in the URL, as http://USER:PASSWORD@HOST:PORT";

/// Logs in again by itself when A0 has restarted. Clones share the session.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    credentials: Option<Credentials>,
    session: Arc<Mutex<Session>>,
    /// How long A0 may take over a request that runs no plugin code.
    max_silence: Duration,
    time_limit: Duration,
    user_data: Option<Arc<UserData>>,
}

impl Client {
    /// Logs in to an A0 that somebody else runs. Credentials may also be part of the URL.
    pub async fn attach(url: &str, credentials: Option<Credentials>) -> Result<Self> {
        let (url, in_url) = session::split_url(url)?;
        Self::open(url, credentials.or(in_url), Duration::from_secs(60)).await
    }

    pub(in crate::a0) async fn open(
        url: Url,
        credentials: Option<Credentials>,
        max_silence: Duration,
    ) -> Result<Self> {
        credentials.iter().for_each(|login| secrets::add(&login.password));
        crate::util::tls::prepare();
        // A0 answers a lost session with a redirect. An idle connection that it closed would look
        // like its death.
        let mut builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .pool_max_idle_per_host(0);
        if url.scheme() == "http" {
            builder = builder.no_proxy().tls_certs_only([]);
        }
        let client = Self {
            http: builder.build().or_no_verdict(|| "could not set up an HTTP client")?,
            credentials,
            session: Arc::new(Mutex::new(Session::anonymous(url.clone()))),
            max_silence,
            time_limit: Duration::from_secs(10 * 60),
            user_data: None,
        };
        client.version().await?;
        client.log_in_at(url).await?;
        Ok(client)
    }

    /// The same client with another limit for each request, in place of ten minutes.
    pub fn with_time_limit(&self, time_limit: Duration) -> Self {
        Self { time_limit, ..self.clone() }
    }

    pub(super) fn with_user_data(&self, data: UserData) -> Self {
        Self { user_data: Some(data.into()), ..self.clone() }
    }

    /// None for an A0 that a0kit booted.
    pub fn user_data(&self) -> Option<&Arc<UserData>> {
        self.user_data.as_ref()
    }

    pub fn url(&self) -> Url {
        lock(&self.session).url.clone()
    }

    /// `None` if this A0 asks for no login.
    pub fn credentials(&self) -> Option<&Credentials> {
        self.credentials.as_ref()
    }

    /// Checks that A0 is alive. Its health call would do, but that starts Git processes which
    /// linger.
    pub async fn ping(&self) -> Result<()> {
        let login_page = lock(&self.session).resolve("/login")?;
        match self.fetch(self.http.get(login_page)).await?.status {
            status @ 502..=504 => Err(self.silent(&format!("a proxy says HTTP {status}"))),
            _ => Ok(()),
        }
    }

    /// A0's release, such as `v2.6`. It knows none if Git fails there.
    pub async fn version(&self) -> Result<Option<String>> {
        let session = lock(&self.session).clone();
        let response = self.fetch(self.http.get(session.resolve("/api/health")?)).await?;
        let health = response
            .json::<Value>()
            .ok()
            .filter(|health| health.get("gitinfo").is_some())
            .ok_or_else(|| {
                Error::no_verdict(format!(
                    "{} does not answer like Agent Zero (HTTP {})",
                    session.url, response.status
                ))
                .help("check the URL, and that /api/health is reachable there")
            })?;
        Ok(health["gitinfo"]["short_tag"].as_str().filter(|tag| !tag.is_empty()).map(String::from))
    }

    /// Any request to this A0, with the session and the CSRF token added. Any status is a
    /// [`Response`].
    pub async fn request(&self, request: &Request) -> Result<Answer<Response>> {
        let request = match self.user_data.as_ref().map(|data| data.screen_request(request)) {
            Some(Ok(screened)) => &{ screened },
            Some(Err(refusal)) => return Ok(Err(refusal)),
            None => request,
        };
        let Ok(method) = Method::from_bytes(request.method.as_bytes()) else {
            return Ok(Err(Refusal::new(format!("`{}` is not an HTTP method", request.method))));
        };
        let answer = self.send(method, &request.path, |builder| {
            let builder = request
                .headers
                .iter()
                .fold(builder, |builder, (name, value)| builder.header(name, value));
            builder.body(request.body.clone())
        });
        let answer = answer.await?;
        if let Ok(response) = &answer {
            secrets::learn_json(&serde_json::from_slice(&response.body).unwrap_or_default());
            self.user_data.iter().for_each(|data| data.note_response(&request.path, response));
        }
        Ok(answer)
    }

    /// Opens a chat, which runs every `agent_init` extension, and returns its id.
    pub async fn create_chat(&self) -> Result<Answer<String>> {
        #[derive(Deserialize)]
        struct Chat {
            ctxid: String,
        }

        Ok(self.post::<Chat>("/api/chat_create", &json!({})).await?.map(|chat| chat.ctxid))
    }

    pub async fn remove_chat(&self, id: &str) -> Result<Answer<()>> {
        Ok(self.post::<Value>("/api/chat_remove", &json!({ "context": id })).await?.map(drop))
    }

    /// A0's settings, as an object. Passwords are masked, but not every token is.
    pub async fn settings(&self) -> Result<Answer<Value>> {
        #[derive(Deserialize)]
        struct Settings {
            settings: Value,
        }

        Ok(self
            .post::<Settings>("/api/settings_get", &json!({}))
            .await?
            .map(|answer| answer.settings))
    }

    pub(super) async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        json: &Value,
    ) -> Result<Answer<T>> {
        Ok(self.request(&Request::post(path, json)).await?.and_then(|response| response.json()))
    }

    pub(super) async fn send(
        &self,
        method: Method,
        path: &str,
        fill: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Answer<Response>> {
        let mut renewed = false;
        loop {
            let session = lock(&self.session).clone();
            let Ok(url) = session.resolve(path) else {
                return Ok(Err(Refusal::new(format!(
                    "`{path}` is not a path on A0, such as /api/health"
                ))));
            };
            match self.watch(fill(session.sign(self.http.request(method.clone(), url)))).await? {
                Ok(response) if !renewed && was_lost(&response) => {
                    self.log_in_at(session.url).await?
                }
                answer => return Ok(answer),
            }
            renewed = true;
        }
    }

    /// Waits for a request that may run plugin code, for as long as A0 stays healthy.
    async fn watch(&self, request: RequestBuilder) -> Result<Answer<Response>> {
        let death = async {
            loop {
                tokio::time::sleep(WATCH_INTERVAL).await;
                if let Err(error) = self.ping().await {
                    return error;
                }
            }
        };
        let problem = tokio::select! {
            error = death => return Err(error),
            result = read(request.timeout(self.time_limit)) => match result {
                Ok(answer) => return Ok(answer),
                Err(error) if error.is_builder() => with_causes(&error),
                Err(error) if error.is_timeout() => format!("no answer within {} s", self.time_limit.as_secs()),
                Err(error) => return Err(self.unreachable(error)),
            },
        };
        self.ping().await?;
        Ok(Err(Refusal::new(problem)))
    }

    /// Sends a request that A0 must answer promptly.
    async fn fetch(&self, request: RequestBuilder) -> Result<Response> {
        let answer = read(request.timeout(self.max_silence))
            .await
            .map_err(|error| self.unreachable(error))?;
        answer.or_no_verdict(|| "A0's answer is unusable")
    }

    fn unreachable(&self, error: reqwest::Error) -> Error {
        let reason = if error.is_timeout() {
            format!("it was silent for {} s", self.max_silence.as_secs())
        } else {
            with_causes(&error.without_url())
        };
        self.silent(&reason)
    }

    fn silent(&self, reason: &str) -> Error {
        Error::no_verdict(format!("A0 does not answer at {}: {reason}", self.url()))
            .help("see whether it is running and what its log says, then run again")
    }
}

/// Logging in.
impl Client {
    /// Names and values of the cookies that log a browser in, for the path `/` of [`Client::url`].
    pub async fn cookies(&self) -> Result<Vec<(String, String)>> {
        // Renews the session if A0 has restarted.
        let _ = self.request(&Request::get("/api/csrf_token")).await?;
        Ok(lock(&self.session).cookies())
    }

    pub(in crate::a0) async fn log_in_at(&self, url: Url) -> Result<()> {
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

    async fn get_token(&self, session: &mut Session, origin: &str) -> Result<Answer<()>> {
        #[derive(Deserialize)]
        struct Token {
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
        Ok(response.json::<Token>().map(|it| session.set_token(&it.runtime_id, it.token)))
    }
}
