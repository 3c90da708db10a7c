"""What the code of plugins names and does, as Python's audit events tell it.

A0 changes its own variables all the time. A change counts only if a plugin can have made it.
"""

import dis
import functools
import itertools
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from .frames import USER_FOLDER, files, has_plugin_code


@dataclass
class Usage:
    # Every name and every string in their code.
    words: set[str] = field(default_factory=set)
    # The attributes that they set or delete on an object that is not `self`.
    attributes: set[str] = field(default_factory=set)
    # A0 runs a tool's file anew for each call.
    _seen: set[CodeType] = field(default_factory=set)
    # The modules that they were the first to import.
    imports: set[str] = field(default_factory=set)
    # The environment variables that they set or removed.
    variables: set[str] = field(default_factory=set)

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            if isinstance(code := arguments[0], CodeType) and code.co_filename.startswith(USER_FOLDER):
                self._add_words(code)
        elif event == "import":
            importer = next((file for file in files(sys._getframe(1)) if not file.startswith("<frozen")), "")
            if importer.startswith(USER_FOLDER):
                self.imports.add(arguments[0])
        elif event in ("os.putenv", "os.unsetenv") and has_plugin_code(sys._getframe(1)):
            self.variables.add(os.fsdecode(arguments[0]))

    def _add_words(self, code: CodeType) -> None:
        if code in self._seen:
            return
        self._seen.add(code)
        self.words.update(code.co_names)
        self.attributes.update(_assigned_attributes(code))
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._add_words(constant)
            elif isinstance(constant, str):
                self.words.add(constant)


def _assigned_attributes(code: CodeType) -> Iterator[str]:
    if {"setattr", "delattr"}.intersection(code.co_names):
        yield from (constant for constant in code.co_consts if isinstance(constant, str))
    for owner, instruction in itertools.pairwise(dis.get_instructions(code)):
        if instruction.opname in ("STORE_ATTR", "DELETE_ATTR") and owner.argval != "self":
            yield instruction.argval


@functools.cache
def of_plugins() -> Usage:
    """It grows from the first call on, since an audit hook cannot be removed."""
    usage = Usage()
    sys.addaudithook(usage.on_event)
    return usage
