"""A page of Chromium on the A0 under test. Actions, reads and expectations wait by themselves."""

import json
from dataclasses import dataclass
from typing import Any

from wit_world.imports import browser

from ._calls import call


@dataclass(frozen=True)
class Scope:
    """The document or some of its elements, to look for others in."""

    _queries: tuple[browser.Query, ...] = ()

    def css(self, selector: str) -> "Locator":
        return self._then(browser.Query_Css(selector))

    def text(self, text: str) -> "Locator":
        """The innermost elements that show this text."""
        return self._then(browser.Query_Text(text))

    def role(self, role: str, name: str | None = None) -> "Locator":
        """By ARIA role, such as `button`, and accessible name."""
        return self._then(browser.Query_Role((role, name)))

    def label(self, text: str) -> "Locator":
        """The form fields with this label or placeholder."""
        return self._then(browser.Query_Label(text))

    def _then(self, query: browser.Query) -> "Locator":
        return Locator((*self._queries, query))


class Locator(Scope):
    """A way to find elements. Actions and reads demand exactly one that is visible."""

    def has_text(self, text: str) -> "Locator":
        return self._then(browser.Query_HasText(text))

    def nth(self, index: int) -> "Locator":
        """0 is the first, and -1 the last."""
        return self._then(browser.Query_Nth(index))

    def click(self) -> None:
        call(browser.click, list(self._queries))

    def hover(self) -> None:
        call(browser.hover, list(self._queries))

    def fill(self, text: str) -> None:
        call(browser.fill, list(self._queries), text)

    def read_text(self) -> str:
        return call(browser.read_text, list(self._queries))

    def read_attribute(self, name: str) -> str | None:
        return call(browser.read_attribute, list(self._queries), name)

    def is_checked(self) -> bool:
        return call(browser.is_checked, list(self._queries))

    def count(self) -> int:
        """How many are visible at this moment. It does not wait."""
        return call(browser.count, list(self._queries))

    def expect_visible(self) -> None:
        self._expect(browser.Condition_Visible())

    def expect_hidden(self) -> None:
        self._expect(browser.Condition_Hidden())

    def expect_count(self, count: int) -> None:
        self._expect(browser.Condition_Count(count))

    def expect_text(self, part: str) -> None:
        self._expect(browser.Condition_Text(part))

    def expect_value(self, value: str) -> None:
        self._expect(browser.Condition_Value(value))

    def expect_checked(self, checked: bool = True) -> None:
        self._expect(browser.Condition_Checked(checked))

    def expect_enabled(self, enabled: bool = True) -> None:
        self._expect(browser.Condition_Enabled(enabled))

    def _holds(self) -> bool:
        """What `assert locator` means."""
        self.expect_visible()
        return True

    def _expect(self, condition: browser.Condition) -> None:
        call(browser.expect, list(self._queries), condition)


class Page(Scope):
    """It is logged in, and shows A0's web UI from the start."""

    def visit(self, path: str) -> None:
        call(browser.visit, path)

    def press(self, keys: str) -> None:
        """A key or a chord, such as `Enter` or `Control+K`."""
        call(browser.press, keys)

    def evaluate(self, function: str, argument: Any = None) -> Any:
        """Calls a JavaScript function in the page, and awaits it."""
        return json.loads(call(browser.evaluate, function, json.dumps(argument)))

    def wait_for(self, expected: str, function: str, argument: Any = None) -> Any:
        """Repeats `evaluate` until its result is truthy. `expected` names that state."""
        return json.loads(call(browser.wait_for, function, json.dumps(argument), expected))

    def set_wait(self, seconds: float) -> None:
        """How long each later call may wait."""
        browser.set_wait(round(seconds * 1000))

    def screenshot(self, name: str) -> None:
        call(browser.screenshot, name)
