"""The files that no schema covers. A port must equal its original in those too."""

from typing import NamedTuple

from validator.changes.comparison import Difference, compare_values
from validator.engine.data.value import Value
from validator.engine.files.folder import never
from validator.engine.loading.reader import parse_afresh
from validator.features.ci.diff.sides import Side


class OtherFiles(NamedTuple):
    differences: list[Difference]  # in those that are JSON
    opaque: list[str]  # the names of the rest that differ


def compare_other_files(old: Side, new: Side) -> OtherFiles:
    found = OtherFiles(differences=[], opaque=[])
    covered = {name for side in (old, new) for name in (*side.all_documents, *side.unread)}
    folders = old.version.folders.data, new.version.folders.data
    names = [set(folder.names(never)) - covered for folder in folders]
    for name in sorted(names[0] | names[1]):
        before, after = (
            parse_afresh(folder, name, new.contract.format) if name in its_names else None
            for folder, its_names in zip(folders, names, strict=True)
        )
        if before and after and before.raw is not None and _lines(before.raw) == _lines(after.raw):
            continue
        if any(source and source.faults for source in (before, after)):
            found.opaque.append(name)
        else:
            first, second = (Value.root(new.contract.document_of(file)) if file else None for file in (before, after))
            found.differences.extend(compare_values(first, second, old, new))
    return found


def _lines(raw: bytes | None) -> bytes | None:
    return raw and raw.replace(b"\r\n", b"\n")
