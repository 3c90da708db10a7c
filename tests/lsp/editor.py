"""An editor for tests: pytest-lsp's client, with buffers that it can edit."""

import asyncio
import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities

A0KIT = os.environ.get("A0KIT", "a0kit")
MANIFEST = "name: demo\ntitle: Demo\ndescription: Greets the user.\nversion: 1.0.0\n"

# A finding's file, rule, line, and the first line of its message.
Found = tuple[Path, str, int, str]


def write(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def plugin(root: Path, files: dict[str, str]) -> Path:
    """A plugin on which no rule fires, but for what `files` add."""
    sound = {"plugin.yaml": MANIFEST, "README.md": "# Demo\n", "extensions/webui/sidebar-end/hi.html": "<p>Hi</p>\n"}
    return write(root, sound | {"a0kit.yml": "rules: {license: off, thumbnail: off}\n"} | files)


def check(root: Path) -> list[Found]:
    """What `a0kit check` finds on disk."""
    done = subprocess.run([A0KIT, "check", root, "--format", "json"], capture_output=True, check=False)
    report = json.loads(done.stdout)["plugins"][0]
    findings = [(result["rule"], it) for result in report["results"] for it in result.get("findings", [])]
    findings += [("", it) for it in report.get("warnings", [])]
    return sorted(
        (root / it["path"], rule, it.get("line", 1), it["message"].splitlines()[0])
        for rule, it in findings
        if "waived" not in it
    )


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


def offset(text: str, position: types.Position) -> int:
    lines = re.split(r"(?<=\n)", text)
    before = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(map(len, lines[: position.line])) + len(before)


class Editor:
    def __init__(self) -> None:
        self.client = LanguageClient(converter_factory=default_converter)
        self.buffers: dict[Path, str] = {}
        self.version = 0
        self.published: list[types.PublishDiagnosticsParams] = []

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def record(params: types.PublishDiagnosticsParams) -> None:
            self.published.append(params)

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def register(params: types.RegistrationParams) -> None:
            pass

    async def start(self, like: str, folder: Path | None = None) -> None:
        """Starts the server, and claims what the editor `like` can do."""
        await self.client.start_io(A0KIT, "lsp")
        params = types.InitializeParams(client_capabilities(like), root_uri=folder.as_uri() if folder else None)
        await self.client.initialize_session(params)

    def type(self, path: Path, text: str) -> None:
        """Sets the whole text of a buffer, which is opened if need be."""
        self.version += 1
        if path in self.buffers:
            document = types.VersionedTextDocumentIdentifier(self.version, path.as_uri())
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(path.as_uri(), "plaintext", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.buffers[path] = text

    async def show(self, path: Path, text: str | None = None) -> types.PublishDiagnosticsParams:
        """Types the text, or opens the file, and returns the first diagnostics that come for it."""
        self.type(path, path.read_bytes().decode("utf-8-sig") if text is None else text)
        await self.until(lambda: any(it.version == self.version for it in self.published))
        # All that belongs to one check is sent before the next request is answered.
        await self.hover(path, 0, 0)
        return next(it for it in self.published if it.version == self.version)

    def close(self, path: Path) -> None:
        del self.buffers[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.named(path)))

    def save_all(self) -> None:
        for path, text in self.buffers.items():
            write(path.parent, {path.name: text})

    def found(self) -> list[Found]:
        latest = {it.uri: it.diagnostics for it in self.published}
        return sorted(
            (path_of(uri), str(it.code or ""), it.range.start.line + 1, it.message.splitlines()[0])
            for uri, diagnostics in latest.items()
            for it in diagnostics
        )

    def rules(self) -> list[tuple[str, str]]:
        return [(path.name, rule) for path, rule, _, _ in self.found()]

    async def until(self, holds: Callable[[], bool]) -> None:
        """The deadline only ends a hang."""
        async with asyncio.timeout(300):
            while not holds():
                await asyncio.sleep(0.01)

    def named(self, path: Path) -> types.TextDocumentIdentifier:
        return types.TextDocumentIdentifier(path.as_uri())

    async def hover(self, path: Path, line: int, character: int) -> str | None:
        params = types.HoverParams(self.named(path), types.Position(line, character))
        hover = await self.client.text_document_hover_async(params)
        return hover.contents.value if hover and isinstance(hover.contents, types.MarkupContent) else None

    async def complete(self, path: Path, line: int, character: int) -> dict[str, types.TextEdit]:
        params = types.CompletionParams(self.named(path), types.Position(line, character))
        items = await self.client.text_document_completion_async(params) or []
        assert not isinstance(items, types.CompletionList)
        return {it.label: it.text_edit for it in items if isinstance(it.text_edit, types.TextEdit)}

    async def actions(self, path: Path, line: int) -> dict[str, types.WorkspaceEdit]:
        whole_line = types.Range(types.Position(line, 0), types.Position(line, 999))
        params = types.CodeActionParams(self.named(path), whole_line, types.CodeActionContext([]))
        actions = await self.client.text_document_code_action_async(params) or []
        return {it.title: it.edit for it in actions if isinstance(it, types.CodeAction) and it.edit}

    async def apply(self, edit: types.WorkspaceEdit) -> None:
        """Edits buffers, and saves none."""
        changes = {uri: list(edits) for uri, edits in (edit.changes or {}).items()}
        for change in edit.document_changes or []:
            if isinstance(change, types.CreateFile):
                path_of(change.uri).touch()
            elif isinstance(change, types.TextDocumentEdit):
                changes[change.text_document.uri] = [it for it in change.edits if isinstance(it, types.TextEdit)]
        for uri, [one] in changes.items():
            path = path_of(uri)
            text = self.buffers[path] if path in self.buffers else path.read_bytes().decode("utf-8-sig")
            start, end = offset(text, one.range.start), offset(text, one.range.end)
            await self.show(path, text[:start] + one.new_text + text[end:])
