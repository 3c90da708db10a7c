#!/usr/bin/env python3
"""Times an `a0kit run` against its own first boot, which is the report's stage `up`."""

import argparse
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

BOOTED = re.compile(r"boot \S+: pass \(([\d.]+) s\)")


class Run:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.boots: list[float] = []

    def lines(self) -> Iterator[str]:
        for line in self.process.stderr or ():
            sys.stderr.write(line)
            self.boots += map(float, BOOTED.findall(line))
            yield line

    def wait_for(self, text: str) -> None:
        if not any(text in line for line in self.lines()):
            sys.exit(f"the run ended without printing `{text}`")

    def show(self, what: str, seconds: float) -> None:
        print(f"{what}: {seconds:.1f} s, {seconds / self.boots[0]:.2f} times the boot of {self.boots[0]} s")


def whole(command: list[str], plugins: int) -> None:
    started, run = time.perf_counter(), Run(command)
    list(run.lines())
    what = f"each plugin (exit {run.process.wait()}, {len(run.boots)} boots)"
    run.show(what, (time.perf_counter() - started) / plugins)


def saves(command: list[str], files: list[Path]) -> None:
    run = Run([*command, "--watch"])
    run.wait_for("waiting for a save")
    for file in files:
        # An author takes longer than this to edit a file.
        time.sleep(5)
        started = time.perf_counter()
        file.touch()
        run.wait_for("verify-installed: ")
        run.show(f"a save of {file}", time.perf_counter() - started)
        run.wait_for("waiting for a save")
    run.process.send_signal(signal.SIGINT)
    run.process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=shlex.split, help="the command, as one argument; no shell runs it")
    parser.add_argument("--plugins", type=int, default=1, help="how many plugins it runs")
    parser.add_argument("--save", type=Path, nargs="+", help="under `--watch`, save these files one by one")
    args = parser.parse_args()
    if args.save:
        saves(args.command, args.save)
    else:
        whole(args.command, args.plugins)


if __name__ == "__main__":
    main()
