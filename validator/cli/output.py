"""Standard output and standard error, whatever they are connected to."""

import contextlib
import errno
import io
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from validator.report.page import Page, Styled

_STYLES = {
    "error": "bold red",
    "failed": "bold red",
    "breach": "bold magenta",
    "breached": "bold magenta",
    "warning": "bold yellow",
    "skipped": "yellow",
    "passed": "bold green",
    "loud": "bold reverse yellow",
    "gutter": "blue",
    "strong": "bold",
    "dim": "dim",
}


def prepare_streams() -> None:
    """A terminal that cannot show a character gets its escape, not a crash.

    A file or a pipe gets the bytes that --output would write, where Windows would use its old code page and CRLF.
    """
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: SIM115  the caller closed it
        setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def emit_page(draw: Callable[[int | None], Page], output: str | None = None) -> None:
    if output is not None:
        emit_bytes(draw(None).plain().encode(), output)
    else:
        _print(draw(_width()), sys.stdout)


@contextlib.contextmanager
def printing() -> Iterator[Page]:
    """A page to fill, which is then shown on standard output."""
    page = Page(_width())
    yield page
    _print(page, sys.stdout)


def emit_bytes(content: bytes, output: str | None = None) -> None:
    """What programs read is UTF-8, whatever the console's encoding."""
    if output is not None:
        from validator.project.writing import write_atomically  # noqa: PLC0415  most checks write no file

        write_atomically(output, content)
        return
    with _reader_may_leave(sys.stdout):
        sys.stdout.flush()
        sys.stdout.buffer.write(content)


def say(message: str, lead: str = "", style: str = "") -> None:
    """A remark on standard error."""
    page = Page()
    page.line(Styled(lead, style), message)
    _print(page, sys.stderr)


def say_each(messages: Sequence[str], lead: str = "", style: str = "", most: int = 10) -> None:
    for message in messages[:most]:
        say(message, lead, style)
    if len(messages) > most:
        say(f"... and {len(messages) - most:,} more like these.")


def _width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _print(page: Page, stream: TextIO) -> None:
    with _reader_may_leave(stream):
        if not stream.isatty() or os.environ.get("NO_COLOR"):
            stream.write(page.plain())
            return
        # 50 ms, which a script never pays.
        from rich.console import Console  # noqa: PLC0415
        from rich.text import Text  # noqa: PLC0415

        lines = [Text.assemble(*((text, _STYLES.get(style, "")) for text, style in line)) for line in page.lines]
        Console(file=stream, soft_wrap=True).print(Text("\n").join(lines))


@contextlib.contextmanager
def _reader_may_leave(stream: TextIO) -> Iterator[None]:
    """After `| head`, the exit code must still be the verdict."""
    try:
        yield
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        has_left = isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)
        if stream is sys.stdout and not has_left:
            raise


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
