"""`gamedata-boot`: the validation as the game runs it. Every import here is paid for at each start of the game."""

import gc
import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from validator.model.report import Report
    from validator.model.values import Json

USAGE = "usage: gamedata-boot DIR [--overrides DIR] [--fact NAME=VALUE]... [--contract DIR] [--unity-project DIR]"


def main() -> NoReturn:
    gc.disable()
    sys.dont_write_bytecode = True
    while os.open(os.devnull, os.O_RDWR) <= 2:
        pass  # this fills the place of each standard stream that the caller closed
    # The document gets a descriptor of its own, so that nothing a rule prints, by any means, can reach it.
    output = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        document, code = _verdict(sys.argv[1:])
    except BaseException as error:
        document, code = _failure(error), 2
    try:
        with open(output, "wb") as stream:
            stream.write(json.dumps(document).encode() + b"\n")
    except OSError:
        code = 2
    with suppress(OSError, ValueError):
        print(f"gamedata-boot: error: {document['log'][0]}\n" if not document["stages"] else "", end="", flush=True)
    os._exit(code)  # skips the interpreter's tear-down, and anything that a rule left running


def _verdict(arguments: list[str]) -> tuple[dict[str, "Json"], int]:
    from validator.render import screen
    from validator.render.json_report import report_document

    report = _check(arguments)
    extras = {"screen": screen.screen(report), "debugLine": screen.debug_line(report), "log": screen.log(report)}
    return report_document(report) | extras, 0 if report.can_boot else 1


def _check(arguments: list[str]) -> "Report":
    from getopt import GetoptError, gnu_getopt

    from validator.contract.facts import checked_facts, parse_facts
    from validator.contract.load import load_contract
    from validator.model.errors import ToolError
    from validator.sources.folder import DiskFolder
    from validator.sources.reader import read
    from validator.validate.run import validate

    os.environ.pop("POSIXLY_CORRECT", None)  # with it, options after DIR would not be options
    try:
        pairs, folders = gnu_getopt(arguments, "", ["overrides=", "fact=", "contract=", "unity-project="])
    except GetoptError as error:
        raise ToolError(f"{error}; {USAGE}") from None
    if len(folders) != 1:
        raise ToolError(f"name one data folder; {USAGE}")
    options = dict(pairs)
    contract = load_contract(options.get("--contract"))
    facts: dict[str, Json] = parse_facts(contract, [value for name, value in pairs if name == "--fact"])
    if "--unity-project" in options:
        from validator.project.unity import unity_facts

        facts |= checked_facts(contract, unity_facts(options["--unity-project"], contract.facts.keys() - facts))
    named = options.get("--overrides")
    overrides = DiskFolder(named, "overrides") if named and os.path.exists(named) else None  # most players have none
    return validate(contract, read(contract, DiskFolder(folders[0]), overrides, needs_assets=False), facts)


def _failure(error: BaseException) -> dict[str, "Json"]:
    """Uses no third-party library, because failing to import one is among the failures."""
    from validator.model.errors import describe_failure
    from validator.model.report import FORMAT
    from validator.render import screen

    message = describe_failure(error)
    return {
        "format": FORMAT,
        "contract": "",
        "canBoot": False,
        **dict.fromkeys(("contractPath", "configVersion", "dataHash", "contentHash")),
        "counts": {"errors": 0, "breaches": 0, "warnings": 0},
        **{key: [] for key in ("stages", "files", "findings", "gates", "notChecked")},
        "screen": screen.failure_screen(message),
        "debugLine": "data not checked",
        "log": [screen.plain(message)],
    }


if __name__ == "__main__":
    main()
