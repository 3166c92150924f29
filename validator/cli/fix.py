"""`check --fix` and `check --diff`."""

from codecs import BOM_UTF8

from validator.cli.output import emit_bytes, say
from validator.formats.document import Document
from validator.model.wording import code, count
from validator.project.fixing import Repair
from validator.project.writing import write_atomically
from validator.render.patch import patch
from validator.render.summary import place

_MOST_LISTED = 10


def show_repairs(repairs: list[Repair], output: str | None) -> None:
    patches = (patch(before.path, _with_mark(before), _with_mark(after)) for before, after, _ in repairs)
    emit_bytes("".join(patches).encode(), output)
    say(f"{_tally(repairs)} would be made with --fix." if repairs else "Nothing can be fixed safely.")


def write_repairs(repairs: list[Repair]) -> None:
    written = []
    for repair in repairs:
        assert repair.after.raw is not None
        if not write_atomically(repair.before.path, repair.after.raw, expected=repair.before.raw):
            say(f"{repair.before.path} changed while it was being checked, and was left alone.")
            continue
        written.append(repair)
        for at, text in repair.changes[:_MOST_LISTED]:
            say(f"{place(at)}: {code(at.excerpt.marked if at.excerpt else '')} is now {code(text)}", "Fixed ", "passed")
    say(f"Made {_tally(written)}." if written else "Nothing was fixed.")


def _tally(repairs: list[Repair]) -> str:
    return f"{count(sum(len(repair.changes) for repair in repairs), 'fix', 'fixes')} in {count(len(repairs), 'file')}"


def _with_mark(document: Document) -> str:
    return "\ufeff" * (document.raw or b"").startswith(BOM_UTF8) + document.source.text
