"""Styled text for a terminal. The command line decides what each style looks like."""

import textwrap
import unicodedata
from typing import NamedTuple

from validator.model.wording import inert, printable

_UNWRAPPED_WIDTH = 140


class Span(NamedTuple):
    text: str
    style: str = ""


def cells(text: str) -> int:
    """How many terminal columns the text takes."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


class Page:
    def __init__(self, width: int | None = None) -> None:
        """With no width, as in a file or a pipe, prose is not wrapped."""
        self.wraps = width is not None
        self.width = max(width or _UNWRAPPED_WIDTH, 20)
        self.lines: list[list[Span]] = []

    def line(self, *spans: Span | str) -> None:
        styled = [Span(span) if isinstance(span, str) else span for span in spans]
        self.lines.append([Span(printable(text), style) for text, style in styled])

    def paragraph(self, lead: Span | str, text: str, style: str = "", hang: int | None = None) -> None:
        lead = Span(lead) if isinstance(lead, str) else lead
        if not self.wraps:
            self.line(lead, Span(text, style))
            return
        indent = " " * (len(lead.text) if hang is None else hang)
        if len(lead.text) > self.width - 10:
            self.line(Span(lead.text.rstrip(), lead.style))
            lead = Span(indent := "  ")
        pad = " " * len(lead.text)
        first, *rest = textwrap.wrap(
            printable(text), self.width, initial_indent=pad, subsequent_indent=indent, break_on_hyphens=False
        ) or [""]
        self.line(lead, Span(first[len(pad) :], style))
        for line in rest:
            self.line(Span(line, style))

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append([])

    def plain(self) -> str:
        return "".join(inert("".join(span.text for span in line)).rstrip() + "\n" for line in self.lines)
