"""Styled text for a terminal. The command line decides what each style looks like."""

import textwrap
import unicodedata
from typing import NamedTuple

from validator.engine.model.wording import inert, printable

_UNWRAPPED_WIDTH = 140  # what a source line is cut to when there is no terminal to fit
_NARROWEST = 20
_LEAST_ROOM = 10  # for text after a lead; with less, the lead gets a line of its own


class Styled(NamedTuple):
    text: str
    style: str = ""


def cells(text: str) -> int:
    """How many terminal columns the text takes."""
    if text.isascii():
        return len(text)
    visible = [char for char in text if not unicodedata.combining(char)]
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)


class Page:
    def __init__(self, width: int | None = None) -> None:
        """With no width, as in a file or a pipe, prose is not wrapped."""
        self.wraps = width is not None
        self.width = max(width or _UNWRAPPED_WIDTH, _NARROWEST)
        self.lines: list[list[Styled]] = []

    def line(self, *parts: Styled | str) -> None:
        styled = [Styled(part) if isinstance(part, str) else part for part in parts]
        self.lines.append([Styled(printable(text), style) for text, style in styled])

    def paragraph(self, lead: Styled | str, text: str, style: str = "", hang: int | None = None) -> None:
        lead = Styled(lead) if isinstance(lead, str) else lead
        if not self.wraps:
            self.line(lead, Styled(text, style))
            return
        indent = " " * (len(lead.text) if hang is None else hang)
        if len(lead.text) > self.width - _LEAST_ROOM:
            self.line(Styled(lead.text.rstrip(), lead.style))
            lead = Styled(indent := "  ")
        pad = " " * len(lead.text)
        first, *rest = textwrap.wrap(
            printable(text), self.width, initial_indent=pad, subsequent_indent=indent, break_on_hyphens=False
        ) or [""]
        self.line(lead, Styled(first[len(pad) :], style))
        for line in rest:
            self.line(Styled(line, style))

    def heading(self, title: str) -> None:
        self.gap()
        self.line(Styled(title, "strong"))

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append([])

    def plain(self) -> str:
        return "".join(inert("".join(part.text for part in line)).rstrip() + "\n" for line in self.lines)
