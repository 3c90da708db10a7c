"""Given names with their markers, says of each whether it is wanted here and not installed."""

import importlib.metadata
import json
import sys


def applies(marker: str) -> bool:
    try:
        from packaging.markers import Marker
    except ImportError:
        from pip._vendor.packaging.markers import Marker  # type: ignore[assignment]
    try:
        return Marker(marker).evaluate()
    except ValueError:
        return True


def is_missing(name: str, marker: str | None) -> bool:
    try:
        importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        return marker is None or applies(marker)
    return False


print(json.dumps([is_missing(name, marker) for name, marker in json.load(sys.stdin)]))
