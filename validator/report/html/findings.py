"""The list of findings on a page, with its filters."""

from collections import Counter
from collections.abc import Sequence

from validator.engine.model.findings import Finding
from validator.report import summary
from validator.report.html.shell import prose, text

_SHOWN_AT_FIRST = 100  # as in page.js; the rest are hidden, and so cost the browser no layout
_MOST = 20_000  # a page of more takes a browser too long to open
_MOST_RELATED = 3


def findings_list(findings: Sequence[Finding]) -> str:
    if not findings:
        return "<p>None.</p>"
    ordered = sorted(findings, key=summary.urgency)[:_MOST]
    severities = "".join(
        f'<label class="{kind}"><input type="checkbox" name="severity" value="{kind}" checked> '
        f"{kind} ({total:,})</label>"
        for kind, total in Counter(finding.severity for finding in ordered).items()
    )
    totals = Counter(finding.at.file for finding in ordered)
    numbers = {file: number for number, file in enumerate(sorted(totals))}
    files = "".join(
        f'<option value="{number}">{text(file)} ({totals[file]:,})</option>' for file, number in numbers.items()
    )
    items = (_finding(found, numbers[found.at.file], at >= _SHOWN_AT_FIRST) for at, found in enumerate(ordered))
    left_out = len(findings) - len(ordered)
    return (
        f'<form id="filters" hidden>{severities}<label>File <select name="file"><option value="">all</option>{files}'
        f'</select></label></form><div id="findings">{"".join(items)}</div>'
        f'<p><span id="shown" role="status">Showing {min(len(ordered), _SHOWN_AT_FIRST):,} of {len(ordered):,}.</span> '
        '<button id="more" type="button" hidden>Show more</button></p>'
        + (f"<p>{prose(summary.left_out(left_out, f'a page holds {_MOST:,}'))}</p>" if left_out else "")
    )


def _finding(finding: Finding, file: int, is_hidden: bool) -> str:
    at = finding.at
    source = ""
    if at.excerpt and any(at.excerpt):
        before, marked, after = (text(part.replace("\t", "  ")) for part in at.excerpt)
        source = (
            f'<pre><span class="quiet">{at.line}</span>  {before.lstrip()}<mark>{marked or " "}</mark>{after}</pre>'
        )
    remarks = [("See", f"{summary.place(other)} {other.subject}") for other in finding.related[:_MOST_RELATED]]
    remarks += [(label, words) for label, words in (("Note", finding.note), ("Help", finding.help)) if words]
    tag = f"{summary.level(finding)}: {text(finding.rule)}"
    if finding.acceptance is not None:
        remarks = [("Accepted", finding.acceptance or "in the snapshot")]
    return (
        f'<article class="panel finding {finding.severity}" data-severity="{finding.severity}" data-file="{file}"'
        f'{" hidden" if is_hidden else ""}><h3><span class="tag">{tag}</span> '
        f'{prose(finding.message)}</h3><p class="quiet">{text(summary.place(at))} {text(at.subject)}</p>{source}'
        f"{''.join(f'<p><b>{label}:</b> {prose(words)}</p>' for label, words in remarks)}</article>\n"
    )
