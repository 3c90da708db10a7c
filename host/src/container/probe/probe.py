"""The probe's entry point: which request does what."""

import os
import sys

import archives
import commands
import files
import lock
import network
import routing
import source
from link import Channel, Reply, Request, printable, serve
from snapshot import Snapshots


def greet(_channel: Channel, _request: Request, _body: bytes) -> Reply:
    env = {printable(name): printable(value) for name, value in os.environ.items()}
    return {"has_lock": lock.acquire(), "env": env, "python": sys.executable}, b""


def ping(_channel: Channel, _request: Request, _body: bytes) -> Reply:
    lock.renew()
    return True, b""


def main() -> None:
    routing.keep_capability_from_children()
    snapshots = Snapshots()
    serve(
        {
            "greet": greet,
            "ping": ping,
            "await-health": network.await_health,
            "connect": network.connect,
            "cut": routing.cut,
            "is-cut": routing.is_cut,
            "reconnect": routing.reconnect,
            "has-unsent-data": routing.has_unsent_data,
            "exec": commands.run,
            "read": commands.read,
            "write": commands.write,
            "full-disk": commands.full_disk,
            "pack": archives.pack,
            "unpack": archives.unpack,
            "export": source.export,
            "original": files.answer_question,
            "take-baseline": snapshots.take_baseline,
            "compare": snapshots.compare,
            "new-commands": snapshots.new_commands,
            "restore": snapshots.restore,
        }
    )
    # Skips the orderly exit, which a thread that is blocked on the closed output would hold up.
    os._exit(0)
