"""Shows that slow work goes on."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

_QUIET_SECONDS = 1  # quicker work would only make the line flicker
_TICK_SECONDS = 0.25


@contextlib.contextmanager
def progress(activity: str) -> Iterator[None]:
    """On a terminal, shows that work goes on once it has taken a second, and leaves no trace."""
    if not sys.stderr.isatty():
        yield
        return
    done, start = threading.Event(), time.monotonic()

    def tick() -> None:
        line = ""
        while not done.wait(_TICK_SECONDS if line else _QUIET_SECONDS):
            line = f"{activity}... {time.monotonic() - start:.0f} s"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
