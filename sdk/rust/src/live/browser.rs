//! One logged-in page of Chromium on the A0 under test. Everything here waits by itself.
//!
//! ```no_run
//! use a0kit_sdk::live::{Result, browser};
//!
//! fn greets() -> Result {
//!     browser::field("Name").fill("Ada")?;
//!     browser::button("Greet").click()?;
//!     browser::css(".greeting").expect_text("Hello, Ada")
//! }
//! ```

use std::time::Duration;

pub use super::bindings::a0kit::hook::browser::is_open;
use super::bindings::a0kit::hook::browser::{self, BrowserError, Condition, Mismatch, Query};
use super::{Failure, Result, Value, parse};

/// A way to find elements. Texts and names match in any letter case, and in part unless some
/// element matches in full. Actions and reads demand exactly one visible element.
#[derive(Clone, Debug, Default)]
#[must_use = "a locator does nothing until an action or an assertion is called on it"]
pub struct Locator(Vec<Query>);

pub fn css(selector: &str) -> Locator {
    Locator(vec![Query::Css(selector.into())])
}

/// The innermost elements that show this text.
pub fn text(text: &str) -> Locator {
    Locator(vec![Query::Text(text.into())])
}

/// By ARIA role and accessible name.
pub fn role(role: &str, name: &str) -> Locator {
    Locator(vec![Query::Role((role.into(), Some(name.into())))])
}

pub fn button(name: &str) -> Locator {
    role("button", name)
}

/// A form field, by its label or its placeholder.
pub fn field(label: &str) -> Locator {
    Locator(vec![Query::Label(label.into())])
}

/// Loads a path of A0, such as `/`.
pub fn visit(path: &str) -> Result {
    Ok(browser::visit(path)?)
}

/// Presses a key or a chord, such as `Escape` or `Control+K`, where the focus is.
pub fn press(keys: &str) -> Result {
    Ok(browser::press(keys)?)
}

/// Calls a JavaScript function in the page, and awaits it.
pub fn evaluate(function: &str, argument: &Value) -> Result<Value> {
    Ok(parse(&browser::evaluate(function, &argument.to_string())?))
}

/// Repeats [`evaluate`] until the result is truthy. `expected` completes "expected …".
pub fn wait_for(function: &str, argument: &Value, expected: &str) -> Result<Value> {
    Ok(parse(&browser::wait_for(function, &argument.to_string(), expected)?))
}

/// How long each later call may wait.
pub fn set_wait(wait: Duration) {
    browser::set_wait(wait.as_millis().try_into().unwrap_or(u32::MAX));
}

/// Saves `<name>.png` among the run's evidence.
pub fn screenshot(name: &str) -> Result {
    Ok(browser::screenshot(name)?)
}

impl Locator {
    /// What `inner` finds inside these elements.
    pub fn find(&self, inner: Locator) -> Self {
        Self([&self.0[..], &inner.0].concat())
    }

    /// Those that show this text somewhere inside.
    pub fn with_text(&self, text: &str) -> Self {
        self.find(Self(vec![Query::HasText(text.into())]))
    }

    /// 0 is the first visible one, and -1 the last.
    pub fn nth(&self, index: i32) -> Self {
        self.find(Self(vec![Query::Nth(index)]))
    }

    pub fn click(&self) -> Result {
        Ok(browser::click(&self.0)?)
    }

    pub fn hover(&self) -> Result {
        Ok(browser::hover(&self.0)?)
    }

    /// Replaces what a form field holds, or picks the option with this label.
    pub fn fill(&self, text: &str) -> Result {
        Ok(browser::fill(&self.0, text)?)
    }

    /// The text that it shows, or the value of a form field.
    pub fn text(&self) -> Result<String> {
        Ok(browser::read_text(&self.0)?)
    }

    pub fn attribute(&self, name: &str) -> Result<Option<String>> {
        Ok(browser::read_attribute(&self.0, name)?)
    }

    pub fn is_checked(&self) -> Result<bool> {
        Ok(browser::is_checked(&self.0)?)
    }

    /// How many are visible at this moment. It does not wait.
    pub fn count(&self) -> Result<u32> {
        Ok(browser::count(&self.0)?)
    }

    pub fn expect_visible(&self) -> Result {
        self.expect(Condition::Visible)
    }

    pub fn expect_hidden(&self) -> Result {
        self.expect(Condition::Hidden)
    }

    pub fn expect_count(&self, count: u32) -> Result {
        self.expect(Condition::Count(count))
    }

    /// Its text contains `part`.
    pub fn expect_text(&self, part: &str) -> Result {
        self.expect(Condition::Text(part.into()))
    }

    pub fn expect_value(&self, value: &str) -> Result {
        self.expect(Condition::Value(value.into()))
    }

    pub fn expect_checked(&self, checked: bool) -> Result {
        self.expect(Condition::Checked(checked))
    }

    pub fn expect_enabled(&self, enabled: bool) -> Result {
        self.expect(Condition::Enabled(enabled))
    }

    fn expect(&self, wanted: Condition) -> Result {
        Ok(browser::expect(&self.0, &wanted)?)
    }
}

impl From<BrowserError> for Failure {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Unmet(Mismatch { expected, found }) => {
                Self::Failed(format!("expected {expected}, found {found}"))
            }
            BrowserError::Threw(error) => Self::Failed(format!("the script threw {error}")),
            BrowserError::Invalid(why) => Self::Failed(why),
            BrowserError::NotGranted(name) => super::CallError::NotGranted(name).into(),
            BrowserError::Unavailable(why) => Self::Skipped(why),
            BrowserError::Other(why) => Self::Other(why),
        }
    }
}
