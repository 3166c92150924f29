"""Fits what `init` has to say on one screen."""

from validator.engine.model.wording import printable, shorten
from validator.features.init.evidence import Sections
from validator.report.page import Page, Styled

_HEIGHT = 23  # a terminal's 24 lines, less one for the prompt
_CLOSING_LINES = 3
_WIDTH_OF_A_LOG = 120


def fits(sections: Sections) -> bool:
    return sum(map(len, sections.values())) <= _room(sections)


def _room(sections: Sections) -> int:
    """The lines that the headings and the closing words leave."""
    return _HEIGHT - _CLOSING_LINES - sum(map(bool, sections.values()))


def one_screen(sections: Sections, evidence_path: str | None, closing: str, width: int | None) -> Page:
    page = Page(width)
    sections = {heading: lines for heading, lines in sections.items() if lines}
    shares = _shares([len(lines) for lines in sections.values()], _room(sections))
    for (heading, lines), share in zip(sections.items(), shares, strict=True):
        rest = f" ({share:,} of {len(lines):,})" if share < len(lines) else ""
        page.line(Styled(heading, "strong"), Styled(rest, "dim"))
        for line in lines[:share]:
            page.line(shorten(printable(f"  {line.text}"), width or _WIDTH_OF_A_LOG))
    page.gap()
    if evidence_path:
        page.line(f"All of this, with the reasons, is in {evidence_path}.")
    page.line(Styled(closing, "passed"))
    return page


def _shares(wanted: list[int], room: int) -> list[int]:
    """Each section gets a line in turn, while there is room."""
    turns = [at for turn in range(room) for at, most in enumerate(wanted) if turn < most][:room]
    return [turns.count(at) for at in range(len(wanted))]
