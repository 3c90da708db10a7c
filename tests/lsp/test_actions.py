"""Fixes, waivers and the manual."""

from pathlib import Path

from editor import MANIFEST, Editor, check, plugin, write

UNDEFINED = "def install():\n    print(nobody)\n"
OTHER = "{rule: readme/missing, reason: soon}"


async def test_a_fix_changes_unsaved_text_and_hover_shows_the_manual(editor: Editor, tmp_path: Path) -> None:
    manifest = plugin(tmp_path, {"plugin.yaml": "\ufeff" + MANIFEST}) / "plugin.yaml"
    typed = "# 𝄞\r\n" + MANIFEST.replace("1.0.0", "1.10 # 𝄞").replace("\n", "\r\n")
    await editor.start("neovim")
    [finding] = (await editor.show(manifest, typed)).diagnostics

    manual = await editor.hover(manifest, 4, finding.range.start.character)
    assert manual and manual.startswith(f"## {finding.code}\n") and "**Passes on**" in manual
    assert await editor.hover(manifest, 2, 0) is None
    assert list(await editor.actions(manifest, 2)) == ["Apply all of a0kit's safe fixes in this file"]

    await editor.apply((await editor.actions(manifest, 4))[f"Fix {finding.code}"])
    assert editor.buffers[manifest] == typed.replace("1.10", '"1.10"')
    assert editor.found() == []
    assert manifest.read_text("utf-8-sig") == MANIFEST


async def test_a_waiver_fits_the_configuration_as_it_is_written(editor: Editor, tmp_path: Path) -> None:
    hooks = plugin(tmp_path, {"hooks.py": UNDEFINED}) / "hooks.py"
    settings, title = tmp_path / "a0kit.yml", "Waive python/undefined-name for hooks.py"
    await editor.start("visual-studio-code")
    await editor.show(hooks)

    for written in [
        "# nothing yet",
        "waivers:\nprofile: plugin\n",
        "waivers: []  # none\n",
        f"waivers: [{OTHER}]\n",
        f"profile: plugin\r\nwaivers:\r\n# why\r\n- {OTHER}\r\n",
        "{profile: plugin}\n",
        "waivers:\n    - rule: readme/missing\n      reason: soon\n",
    ]:
        await editor.show(settings, written)
        await editor.apply((await editor.actions(hooks, 1))[title])
        assert ("hooks.py", "python/undefined-name") not in editor.rules(), written

    assert editor.buffers[settings] == (
        "waivers:\n"
        "    - rule: python/undefined-name\n"
        "      reason: TODO say why this is acceptable\n"
        "      path: hooks.py\n"
        "    - rule: readme/missing\n"
        "      reason: soon\n"
    )


async def test_a_first_waiver_makes_the_file_and_hides_no_other(editor: Editor, tmp_path: Path) -> None:
    name = "helpers/[odd] *.py"
    fresh, older = (plugin(tmp_path / folder, {name: "def ("}) for folder in ["fresh", "older"])
    write(older, {".devkit.yml": f"profile: plugin\nwaivers:\n  - {OTHER}\n"})
    (fresh / "a0kit.yml").unlink()
    await editor.start("visual-studio-code")

    for root, edited in [(fresh, "a0kit.yml"), (older, ".devkit.yml")]:
        await editor.show(root / name)
        await editor.apply((await editor.actions(root / name, 0))[f"Waive python/syntax for {name}"])
        assert "python/syntax" in editor.buffers[root / edited]
        editor.save_all()
        assert "python/syntax" not in [rule for _, rule, _, _ in check(root)]
