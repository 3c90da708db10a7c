"""The API handler through which a0kit reaches its monitor in A0's process."""

import importlib
import sys
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any

from helpers.api import ApiHandler

PACKAGE = "a0kit_monitor"

# A0 runs this file again whenever a plugin changes, so the state is in a package.
if PACKAGE not in sys.modules and (spec := spec_from_file_location(PACKAGE, f"/.a0kit/{PACKAGE}/__init__.py")):
    sys.modules[PACKAGE] = module_from_spec(spec)


class Monitor(ApiHandler):  # type: ignore[misc]
    async def process(self, input: dict[str, Any], request: object) -> dict[str, object]:
        module = importlib.import_module(f"{PACKAGE}.{input['module']}")
        return {"value": getattr(module, input["function"])(**input["arguments"])}
