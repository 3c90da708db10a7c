//! The first page of a run. It loads while A0 is being set up, which keeps only one core busy.

use std::sync::{Arc, Mutex};

use super::{Browser, Page};
use crate::a0::Client;
use crate::util::mutex::lock;

/// Clones share the page. It serves one A0 at most.
#[derive(Clone, Default)]
pub(crate) struct Preload(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    wanted_in: Option<Arc<Browser>>,
    page: Option<Page>,
}

impl Preload {
    pub(crate) fn want(&self, browser: Arc<Browser>) {
        lock(&self.0).wanted_in = Some(browser);
    }

    /// A page that does not load is left to the tour, which opens another and says what is wrong.
    pub(crate) async fn load(&self, client: &Client) {
        let Some(browser) = lock(&self.0).wanted_in.take() else { return };
        if let Ok(page) = Page::open(&browser, client).await
            && let Ok(Ok(())) = page.unless_frozen(page.connect_driver()).await
        {
            lock(&self.0).page = Some(page);
        }
    }

    pub(crate) fn take(&self) -> Option<Page> {
        std::mem::take(&mut *lock(&self.0)).page
    }
}
