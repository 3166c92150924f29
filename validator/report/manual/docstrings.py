"""A contract's rule documents itself: a summary, the reason, and `Bad:` and `Good:` examples that can be run."""

import inspect
import json
import re
import textwrap

from validator.engine.contract.rule import Rule
from validator.engine.model.errors import ToolError
from validator.engine.model.manual import ManualPage
from validator.engine.model.values import Json
from validator.engine.model.wording import code


def page_of(rule: Rule, contract_name: str) -> ManualPage:
    prose, *labelled = re.split(r"^(Bad|Good):[ \t]*$", inspect.getdoc(rule.check) or "", flags=re.M)
    examples = {label: textwrap.dedent(text).strip() for label, text in zip(labelled[::2], labelled[1::2], strict=True)}
    finds, *reasons = (" ".join(paragraph.split()) for paragraph in prose.strip().split("\n\n"))
    return ManualPage(
        name=rule.name,
        severity=rule.severity,
        group=f"{contract_name}: {rule.stage}",
        finds=finds or f"A rule of {contract_name} that has no docstring.",
        why="\n\n".join(reasons),
        bad=examples.get("Bad", ""),
        good=examples.get("Good", ""),
    )


def case_of(name: str, example: str) -> Json:
    """Each line is `FILE POINTER = JSON`, which sets a value in the good data, or `fact NAME = JSON`."""
    case: Json = {"name": name, "edits": [], "facts": {}}
    for line in re.sub(r"\n[ \t]+", " ", example).splitlines():  # an indented line goes on from the last
        match = re.fullmatch(r"(?:fact (\S+)|(.+?) (/.*?)) = (.+)", line.strip())
        try:
            value = json.loads(match[4] if match else "")
        except ValueError:
            raise ToolError(
                f"in {name}, {code(line)} is neither `FILE POINTER = JSON` nor `fact NAME = JSON`"
            ) from None
        assert match
        if match[1]:
            case["facts"][match[1]] = value
        else:
            case["edits"].append({"file": match[2], "set": match[3], "to": value})
    return case
