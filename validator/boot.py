"""`gamedata-boot`: the validation as the game runs it. Every import here is paid for at each start of the game.

The game must get a document even if a library cannot be imported, so what needs one is imported inside the `try`.
"""

import gc
import io
import json
import os
import sys
from contextlib import suppress
from getopt import GetoptError, gnu_getopt
from typing import NoReturn

from validator.engine.model.errors import ToolError, describe_failure
from validator.engine.model.report import FORMAT, Report
from validator.engine.model.values import Json
from validator.engine.schema.quick_import import import_jsonschema_rs
from validator.project.setup import Choices, Setup
from validator.report import screen
from validator.report.boot_log import FAILED_BOOT
from validator.report.json_report import report_document

USAGE = (
    "usage: gamedata-boot DIR [--overrides DIR] [--mod DIR]... [--fact NAME=VALUE]... "
    "[--contract DIR] [--unity-project DIR]"
)
_STANDARD_ERROR = 2


def main() -> NoReturn:
    gc.disable()
    sys.dont_write_bytecode = True
    while os.open(os.devnull, os.O_RDWR) <= _STANDARD_ERROR:
        pass  # this fills the place of each standard stream that the caller closed
    # The document gets a descriptor of its own, so that nothing a rule prints, by any means, can reach it.
    output = os.dup(1)
    os.dup2(_STANDARD_ERROR, 1)
    if isinstance(sys.stderr, io.TextIOWrapper):  # the game reads it as UTF-8, which is not Windows' default
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout = sys.stderr
    failure = None
    try:
        document = _check(_choices(sys.argv[1:]))
        code = 0 if document["canBoot"] else 1
    except BaseException as error:
        failure = describe_failure(error)
        document, code = _failure_document(failure), 2
    try:
        with open(output, "wb") as stream:
            stream.write(json.dumps(document).encode() + b"\n")
    except OSError:
        code = 2
    with suppress(OSError, ValueError):
        print(f"gamedata-boot: error: {screen.plain(failure)}\n" if failure else "", end="", flush=True)
    os._exit(code)  # skips the interpreter's tear-down, and anything that a rule left running


def _choices(arguments: list[str]) -> Choices:
    os.environ.pop("POSIXLY_CORRECT", None)  # with it, options after DIR would not be options
    try:
        pairs, folders = gnu_getopt(arguments, "", ["overrides=", "mod=", "fact=", "contract=", "unity-project="])
    except GetoptError as error:
        raise ToolError(f"{error}; {USAGE}") from None
    if len(folders) != 1:
        raise ToolError(f"name one data folder; {USAGE}")
    options = dict(pairs)
    overrides = options.get("--overrides")
    return Choices(
        data=folders[0],
        contract=options.get("--contract"),
        overrides=overrides if overrides and os.path.exists(overrides) else None,  # most players have none
        facts=tuple(value for name, value in pairs if name == "--fact"),
        mods=tuple(value for name, value in pairs if name == "--mod"),
        unity_project=options.get("--unity-project"),
    )


def _check(choices: Choices) -> dict[str, Json]:
    import_jsonschema_rs()
    from validator.engine.contract.load import load_contract  # noqa: PLC0415
    from validator.project.project import Project, no_excuses  # noqa: PLC0415

    project = Project(Setup(choices), load_contract(choices.contract).without_translations(), no_excuses)
    project.is_booting = True
    validation = project.validate(project.read(needs_outside=False), looks_ahead=False)
    if validation.report.overrides:
        from validator.changes.overrides import with_overrides_explained  # noqa: PLC0415  most players have none

        validation = with_overrides_explained(project, validation)
    contract, dataset, document = project.contract, validation.dataset, _document(validation.report)
    may_differ_from_disk = dataset.sources.mods or dataset.ancestry or contract.format.dialect.is_unusual
    if validation.report.can_boot and may_differ_from_disk:
        from validator.engine.loading import finishing  # noqa: PLC0415  most games never pay for it

        try:
            files = finishing.finished_files(contract, dataset)
        except ToolError as error:  # the data is valid, and a game that lays its own mods can load it
            return document | {"finished": None, "log": [screen.plain(str(error)), *document["log"]]}
        document["finished"] = finishing.changed_texts(contract, files)
        document["dropped"] = finishing.dropped_files(dataset, files)
    return document


def _document(report: Report) -> dict[str, Json]:
    extras = {"screen": screen.screen(report), "debugLine": screen.debug_line(report), "log": screen.log(report)}
    return report_document(report) | extras | {"finished": {}, "dropped": []}


def _failure_document(message: str) -> dict[str, Json]:
    return {
        "format": FORMAT,
        "contract": "",
        "canBoot": False,
        **dict.fromkeys(("contractPath", "configVersion", "dataHash", "contentHash")),
        "counts": {"errors": 0, "breaches": 0, "warnings": 0},
        **{key: [] for key in ("stages", "files", "findings", "upcoming", "gates", "notChecked", "dropped")},
        "finished": {},
        "screen": screen.failure_screen(message),
        "debugLine": "data not checked",
        "log": [screen.plain(message), FAILED_BOOT],
    }


if __name__ == "__main__":
    main()
