//! A page that opens when it is first used, so that a scenario without page steps needs no browser.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::OnceCell;

use super::page::Page;
use super::watchdog::Freeze;
use super::{ActionError, Browser};
use crate::a0::{Client, SHOW_CHAT_SCRIPT};
use crate::error::Result;
use crate::util::mutex::lock;

/// Clones share the page. Until it is open, nothing is wrong with it.
#[derive(Clone, Default)]
pub(crate) struct LazyPage(Arc<State>);

#[derive(Default)]
struct State {
    page: OnceCell<Arc<Page>>,
    /// One that has loaded A0 already.
    used: Option<Arc<Page>>,
    is_isolated: AtomicBool,
    /// The chat to show once it is open.
    chat: Mutex<Option<String>>,
    is_recording: AtomicBool,
    opening_time: Mutex<Duration>,
}

impl From<Page> for LazyPage {
    fn from(page: Page) -> Self {
        Self(Arc::new(State { page: Arc::new(page).into(), ..State::default() }))
    }
}

impl LazyPage {
    /// It opens a fresh page only if `used` is gone, or reaches more than it may.
    pub(crate) fn reusing(used: Option<Arc<Page>>) -> Self {
        Self(Arc::new(State { used, ..State::default() }))
    }

    pub(crate) fn get(&self) -> Option<&Arc<Page>> {
        self.0.page.get()
    }

    pub(crate) async fn open(&self, browser: &Arc<Browser>, client: &Client) -> Result<Arc<Page>> {
        let open = async || {
            let (started, is_isolated) = (Instant::now(), self.0.is_isolated.load(Relaxed));
            if let Some(used) = &self.0.used
                && (browser.options.offline || !is_isolated)
                && used.is_open().await
            {
                return Ok(used.clone());
            }
            let page = match is_isolated {
                true => Page::open_isolated(browser, client).await?,
                false => Page::open(browser, client).await?,
            };
            let chat = lock(&self.0.chat).clone();
            if let Some(chat) = chat {
                show(&page, &chat).await?;
            }
            if self.0.is_recording.load(Relaxed) {
                // The clip leaves out the loading. The caller's next call reports a freeze.
                page.unless_frozen(page.connect_driver()).await.unwrap_or(Ok(()))?;
                page.start_recording();
            }
            *lock(&self.0.opening_time) = started.elapsed();
            Ok(Arc::new(page))
        };
        self.0.page.get_or_try_init(open).await.cloned()
    }

    /// Lets it reach nothing but A0. False if it is too late for that.
    pub(crate) fn isolate(&self) -> bool {
        let can_be = self.get().is_none();
        self.0.is_isolated.fetch_or(can_be, Relaxed) || can_be
    }

    /// Now, or else when it opens.
    pub(crate) async fn show_chat(&self, chat: &str) -> Result<()> {
        *lock(&self.0.chat) = Some(chat.into());
        match self.get() {
            Some(page) => show(page, chat).await,
            None => Ok(()),
        }
    }

    /// How long it took to open, if that was since the last call.
    pub(crate) fn take_opening_time(&self) -> Duration {
        std::mem::take(&mut lock(&self.0.opening_time))
    }

    /// From now on, or else from when it opens.
    pub(crate) fn start_recording(&self) {
        self.0.is_recording.store(true, Relaxed);
        self.get().into_iter().for_each(|page| page.start_recording());
    }

    pub(crate) fn freeze(&self) -> Option<Freeze> {
        self.get()?.freeze()
    }

    pub(crate) fn is_unreliable(&self) -> bool {
        self.get().is_some_and(|page| page.is_unreliable())
    }

    pub(crate) fn check_on_a0(&self) -> Result<()> {
        self.get().map_or(Ok(()), |page| page.check_on_a0())
    }

    pub(crate) async fn unless_frozen<T>(
        &self,
        work: impl Future<Output = T>,
    ) -> Result<T, Freeze> {
        match self.get() {
            Some(page) => page.unless_frozen(work).await,
            None => Ok(work.await),
        }
    }
}

/// If the page is broken or is not the web UI, the step that looks at it says so.
async fn show(page: &Page, chat: &str) -> Result<()> {
    match page.unless_frozen(page.evaluate(SHOW_CHAT_SCRIPT, &chat.into())).await {
        Ok(Err(ActionError::Host(error))) => Err(error),
        _ => Ok(()),
    }
}
