"""`--format junit`: a suite for each stage, and one more for a comparison's findings if there are any."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from validator.engine.model.findings import Finding, Severity
from validator.engine.model.report import Report, Status
from validator.engine.model.wording import printable
from validator.report import concise, summary

_SHORT_FINGERPRINT = 6
_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}  # tags, by attribute


def render(report: Report) -> bytes:
    root = Element("testsuites", name="gamedata")
    for stage, details in summary.stage_details(report):
        suite = SubElement(root, "testsuite", name=printable(stage.name))
        if stage.status is Status.SKIPPED:
            SubElement(_case(suite, stage.name), "skipped", message=printable(details))
        elif stage.status is Status.PASSED:
            _case(suite, stage.name)
        _add_findings(suite, [finding for finding in report.findings if finding.stage == stage.number])
        for gap in report.not_checked:
            if gap.stage == stage.number and stage.status is not Status.SKIPPED:
                SubElement(_case(suite, gap.rule), "skipped", message=printable(gap.reason))
    if compared := [finding for finding in report.findings if finding.stage is None]:
        _add_findings(SubElement(root, "testsuite", name="comparisons"), compared)
    if gaps := [gap for gap in report.not_checked if gap.stage is None]:
        suite = SubElement(root, "testsuite", name="not checked")
        for gap in gaps:
            SubElement(_case(suite, gap.rule), "skipped", message=printable(gap.reason))
    for element in (root, *root):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _case(suite: Element, name: str) -> Element:
    return SubElement(suite, "testcase", classname=f"gamedata.{suite.get('name')}", name=printable(name))


def _add_findings(suite: Element, findings: list[Finding]) -> None:
    for finding, fingerprint in zip(findings, summary.fingerprints(findings), strict=True):
        at = finding.at
        # Viewers merge cases of one name.
        case = _case(
            suite,
            " ".join(filter(None, (finding.rule, at.file, at.subject.stored, f"({fingerprint[:_SHORT_FINGERPRINT]})"))),
        )
        case.attrib |= {"file": printable(at.path), "line": str(at.line)}
        if finding.severity is Severity.WARNING or finding.is_known_error:
            body = SubElement(case, "system-out")
        else:
            body = SubElement(case, "failure", type=finding.rule, message=printable(finding.message))
        body.text = concise.line(finding)
