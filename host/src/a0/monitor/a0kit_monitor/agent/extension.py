"""Tells a0kit's scripted model what A0 is doing. A copy of this file is at each point that it observes."""

import importlib
import sys
from importlib.util import module_from_spec, spec_from_file_location

from helpers.extension import Extension

PACKAGE = "a0kit_monitor"
POINT = __file__.partition("/extensions/python/")[2].rpartition("/")[0]


class Observer(Extension):  # type: ignore[misc]
    def execute(self, **arguments: object) -> None:
        # At a boot, nothing has loaded the package yet.
        if PACKAGE not in sys.modules and (spec := spec_from_file_location(PACKAGE, f"/.a0kit/{PACKAGE}/__init__.py")):
            sys.modules[PACKAGE] = module_from_spec(spec)
        importlib.import_module(f"{PACKAGE}.agent.observers").BY_POINT[POINT](self.agent, **arguments)
