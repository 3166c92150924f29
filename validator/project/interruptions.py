"""What Ctrl-C, TERM and HUP do to a command that writes, and whether it has written. Both are the whole process's."""

import contextlib
import os
import signal
from collections.abc import Iterator
from typing import Any

FAILED_AFTER_WRITING = 3  # the exit code
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


class Interruptions:
    """A signal before a write ends the command, and one during a write undoes it. After it, the command goes on."""

    def __init__(self) -> None:
        self.signal: int | None = None  # the last that came
        self.has_written = False
        self._is_deferring = False
        self._usual_handlers: dict[int, Any] = {}

    def catch(self) -> None:
        """From now until the process ends, so that no signal can slip in between a write and its exit code."""
        for number in _SIGNALS:
            if number not in self._usual_handlers and signal.getsignal(number) is not signal.SIG_IGN:  # as by nohup
                self._usual_handlers[number] = signal.signal(number, self._handle)

    def reset(self) -> None:
        """For a process that runs another command."""
        while self._usual_handlers:
            signal.signal(*self._usual_handlers.popitem())
        self.signal, self.has_written = None, False

    @contextlib.contextmanager
    def deferred(self) -> Iterator[None]:
        """Inside, a signal takes effect only at `stop_if_asked`."""
        self.catch()
        was_deferring, self._is_deferring = self._is_deferring, True
        try:
            yield
        finally:
            self._is_deferring = was_deferring

    def stop_if_asked(self) -> None:
        if self.signal is not None and not self.has_written:
            raise KeyboardInterrupt

    def _handle(self, number: int, _: object) -> None:
        is_repeated, self.signal = self.signal is not None, number
        if self._is_deferring:
            return
        if not self.has_written:
            raise KeyboardInterrupt
        if is_repeated:  # what follows the write may hang, and the user must have a way out
            os._exit(FAILED_AFTER_WRITING)


INTERRUPTIONS = Interruptions()
