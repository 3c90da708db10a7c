"""Runs pytest in the working folder, with imports that resolve as they do inside A0.

Standard input has the `Request` as JSON. `result.json` beside this file says how far pytest got.
"""

import json
import os
import sys
import tempfile
import traceback
from collections.abc import Generator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import NoReturn, TypedDict

A0 = Path("/a0")
WORK = Path(__file__).parent

# A0's own versions of the shared libraries win, because those are what the plugin gets.
for wheel in sorted((WORK / "wheels").iterdir()):
    sys.path.insert(0 if wheel.name.startswith(("pytest", "pluggy")) else len(sys.path), str(wheel))
sys.path.insert(0, str(A0))

import pytest  # noqa: E402
from _pytest import terminal  # noqa: E402
from _pytest.config import ConftestImportFailure  # noqa: E402


class Request(TypedDict):
    arguments: list[str]
    installed: str
    # Folders of the repository whose Python files are not for pytest.
    ignored: list[str]


class DockerizedRuntime(SourceFileLoader):
    """Without this flag of its server, A0 takes itself for a developer's copy and sends calls to a container."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.args["dockerized"] = "true"


class A0Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name == "helpers.runtime":
            spec = PathFinder.find_spec(name, path)
            if spec and spec.origin == str(A0 / "helpers/runtime.py"):
                spec.loader = DockerizedRuntime(name, spec.origin)
            return spec
        if name in ("api", "extensions", "helpers", "plugins", "tools", "usr"):
            # With the plugin's folder on `sys.path`, its `helpers/__init__.py` would hide A0's `helpers`.
            spec = PathFinder.find_spec(name)
            if spec and spec.origin and spec.submodule_search_locations:
                spec.submodule_search_locations.append(str(A0 / name))
            return spec
        return None


class RepositoryFinder:
    """Finds `tools.mine` for a test, as `python -m pytest` would. The plugin's own code gets no such help from A0."""

    def __init__(self, installed: Path) -> None:
        self.root, self.installed = Path.cwd(), installed

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        callers = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = Path(next(file for file in callers if not file.startswith("<"))).resolve()
        if importer.is_relative_to(self.installed) and "test" not in str(importer.relative_to(self.installed)):
            return None
        return PathFinder.find_spec(name, [str(self.root.joinpath(*name.split(".")[:-1]))])


class Plugin:
    def __init__(self, request: Request) -> None:
        self.installed = Path(request["installed"])
        self.ignored = {Path(folder).absolute() for folder in request["ignored"]}
        self.conftest_failed = False
        self.passed = self.skipped = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self, parser: pytest.Parser) -> Generator[None, None, None]:
        """Sets other defaults, which the repository's own settings still replace."""
        parser.addini("asyncio_mode", "", default="auto")
        parser.addini("asyncio_default_fixture_loop_scope", "", default="fixture-scope")
        parser.addini("cache_dir", "", default=str(WORK / "cache"))
        # Here and in the summary pytest would shorten values, and part of a secret cannot be masked.
        parser.addini("verbosity_assertions", "", "string", default="2")
        vars(terminal)["running_on_ci"] = lambda: True
        try:
            return (yield)
        except ConftestImportFailure:
            self.conftest_failed = True
            raise

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        # A file such as `api/test_connection.py` is a handler.
        is_a0s_to_load = collection_path.parent.resolve() in (self.installed / "api", self.installed / "tools")
        return True if collection_path in self.ignored or (is_a0s_to_load and collection_path.is_file()) else None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.skipped += report.skipped

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.passed += report.passed and report.when == "call"
        self.skipped += report.skipped


def main() -> NoReturn:
    request: Request = json.load(sys.stdin)
    os.dup2(1, 2)
    os.environ["TMPDIR"] = tempfile.tempdir = str(WORK / "tmp")
    os.makedirs(tempfile.tempdir, exist_ok=True)
    sys.meta_path[:] = [A0Finder(), *sys.meta_path, RepositoryFinder(Path(request["installed"]))]
    plugin, result = Plugin(request), WORK / "result.json"

    result.write_text('"started"')
    code = pytest.main(["--rootdir=.", *request["arguments"]], [plugin])
    all_skipped = plugin.skipped > 0 and plugin.passed == 0
    ended = {"code": code, "conftest_failed": plugin.conftest_failed, "all_skipped": all_skipped}
    result.write_text(json.dumps({"ended": ended}))
    # Importing A0 starts threads that Python would wait for.
    os._exit(0)


if __name__ == "__main__":
    main()
