"""Findings with their source lines, as a compiler shows them."""

from collections.abc import Sequence

from validator.engine.model.findings import Finding
from validator.engine.model.text import Excerpt
from validator.engine.model.wording import printable
from validator.report.page import Page, Styled, cells
from validator.report.summary import level, place, thin_out

_MOST_RELATED = 3


def add_findings(page: Page, findings: Sequence[Finding], is_brief: bool = False) -> bool:
    """Returns whether there were so many that some are only counted."""
    shown, left_out = thin_out(findings, is_brief)
    for finding in shown:
        add_finding(page, finding)
    page.gap()
    for sentence in left_out:
        page.paragraph("... and ", sentence, "strong", hang=2)
    return bool(left_out)


def add_finding(page: Page, finding: Finding) -> None:
    at, severity = finding.at, finding.severity.value
    page.gap()
    page.paragraph(Styled(f"{level(finding)}[{finding.rule}]: ", severity), finding.message, "strong", hang=2)
    margin = " " * max(len(str(at.line)), 2)
    where = place(at) if at.excerpt else at.path
    if page.wraps and cells(f"{margin}--> {where}  {at.subject}") > page.width:
        page.line(Styled(f"{margin}--> ", "gutter"), where)  # never broken, so that it can be clicked
        if at.subject:
            page.paragraph(f"{margin}    ", str(at.subject), "dim")
    else:
        page.line(Styled(f"{margin}--> ", "gutter"), where, Styled(f"  {at.subject}", "dim"))
    if at.excerpt and any(at.excerpt):
        before, marked, after = _fit(at.excerpt, page.width - len(margin) - 3)
        page.line(Styled(f"{margin} |", "gutter"))
        page.line(Styled(f"{at.line:>{len(margin)}} | ", "gutter"), before, Styled(marked, severity), after)
        page.line(Styled(f"{margin} | ", "gutter"), " " * cells(before), Styled("^" * max(cells(marked), 1), severity))
    remarks = [("see", f"{place(other)}  {other.subject}") for other in finding.related[:_MOST_RELATED]]
    for label, remark in (*remarks, ("note", finding.note), ("help", finding.help)):
        if remark:
            page.paragraph(Styled(f"{margin} = {label}: ", "gutter"), remark, hang=len(margin) + 5)


def _fit(excerpt: Excerpt, width: int) -> Excerpt:
    """Cuts a long line down to the marked part and what is next to it."""
    before, marked, after = (printable(part.replace("\t", "    ")) for part in excerpt)
    if cells(before + marked + after) <= width:
        return Excerpt(before, marked, after)
    marked = _head(marked, max(width // 2, 6))
    before, room = before.lstrip(), width - cells(marked)
    before = _head(before[::-1], max(room * 2 // 3, room - cells(after)))[::-1]
    return Excerpt(before, marked, _head(after, room - cells(before)))


def _head(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    text = text[: max(width - 3, 0)]
    while text and cells(text) > width - 3:
        text = text[:-1]
    return text + "..."
