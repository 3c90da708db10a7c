"""The tracer: what plugins do inside A0's process."""

import sys


def is_supported() -> bool:
    return hasattr(sys, "monitoring")
