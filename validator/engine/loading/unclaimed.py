"""The files in a folder that nothing has asked for yet."""

from collections.abc import Container

from validator.engine.loading.sources import FileIssue
from validator.engine.model.findings import Severity
from validator.engine.model.layers import Layer
from validator.engine.model.wording import code


class Unclaimed:
    def __init__(self, names: list[str]) -> None:
        self.names = dict.fromkeys(names)
        self._spellings: dict[str, list[str]] = {}
        for name in names:
            self._spellings.setdefault(name.lower(), []).append(name)

    def claim(self, name: str, keep: Container[str] = ()) -> str | None:
        """The file's name as the folder spells it. One of `keep` is never taken in place of another name."""
        others = (other for other in self._spellings.get(name.lower(), ()) if other in self.names and other not in keep)
        found = name if name in self.names else next(others, None)
        if found is not None:
            del self.names[found]
        return found


def wrong_case(name: str, found: str, path: str, layer: Layer) -> FileIssue:
    return FileIssue(
        "wrong-case",
        severity=Severity.ERROR,
        name=name,
        path=path,
        message=f"the file is named {code(found)}, which is not {code(name)} on every platform",
        help=f"rename it to {code(name)}" + (", or remove this override" if layer.is_override else ""),
        layer=layer,
    )
