"""Steps in feature files."""

import subprocess
from pathlib import Path

from editor import A0KIT, Editor, plugin
from lsprotocol.types import Position, Range, TextEdit

FEATURE = """\
Feature: Greeting
  Scenario Outline: It greets
    Given I am in a chat
    When I wave <count> times
    Then I see "Hello"

    Examples:
      | count |
      | 1     |
      | 2     |
"""


def undefined(editor: Editor) -> list[tuple[int, str]]:
    return [(line, message) for _, rule, line, message in editor.found() if not rule]


async def test_bundled_steps_complete_and_others_are_marked(editor: Editor, tmp_path: Path) -> None:
    feature = plugin(tmp_path, {}) / "tests/e2e/features/new.feature"
    await editor.start("visual-studio-code")
    await editor.show(feature, FEATURE)
    assert undefined(editor) == [(4, "the step `I wave 1 times` is not defined")]

    steps = await editor.complete(feature, 4, 13)
    typed = Range(Position(4, 9), Position(4, 13))
    assert steps["I type {string} into {string}"] == TextEdit(typed, 'I type "${1}" into "${2}"')
    assert steps["I see a/an/the {string} button"].new_text == 'I see a "${1}" button'
    assert steps["the plugin is listed( as installed)"].new_text == "the plugin is listed"
    assert await editor.complete(feature, 1, 24) == {}

    await editor.show(feature, "# language: de\nFunktionalität: Gruß\n  Szenario: Er\n    Wenn I am in a chat\n")
    assert undefined(editor) == []
    assert (await editor.complete(feature, 3, 10))["I am in a chat"].range.start == Position(3, 9)


async def test_steps_that_need_node_complete_and_none_is_marked(editor: Editor, tmp_path: Path) -> None:
    source = """import { createBdd } from "playwright-bdd";
        require("fs").writeFileSync("ran", "");
        createBdd().When('I nod {int} time(s)', async () => {});"""
    feature = plugin(tmp_path, {"tests/e2e/steps/own.ts": source}) / "tests/e2e/features/new.feature"
    await editor.start("visual-studio-code")
    await editor.show(feature, FEATURE)

    assert (await editor.complete(feature, 3, 9))["I nod {int} time(s)"].new_text == "I nod ${1} time"
    assert undefined(editor) == []
    assert not list(tmp_path.rglob("ran"))


async def test_python_steps_load_in_the_sandbox(editor: Editor, tmp_path: Path) -> None:
    source = "from a0kit.steps import when\n\n\n@when('I ' + 'wave {int} times')\ndef wave(page, count):\n    pass\n"
    root = plugin(tmp_path, {"tests/e2e/steps/own.py": source})
    # This builds the interpreter, which the server never does.
    subprocess.run([A0KIT, "steps", root], capture_output=True, check=True)
    feature = root / "tests/e2e/features/new.feature"
    await editor.start("visual-studio-code")

    await editor.show(feature, FEATURE.replace("I am in", "I sit in"))
    await editor.until(lambda: undefined(editor) != [])
    assert undefined(editor) == [(3, "the step `I sit in a chat` is not defined")]
    assert "I wave {int} times" in await editor.complete(feature, 3, 9)
