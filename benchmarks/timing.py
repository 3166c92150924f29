"""Times whole processes, interleaved, so that a busy machine slows all of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    ms: float
    mib: float


class Prepared(NamedTuple):
    """A command that changes its own input, with what puts that back beforehand. Only the command is timed."""

    command: list
    prepare: Callable


def run_once(command, expected_code):
    if isinstance(command, Prepared):
        command.prepare()
        command = command.command
    start = time.perf_counter()
    if callable(command):
        command()
        return Figure(1000 * (time.perf_counter() - start), 0)
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in expected_code:
        sys.exit(f"{' '.join(map(str, command))} ended with {process.returncode}, so its time would mean nothing")
    return Figure(1000 * elapsed, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def measure(title, commands, rounds, codes=(0,), slow=()):
    """Prints and returns each command's median. Those in `slow` take so long that they run once."""
    runs = {name: [] for name in commands}
    for round in range(rounds):
        for name, command in commands.items():
            if name not in slow or round == 0:
                # Sourcemeta's tool gives 2 for invalid data.
                runs[name].append(run_once(command, (2,) if "Sourcemeta" in name and 1 in codes else codes))
    medians = {name: Figure(*map(statistics.median, zip(*figures, strict=True))) for name, figures in runs.items()}
    print(f"\n{title}")
    for name, figure in medians.items():
        print(f"  {name:<34}{figure.ms:>10,.0f} ms" + f"{figure.mib:>8,.0f} MiB" * bool(figure.mib), flush=True)
    return medians


class Targets:
    def __init__(self):
        self.missed = []

    def at_most(self, what, value, limit):
        self._note(what, value, f"at most {limit:.3g}", value <= limit)

    def at_least(self, what, value, limit):
        self._note(what, value, f"at least {limit:.3g}", value >= limit)

    def _note(self, what, value, target, holds):
        print(f"  {'ok    ' if holds else 'MISSED'} {what}: {value:.2f} ({target})", flush=True)
        self.missed += [] if holds else [what]
