"""The files of a plugin that A0 calls by itself, how often it has, and what they returned."""

import ast
import contextlib
import re
from collections import Counter
from pathlib import Path
from types import FrameType
from weakref import WeakKeyDictionary

from . import events, loaded
from .stack import PLUGINS_FOLDER, current, folder_of, is_a0s

METHODS = ("execute", "process")
BASE_NAMES = re.compile("Extension|Tool|Handler")
KINDS = re.compile(
    PLUGINS_FOLDER + r"[^/]+/((agents/[^/]+/)?((?P<extension>extensions/python/.+)|(?P<tool>tools/[^/]+))"
    r"|(?P<handler>api/.+))\.py"
)

# One line for each file that has been called, so that a restart forgets none.
CALLED = Path("/.a0kit/called")

_calls = Counter(CALLED.read_text().splitlines() if CALLED.exists() else [])
_files: WeakKeyDictionary[type, str] = WeakKeyDictionary()


def clear() -> None:
    _calls.clear()
    CALLED.unlink(missing_ok=True)


def on_module_end(frame: FrameType) -> None:
    """The class that A0 takes from a file may be one that the file only imports."""
    if _kind(frame.f_code.co_filename):
        for each in loaded.classes_in(frame):
            if each in loaded.classes:
                _files.setdefault(each, frame.f_code.co_filename)


def file_of(frame: FrameType) -> str:
    """The entry point that a method belongs to, even an inherited one, or else the frame's own file."""
    return _files.get(type(frame.f_locals.get("self")), frame.f_code.co_filename)


def on_call(frame: FrameType) -> None:
    calls_super = frame.f_back and frame.f_back.f_code.co_name == frame.f_code.co_name
    if not calls_super and _has_base_of_a0(frame):
        count(file_of(frame))


def count(file: str) -> None:
    if _kind(file):
        _calls[file] += 1
        if _calls[file] == 1:
            with CALLED.open("a") as called:
                print(file, file=called)


def count_first(file: str) -> None:
    """For a call that has failed, and may have started and been counted before that."""
    if not _calls[file]:
        count(file)


def on_return(frame: FrameType, value: object) -> None:
    file = file_of(frame)
    # A decorator or a subclass may still change what it gets.
    goes_to_a0 = frame.f_back and is_a0s(frame.f_back.f_code)
    if goes_to_a0 and _kind(file) in ("tool", "handler") and _has_base_of_a0(frame):
        fields = [(name, type(each).__name__) for name, each in getattr(value, "__dict__", {}).items()]
        returned = {"entry_point": file, "type_name": type(value).__name__, "fields": fields, "at": current(frame)}
        events.add("returns", returned)


def of(plugin: str) -> list[dict[str, object]]:
    folder = Path(folder_of(plugin))
    return [
        {"kind": kind, "path": str(path.relative_to(folder)), "calls": _calls[str(path)]}
        for path in sorted(
            path for top in ("agents", "api", "extensions", "tools") for path in folder.glob(f"{top}/**/*.py")
        )
        if (kind := _kind(str(path))) and (_calls[str(path)] or not _is_helper(path, kind))
    ]


def _kind(file: str) -> str | None:
    match = KINDS.fullmatch(file)
    return next(kind for kind, text in match.groupdict().items() if text) if match else None


def _has_base_of_a0(frame: FrameType) -> bool:
    return any(base.__module__.startswith("helpers.") for base in type(frame.f_locals.get("self")).__mro__)


def _is_helper(path: Path, kind: str) -> bool:
    """Whether it only lies among the entry points. One that does not compile is taken for one of them."""
    if path.name.startswith("__" if kind == "extension" else "_"):
        return True
    with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
        return not any(map(_is_entry_class, ast.walk(ast.parse(path.read_bytes()))))
    return False


def _is_entry_class(node: ast.AST) -> bool:
    if not (isinstance(node, ast.ClassDef) and node.bases):
        return False
    has_method = any(getattr(member, "name", None) in METHODS for member in node.body)
    return has_method or any(BASE_NAMES.search(ast.unparse(base)) for base in node.bases)
