//! One logged-in page: opening it, loading A0 in it, and its evidence.

use std::mem;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::sync::{OnceCell, watch};
use url::Url;

use super::clip::{Recording, VIEWPORT};
use super::event_log::{EventLog, NETWORK_CHANGED};
use super::watchdog::{self, Freeze, Watchdog};
use super::{ActionError, Browser, Channel, PageError, Served, privacy, serve};
use crate::a0::{ACTIVITY_SCRIPT, Client, RETURNING_USER_SCRIPT, UserData};
use crate::error::{Context, Error, Result};
use crate::util::mutex::lock;

const OPEN_SHADOWS_SCRIPT: &str = include_str!("scripts/open-shadows.js");

const LOAD_TIME: Duration = Duration::from_secs(90);
/// A page that polls never falls silent.
const SETTLE_TIME: Duration = Duration::from_secs(15);
/// Chromium sends the next frame once the last is acknowledged.
const FRAME_PAUSE: Duration = Duration::from_millis(700);

/// Counts how often something starts over because its page was unreliable.
#[derive(Default)]
pub(crate) struct Retries(u32);

impl Retries {
    pub(crate) fn count(&mut self) -> Result<()> {
        self.0 += 1;
        tracing::debug!(times = self.0, "starting over, as the page was unreliable");
        match self.0 {
            ..8 => Ok(()),
            _ => Err(Error::no_verdict(format!(
                "Chromium keeps dropping requests with {NETWORK_CHANGED}, or A0's page keeps loading wrongly"
            ))
            .help("run again when the machine is less busy and no other containers are starting")),
        }
    }
}

/// A call that waits for something on a page.
#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub id: u64,
    /// What its error says, if it waits in vain.
    pub words: String,
}

pub(super) struct Waits {
    /// How long each may take.
    pub time: Duration,
    pub latest: Option<Wait>,
}

pub(crate) struct Page {
    browser: Arc<Browser>,
    a0: Url,
    user_data: Option<Arc<UserData>>,
    target: String,
    devtools: Channel,
    /// The browser's own channel and the page's profile, unless another client owns that.
    profile: Option<(Channel, Value)>,
    pub(super) events: Arc<Mutex<EventLog>>,
    driver: OnceCell<fantoccini::Client>,
    pub(super) waits: Mutex<Waits>,
    freeze: watch::Receiver<Option<Freeze>>,
}

impl Page {
    /// A blank page with storage and cookies of its own.
    pub(crate) async fn open(browser: &Arc<Browser>, client: &Client) -> Result<Self> {
        Self::open_with(json!({}), browser, client).await
    }

    /// One that reaches nothing but A0. A proxy also takes its workers, sockets and name look-ups,
    /// and nothing can listen on port 0.
    pub(crate) async fn open_isolated(browser: &Arc<Browser>, client: &Client) -> Result<Self> {
        let only_a0 = format!("<-loopback>;{}", client.url().authority());
        let proxy = json!({ "proxyServer": "http://127.0.0.1:0", "proxyBypassList": only_a0 });
        Self::open_with(proxy, browser, client).await
    }

    async fn open_with(options: Value, browser: &Arc<Browser>, client: &Client) -> Result<Self> {
        let devtools = &browser.chromium().await?.devtools;
        let profile = devtools.call("Target.createBrowserContext", options).await?;
        let blank =
            json!({ "url": "about:blank", "browserContextId": profile["browserContextId"] });
        let target = devtools.call("Target.createTarget", blank).await?;
        let mut page =
            Self::adopt(browser, client, target["targetId"].as_str().unwrap_or_default()).await?;
        page.profile = Some((devtools.clone(), profile));
        let (width, height) = VIEWPORT;
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        page.devtools.call("Emulation.setDeviceMetricsOverride", size).await?;
        page.devtools
            .call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }))
            .await?;
        page.listen(true);
        Ok(page)
    }

    /// Logs in a blank page that another client has opened, and that it will close.
    pub(crate) async fn adopt(
        browser: &Arc<Browser>,
        client: &Client,
        target: &str,
    ) -> Result<Self> {
        let devtools = &browser.chromium().await?.devtools;
        let attach = json!({ "targetId": target, "flatten": true });
        let session = devtools.call("Target.attachToTarget", attach).await?;
        let a0 = client.url();
        let session = devtools.to_session(session["sessionId"].as_str().unwrap_or_default().into());
        let events = Arc::new(Mutex::new(EventLog::new(a0.origin().ascii_serialization())));
        let watchdog = Watchdog {
            browser: devtools.clone(),
            page: session.clone(),
            target: target.into(),
            events: events.clone(),
            limit: browser.options.wait,
        };
        let page = Self {
            browser: browser.clone(),
            target: target.into(),
            devtools: session,
            profile: None,
            events,
            driver: OnceCell::new(),
            waits: Mutex::new(Waits { time: browser.options.wait, latest: None }),
            freeze: watchdog.spawn(),
            a0,
            user_data: client.user_data().cloned(),
        };
        page.listen(false);
        let cookie =
            |(name, value)| json!({ "name": name, "value": value, "url": page.a0.as_str() });
        let cookies: Vec<_> = client.cookies().await?.into_iter().map(cookie).collect();
        let mut calls = vec![
            ("Inspector.enable", json!({})),
            ("Log.enable", json!({})),
            ("Network.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Page.enable", json!({})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": ACTIVITY_SCRIPT })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": OPEN_SHADOWS_SCRIPT })),
            ("Page.setLifecycleEventsEnabled", json!({ "enabled": true })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": RETURNING_USER_SCRIPT })),
            ("Network.setCookies", json!({ "cookies": cookies })),
        ];
        calls.extend(privacy::calls(page.user_data.as_deref()));
        let patterns: Vec<_> = browser.options.served.iter().map(Served::pattern).collect();
        calls.extend(
            (!patterns.is_empty()).then(|| ("Fetch.enable", json!({ "patterns": patterns }))),
        );
        calls.extend(watchdog::calls());
        calls.iter_mut().for_each(|(_, params)| watchdog::name_script(params));
        try_join_all(calls.into_iter().map(|(method, params)| page.devtools.call(method, params)))
            .await?;
        Ok(page)
    }

    fn listen(&self, accept_dialogs: bool) {
        let (devtools, events) = (self.devtools.clone(), self.events.clone());
        let served: Arc<[Served]> = self.browser.options.served.as_slice().into();
        let user_data = self.user_data.clone();
        self.devtools.listen(Some(Arc::new(move |method, event| {
            lock(&events).note(method, &event);
            user_data.iter().for_each(|data| privacy::note(data, method, &event));
            let (devtools, served) = (devtools.clone(), served.clone());
            match method {
                "Fetch.requestPaused" => drop(tokio::task::spawn_blocking(move || {
                    devtools.tell("Fetch.fulfillRequest", serve::answer(&served, &event));
                })),
                "Page.screencastFrame" => drop(tokio::spawn(async move {
                    tokio::time::sleep(FRAME_PAUSE).await;
                    devtools.tell(
                        "Page.screencastFrameAck",
                        json!({ "sessionId": event["sessionId"] }),
                    );
                })),
                "Page.javascriptDialogOpening" if accept_dialogs => {
                    devtools.tell("Page.handleJavaScriptDialog", json!({ "accept": true }));
                }
                _ => {}
            }
        })));
    }

    pub(crate) fn is_blank(&self) -> bool {
        lock(&self.events).document.loader.is_empty()
    }

    /// Loads A0's web UI, unless the page has been somewhere already. A load costs seconds, and
    /// many scenarios begin with one of their own.
    pub(crate) async fn ensure_loaded(&self) -> Result<()> {
        if !self.is_blank() {
            return Ok(());
        }
        self.visit("/")
            .await
            .map_err(|error| Error::no_verdict(format!("A0's web UI did not load: {error}")))?;
        self.check_on_a0()
    }

    pub(crate) async fn visit(&self, path: &str) -> Result<(), ActionError> {
        let mut retries = Retries::default();
        loop {
            let (known_errors, was_unreliable) = {
                let mut events = lock(&self.events);
                (events.errors.len(), mem::take(&mut events.is_unreliable))
            };
            let loaded = self.load(path).await;
            let mut events = lock(&self.events);
            let is_unreliable = mem::replace(&mut events.is_unreliable, was_unreliable);
            if !is_unreliable
                && !loaded.as_ref().is_err_and(|it| it.to_string().contains(NETWORK_CHANGED))
            {
                return loaded;
            }
            events.errors.truncate(known_errors);
            retries.count()?;
        }
    }

    /// Whether it lost requests or loaded wrongly through no fault of the plugin, so that a failure says nothing.
    pub(crate) fn is_unreliable(&self) -> bool {
        lock(&self.events).is_unreliable
    }

    async fn load(&self, path: &str) -> Result<(), ActionError> {
        let url = self
            .a0
            .join(path)
            .ok()
            .filter(|url| path.starts_with('/') && url.origin() == self.a0.origin());
        let url =
            url.ok_or_else(|| ActionError::Invalid(format!("`{path}` is not a path on A0")))?;
        let unmet = |found: &str| ActionError::Unmet {
            expected: format!("`{path}` to load"),
            found: found.into(),
        };
        let started = Instant::now();
        let going = self.devtools.call("Page.navigate", json!({ "url": url.as_str() })).await?;
        if let Some(error) = going["errorText"].as_str() {
            return Err(unmet(error));
        }
        // A jump within the document has no loader.
        let Some(loader) = going["loaderId"].as_str() else { return Ok(()) };
        let mut committed = false;
        while started.elapsed() < LOAD_TIME {
            self.check_not_crashed()?;
            {
                let document = &lock(&self.events).document;
                committed |= document.loader == loader;
                if committed
                    && document.loaded.is_some_and(|at| document.idle || at.elapsed() > SETTLE_TIME)
                {
                    return Ok(());
                }
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
            if started.elapsed().subsec_millis() < 20 {
                self.check_alive().await?;
            }
        }
        Err(unmet("that it is still loading"))
    }

    pub(super) async fn driver(&self) -> Result<&fantoccini::Client> {
        self.ensure_loaded().await?;
        let connect = async || {
            let session = self.browser.chromium().await?.session(&self.target);
            tokio::time::timeout(LOAD_TIME, session).await.or_no_verdict(|| "chromedriver hangs")?
        };
        self.driver.get_or_try_init(connect).await
    }

    /// Does now what the first action would do, so that its time is not counted as the step's.
    pub(crate) async fn connect_driver(&self) -> Result<()> {
        self.driver().await.map(drop)
    }

    pub(crate) fn freeze(&self) -> Option<Freeze> {
        self.freeze.borrow().clone()
    }

    /// Gives `work` up if the page is frozen, or freezes meanwhile. It is then closed.
    pub(crate) async fn unless_frozen<T>(
        &self,
        work: impl Future<Output = T>,
    ) -> Result<T, Freeze> {
        let mut freeze = self.freeze.clone();
        let frozen = async move { freeze.wait_for(Option::is_some).await.ok()?.clone() };
        tokio::select! {
            biased;
            Some(freeze) = frozen => Err(freeze),
            done = work => Ok(done),
        }
    }

    /// Fails if the browser broke. Ask before blaming a plugin for what went wrong in the page.
    pub(crate) async fn check_alive(&self) -> Result<()> {
        self.browser.check_alive().await?;
        self.check_not_crashed()
    }

    pub(super) fn check_not_crashed(&self) -> Result<()> {
        match lock(&self.events).crashed {
            true => {
                Err(Error::no_verdict("the page crashed").help("check the machine's free memory"))
            }
            false => Ok(()),
        }
    }

    /// Fails if A0 could not be reached for the present document, or sent the page to its login.
    pub(crate) fn check_on_a0(&self) -> Result<()> {
        let document = &lock(&self.events).document;
        match Url::parse(&document.url).ok().filter(|url| url.origin() == self.a0.origin()) {
            Some(url) if document.unreachable => Err(Error::no_verdict(format!(
                "the browser could not load `{}` from A0",
                url.path()
            ))),
            Some(url) if url.path() == "/login" => {
                Err(Error::no_verdict("A0 refused the browser's login"))
            }
            _ => Ok(()),
        }
    }

    /// A PNG.
    pub(crate) async fn screenshot(&self) -> Result<Vec<u8>> {
        self.capture(json!({ "format": "png" })).await
    }

    /// A JPEG, which is quicker to make and smaller.
    pub(crate) async fn snapshot(&self) -> Result<Vec<u8>> {
        self.capture(json!({ "format": "jpeg", "quality": 70 })).await
    }

    async fn capture(&self, options: Value) -> Result<Vec<u8>> {
        let picture = self.devtools.call("Page.captureScreenshot", options).await?;
        let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap_or_default());
        bytes.or_no_verdict(|| "Chromium sent a bad screenshot")
    }

    /// False once it has been closed, and if it is frozen.
    pub(super) async fn is_open(&self) -> bool {
        let answer = self.unless_frozen(self.devtools.call("Runtime.getIsolateId", json!({})));
        matches!(answer.await, Ok(Ok(_)))
    }

    /// Unlike a drop, this waits until its scripts have stopped.
    pub(crate) async fn close(&self) -> Result<()> {
        let Some((browser, profile)) = &self.profile else { return Ok(()) };
        browser.call("Target.disposeBrowserContext", profile.clone()).await.map(drop)
    }

    pub(crate) fn start_recording(&self) {
        self.devtools.tell("Page.startScreencast", json!({ "format": "png" }));
    }

    pub(crate) fn take_recording(&self) -> Recording {
        self.devtools.tell("Page.stopScreencast", json!({}));
        mem::take(&mut lock(&self.events).recording)
    }

    pub(crate) fn take_console(&self) -> String {
        let mut events = lock(&self.events);
        events.console_read = 0;
        mem::take(&mut events.console)
    }

    /// The console and the failed requests since the last call. The console stays to be taken.
    pub(crate) fn take_recent(&self) -> (String, Vec<String>) {
        let events = &mut *lock(&self.events);
        let start = mem::replace(&mut events.console_read, events.console.len());
        (events.console[start..].into(), mem::take(&mut events.failed_requests))
    }

    /// Those since the last call.
    pub(crate) fn take_errors(&self) -> Vec<PageError> {
        mem::take(&mut lock(&self.events).errors)
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.devtools.listen(None);
        if let Some((browser, profile)) = self.profile.take() {
            browser.tell("Target.disposeBrowserContext", profile);
        }
    }
}
