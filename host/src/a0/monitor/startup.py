"""The extension that starts the tracer again whenever A0's process starts, before any plugin is called."""

import importlib
import runpy

runpy.run_path("/a0/api/a0kit.py")
if importlib.import_module("a0kit_monitor.tracer").is_supported():
    importlib.import_module("a0kit_monitor.tracer.calls")
