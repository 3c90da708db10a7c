"""The editor shows what `check` would find if everything were saved."""

import subprocess
from pathlib import Path

from editor import A0KIT, MANIFEST, Editor, check, offset, plugin, write
from lsprotocol import types

CALLER = "from usr.plugins.demo.helpers.words import greet\n\n\ndef install():\n    greet('you')\n"
WORDS = "def greet(who):\n    return who\n"
UNDEFINED = "def install():\n    print(nobody)\n"


async def test_findings_follow_unsaved_text_and_equal_those_of_check(editor: Editor, tmp_path: Path) -> None:
    root = plugin(tmp_path, {"hooks.py": CALLER, "helpers/words.py": WORDS, ".gitignore": "/scratch/\n"})
    words = root / "helpers/words.py"
    await editor.start("visual-studio-code")
    await editor.show(words)
    assert editor.found() == []

    await editor.show(words, WORDS.replace("(who)", "(who, how)"))
    assert editor.rules() == [("hooks.py", "python/wrong-arguments")]
    await editor.show(words, WORDS + "KEY = 'ghp_" + "Zx9Qw4Er7Ty1Ui3Op5" * 2 + "'\n")
    assert editor.rules() == [("words.py", "layout/secret")]
    assert "Zx9Qw4" not in repr(editor.published)
    await editor.show(words, WORDS)
    assert editor.found() == []

    sent = len(editor.published)
    for count in range(50):
        editor.type(words, "def greet(" + "a" * count)
    await editor.show(words, WORDS.replace("greet", "welcome"))
    assert editor.rules() == [("hooks.py", "python/unresolved-import")]
    assert len(editor.published) - sent < 50

    await editor.show(root / "scratch/new/ignored.py", "def (")
    await editor.show(root / "api/deep/new.py", "def (")
    await editor.show(root / "plugin.yaml", MANIFEST.replace("1.0.0", "1.10"))
    await editor.show(root / "a0kit.yml", "rules: {license: off, thumbnail: off}\nprofil: hub\n")
    assert {name for name, _ in editor.rules()} == {"a0kit.yml", "hooks.py", "new.py", "plugin.yaml"}
    assert not (root / "api").exists() and words.read_text() == WORDS
    editor.save_all()
    assert editor.found() == check(root)


async def test_a_broken_configuration_the_baseline_and_the_disk(editor: Editor, tmp_path: Path) -> None:
    root = plugin(tmp_path, {"hooks.py": UNDEFINED})
    subprocess.run([A0KIT, "check", root, "--write-baseline"], capture_output=True, check=True)
    await editor.start("visual-studio-code", root)
    await editor.show(root / "hooks.py", "\n" + UNDEFINED + "    print(another)\n")
    assert [(rule, line) for _, rule, line, _ in editor.found()] == [("python/undefined-name", 4)]

    [error] = (await editor.show(root / "a0kit.yml", "profile: hub\nrules: 3\n")).diagnostics
    assert (error.range.start.line, error.severity) == (1, types.DiagnosticSeverity.Error)
    assert "`a0kit.yml` is wrong" in error.message

    editor.close(root / "a0kit.yml")
    editor.close(root / "hooks.py")
    await editor.until(lambda: editor.found() == [])

    (root / "README.md").unlink()
    event = types.FileEvent((root / "README.md").as_uri(), types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.until(lambda: editor.rules() == [("plugin.yaml", "readme/missing")])


async def test_places_are_right_in_files_as_people_save_them(editor: Editor, tmp_path: Path) -> None:
    text = "print('𝄞é', first)\r\nprint('𝄞𝄞', second)\r\n"
    real = plugin(tmp_path / "real", {"execute.py": "\ufeff" + text, "hooks.py": "\ufeff" + text})
    root = tmp_path / "my plugin #1 ü"
    root.symlink_to(real)
    await editor.start("neovim")

    for typed in [text, "\ufeff" + text + "\r\n"]:
        await editor.show(root / "hooks.py", typed)
        latest = {it.uri: it.diagnostics for it in editor.published}
        assert latest.keys() == {(root / name).as_uri() for name in ["execute.py", "hooks.py"]}
        for name, shown in [("hooks.py", typed), ("execute.py", text)]:
            ranges = [it.range for it in latest[(root / name).as_uri()]]
            assert [shown[offset(shown, it.start) : offset(shown, it.end)] for it in ranges] == ["first", "second"]


async def test_each_plugin_has_its_own_repository(editor: Editor, tmp_path: Path) -> None:
    outer = plugin(tmp_path / "outer", {"hooks.py": UNDEFINED})
    example = plugin(outer / "tests/example", {"hooks.py": UNDEFINED})
    (example / "a0kit.yml").unlink()
    nested = plugin(tmp_path / "nested/usr/plugins/demo", {"hooks.py": UNDEFINED})
    (nested / "a0kit.yml").unlink()
    write(tmp_path, {"nested/.devkit.yml": "profile: plugin\nrules: {python: off}\nbuild: touch built\n"})
    await editor.start("neovim", tmp_path)

    editor.type(tmp_path / "elsewhere.py", UNDEFINED)
    for root in [outer, example, nested]:
        await editor.show(root / "hooks.py")

    faulty = [path for path, rule, _, _ in editor.found() if rule.startswith("python/")]
    assert faulty == [outer / "hooks.py", example / "hooks.py"]
    assert not list(tmp_path.rglob("built"))
