"""The Agent Zero under test."""

import json as json_text
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from wit_world.imports import artifacts, exec, http, lifecycle, plugin, snapshots

from ._agent import Chat
from ._calls import call
from ._output import Output, expect_read
from ._page import Page
from ._repo import REPO, Repo


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes

    def _holds(self) -> bool:
        """What `assert response` means."""
        return self.status < 400

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    def json(self) -> Any:
        try:
            return json_text.loads(self.body)
        except ValueError:
            raise AssertionError(f"expected JSON, found the status {self.status} with {self.text[:200]!r}") from None


class Http:
    """Requests as A0's logged-in user. Any status is a response."""

    def get(self, path: str) -> Response:
        return self.send("GET", path)

    def post(self, path: str, json: Any = None) -> Response:
        body = json_text.dumps({} if json is None else json).encode()
        return self.send("POST", path, headers={"content-type": "application/json"}, body=body)

    def send(self, method: str, path: str, *, headers: Mapping[str, str] | None = None, body: bytes = b"") -> Response:
        path = quote(path, safe="/?&=%+:@,;!$'()*[]")
        response = call(http.send, http.Request(method, path, list((headers or {}).items()), body))
        return Response(response.status, dict(response.headers), response.body)


class Container:
    """Programs and files in A0's container, as root."""

    def run(
        self,
        *argv: str,
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        input: str = "",
        seconds: float | None = None,
        may_fail: bool = False,
    ) -> Output:
        """Runs a program, without a shell. If it fails, so does the test, unless it reads the exit code."""
        limit = None if seconds is None else round(seconds * 1000)
        ran = call(exec.run, exec.Command(list(argv), list((env or {}).items()), cwd, input.encode(), limit))
        output = Output(ran.exit_code, ran.stdout.decode(errors="replace"), ran.stderr.decode(errors="replace"))
        if not may_fail:
            expect_read(output, argv)
        return output

    def python(self, code: str, *, seconds: float | None = None, may_fail: bool = False) -> Output:
        """Runs code in the interpreter and the folder of A0 itself."""
        return self.run(exec.python(), "-B", "-c", code, cwd="/a0", seconds=seconds, may_fail=may_fail)

    def read(self, path: str) -> bytes | None:
        """None if no regular file is at this absolute path."""
        return call(exec.read_file, path)

    def changes(self) -> snapshots.ContainerChanges:
        """How it differs from before the plugin's first install."""
        return call(snapshots.container)


class Plugin:
    """The plugin under test."""

    @property
    def name(self) -> str:
        return lifecycle.plugin_name()

    @property
    def files(self) -> list[str]:
        """The files in its package, by their paths inside the plugin."""
        return lifecycle.packaged_files()

    def is_enabled(self) -> bool:
        return call(plugin.is_enabled)

    def set_enabled(self, enabled: bool) -> None:
        call(plugin.set_enabled, enabled)

    @contextmanager
    def disabled(self) -> Iterator[None]:
        """Switches it off for a `with` block."""
        was_enabled = self.is_enabled()
        self.set_enabled(False)
        try:
            yield
        finally:
            self.set_enabled(was_enabled)

    def config(self) -> dict[str, Any]:
        """What the plugin reads: the saved configuration, or else the defaults."""
        return dict(json_text.loads(call(plugin.config)))

    def default_config(self) -> dict[str, Any]:
        return dict(json_text.loads(call(plugin.default_config)))

    def save_config(self, config: Mapping[str, Any]) -> None:
        """Saves `config`, laid over the defaults, in place of what was saved before."""
        call(plugin.save_config, json_text.dumps(dict(config)))


class A0:
    """All that a hook or a step can reach."""

    http = Http()
    container = Container()
    plugin = Plugin()
    page = Page()
    repo: Repo = REPO

    def __init__(self) -> None:
        self.agent = Chat()
        """The chat of this hook or scenario. It opens with the first message."""

    @property
    def stage(self) -> str:
        return lifecycle.stage()

    @property
    def case(self) -> str:
        return lifecycle.case_name()

    @property
    def case_config(self) -> dict[str, Any]:
        """The case's `config`, without the plugin's defaults."""
        return dict(json_text.loads(lifecycle.case_config()))

    def save_artifact(self, name: str, content: str | bytes) -> None:
        """Writes a file among the run's evidence."""
        call(artifacts.save, name, content.encode() if isinstance(content, str) else content)
