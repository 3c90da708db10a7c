"""Says whether Greeter is healthy: it exits with 0 if so."""

import json
import sys
from pathlib import Path

import yaml

plugin = Path(__file__).parents[1]
saved = plugin / "config.json"
defaults = yaml.safe_load((plugin / "default_config.yaml").read_text())
config = json.loads(saved.read_text()) if saved.exists() else defaults

checks = {f"`{key}` is text": isinstance(config.get(key), str) for key in defaults}
for check, holds in checks.items():
    print("PASS" if holds else "FAIL", check)
sys.exit(not all(checks.values()))
