#!/usr/bin/env python3
"""Measures whole processes. With a peer the two take turns, so that a change in load hits both alike."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    seconds: float
    megabytes: float
    exit_code: int


def measure(command: list[str], cold: bool) -> Sample:
    """Memory is the peak of the largest process, as GNU time reports it for a child of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = {**os.environ, "A0KIT_CACHE": scratch} if cold else None
        peak_file = os.path.join(scratch, "peak")
        timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak_file}", *command]
        started = time.perf_counter()
        done = subprocess.run(timed, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        seconds = time.perf_counter() - started
        with open(peak_file) as peak:
            return Sample(seconds, int(peak.read()) * 1024 / 1e6, done.returncode)


def median_seconds(samples: list[Sample]) -> float:
    return statistics.median(sample.seconds for sample in samples)


def describe(name: str, samples: list[Sample]) -> str:
    times = sorted(sample.seconds * 1000 for sample in samples)
    return (
        f"{name}: median {median_seconds(samples) * 1000:.1f} ms ({times[0]:.1f} to {times[-1]:.1f}), "
        f"peak {max(sample.megabytes for sample in samples):.0f} MB, exit {samples[0].exit_code}, {len(samples)} runs"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=shlex.split, help="the command, as one argument; no shell runs it")
    parser.add_argument("--peer", type=shlex.split, help="a command to compare it with")
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--warm-up", type=int, default=1, help="runs that do not count")
    parser.add_argument("--cold", action="store_true", help="give every run an empty a0kit cache")
    args = parser.parse_args()

    commands = {"command": args.command} | ({"peer": args.peer} if args.peer else {})
    turns = [
        {name: measure(command, args.cold) for name, command in commands.items()}
        for _ in range(args.warm_up + args.runs)
    ]
    samples = {name: [turn[name] for turn in turns[args.warm_up :]] for name in commands}
    for name, taken in samples.items():
        print(describe(name, taken))
        if len({sample.exit_code for sample in taken}) > 1:
            sys.exit(f"the exit code of the {name} varied, so its times mean nothing")
    if args.peer:
        print(f"{median_seconds(samples['peer']) / median_seconds(samples['command']):.1f} times as fast as the peer")


if __name__ == "__main__":
    main()
