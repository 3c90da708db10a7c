//! Chromium: fresh pages on the A0 under test, and the evidence of what they showed.

mod actions;
mod channel;
mod chromium;
pub(crate) mod clip;
mod driver;
mod error;
mod event_log;
mod installed;
mod keys;
mod lazy_page;
mod page;
mod preload;
mod privacy;
mod process;
mod serve;
mod settle;
mod watchdog;

use std::sync::Arc;

pub(crate) use actions::Task;
pub(crate) use channel::Channel;
pub(crate) use chromium::{Driver, Options, require_display, try_out};
pub(crate) use clip::VIEWPORT;
pub(crate) use error::ActionError;
pub(crate) use event_log::{NETWORK_CHANGED, PageError};
pub(crate) use lazy_page::LazyPage;
pub(crate) use page::{Page, Retries, Wait};
pub(crate) use preload::Preload;
pub(crate) use process::Process;
pub(crate) use serve::Served;
use tokio::sync::OnceCell;
use url::Url;
pub(crate) use watchdog::Freeze;

use self::chromium::Chromium;
use crate::error::Result;

/// Starts on first use.
pub(crate) struct Browser {
    options: Options,
    chromium: OnceCell<Result<Chromium>>,
}

impl Browser {
    pub(crate) fn new(options: Options) -> Arc<Self> {
        Arc::new(Self { options, chromium: OnceCell::new() })
    }

    /// Where another client of the DevTools protocol can attach.
    pub(crate) async fn endpoint(&self) -> Result<&Url> {
        Ok(&self.chromium().await?.endpoint)
    }

    /// Ask before blaming anything else for what went wrong in the browser.
    pub(crate) async fn check_alive(&self) -> Result<()> {
        self.chromium().await?.check_alive().await
    }

    pub(crate) fn stop(&self) {
        if let Some(Ok(chromium)) = self.chromium.get() {
            chromium.stop();
        }
    }

    async fn chromium(&self) -> Result<&Chromium> {
        let started = self.chromium.get_or_init(|| Chromium::start(&self.options)).await;
        started.as_ref().map_err(Clone::clone)
    }
}
