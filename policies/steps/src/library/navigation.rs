//! Opens the parts of A0's web UI, which are the same from release 1.7 to 2.6.

use a0kit_sdk::live::browser::{self, Locator, css, role, text};
use a0kit_sdk::live::{Result, Value};

use super::listing;

pub fn new_chat() -> Result {
    let before = browser::wait_for("() => [getContext()]", &Value::Null, "A0's web UI to start")?;
    css("#newChat").click()?;
    browser::wait_for(
        "([before]) => getContext() && getContext() !== before",
        &before,
        "a new chat to open",
    )?;
    css("#chat-input").expect_visible()
}

pub fn reload() -> Result {
    let path = browser::evaluate("() => location.pathname + location.search", &Value::Null)?;
    browser::visit(path.as_str().unwrap_or("/"))
}

pub fn plugin_list() -> Result {
    let tabs = css("#plugin-list-tabs");
    if tabs.count()? == 0 {
        css("#header-plugins").click()?;
    }
    tabs.find(role("tab", "Custom")).expect_visible()
}

/// Waits until the list shows the plugin with this title.
pub fn expect_card(title: &str) -> Result {
    plugin_list()?;
    css(".plugin-card").find(text(title)).expect_visible()
}

fn card(title: &str) -> Locator {
    css(".plugin-card").with_text(title)
}

pub fn plugin_settings() -> Result {
    let title = listing::require_title()?;
    expect_card(&title)?;
    // A0 loads the list twice, and the cards jump when its "Loading" line goes.
    let is_loaded = "() => !Alpine.store('pluginListStore')?.loading";
    browser::wait_for(is_loaded, &Value::Null, "the list of plugins to load")?;
    card(&title).find(browser::button("Config")).click()
}

/// a0kit takes it before the install and after, for `installed.png` and `install/page-errors`.
pub fn tour() -> Result {
    if browser::evaluate("() => globalThis.getContext?.()", &Value::Null)?.is_null() {
        new_chat()?;
    }
    plugin_list()?;
    let Some(title) = listing::title()? else { return Ok(()) };
    expect_card(&title)?;
    let pictures =
        "() => [...document.querySelectorAll('.plugin-card img')].every((it) => it.complete)";
    browser::wait_for(pictures, &Value::Null, "the thumbnails to load").map(drop)
}
