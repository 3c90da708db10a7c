"""A0's variables, in `usr/.env`."""

import os

from helpers import files


def save_dotenv_value(key: str, value: str) -> None:
    others = [line for line in files.read_file("usr/.env").splitlines() if not line.startswith(f"{key}=")]
    files.write_file("usr/.env", "\n".join([*others, f"{key}={value}", ""]))
    os.environ[key] = value
