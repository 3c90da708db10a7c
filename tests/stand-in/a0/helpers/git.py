import subprocess


def get_version() -> str:
    """Starts Git each time. Here it finds no repository."""
    described = subprocess.run(["git", "-C", "/a0", "describe", "--tags"], capture_output=True, text=True, check=False)
    return described.stdout.strip() or "unknown"
