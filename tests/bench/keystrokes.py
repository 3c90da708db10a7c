#!/usr/bin/env python3
"""Measures `a0kit lsp` from a keystroke to its findings. It types at the end of each file, and saves nothing."""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any


class Server:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: object, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return dict(json.loads(self.process.stdout.read(length)))

    def await_findings(self, uri: str, version: int) -> None:
        while True:
            params = self.receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (uri, version):
                return

    def cpu_seconds(self) -> float:
        """Of all its threads. Only Linux tells."""
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def measure(server: Server, file: Path, keys: int) -> str:
    uri, text = file.resolve().as_uri(), file.read_text()
    server.send("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}})
    server.await_findings(uri, 0)
    wall, cpu = [], []
    for version in range(1, keys + 1):
        document, change = {"uri": uri, "version": version}, {"text": text + "x" * version}
        cpu_before, started = server.cpu_seconds(), time.perf_counter()
        server.send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        server.await_findings(uri, version)
        wall.append((time.perf_counter() - started) * 1000)
        cpu.append((server.cpu_seconds() - cpu_before) * 1000)
    server.send("textDocument/didClose", {"textDocument": {"uri": uri}})
    times = f"median {statistics.median(wall):.0f} ms ({min(wall):.0f} to {max(wall):.0f})"
    return f"{file}: {times}, {statistics.median(cpu):.0f} ms of CPU time, {keys} keys"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="files of a plugin")
    parser.add_argument("--a0kit", default="a0kit", help="the program to measure")
    parser.add_argument("--keys", type=int, default=20)
    args = parser.parse_args()

    server = Server(args.a0kit)
    server.send("initialize", {"capabilities": {}}, id=1)
    server.receive()
    server.send("initialized", {})
    for file in args.files:
        print(measure(server, file, args.keys))
    server.send("shutdown", None, id=2)
    server.send("exit", None)
    server.process.communicate()


if __name__ == "__main__":
    main()
