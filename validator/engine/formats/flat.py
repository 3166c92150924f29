"""What the formats share in which every key and value is text, written in one stretch of the file."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from validator.engine.formats.decoding import conflict_in, decode, is_lfs_pointer, is_unicode
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.edits import Edit, RenameKey, SetValue, Splice
from validator.engine.model.text import SourceText, Span
from validator.engine.model.values import Steps
from validator.engine.model.wording import code


class FlatFormat(NamedTuple):
    parse_text: Callable[[str], Parsed]
    encoding: str | None = None  # of a file that is not Unicode; an editor's unsaved text always is

    def parse(self, raw: bytes) -> Parsed:
        encoding = self.encoding if self.encoding and not is_unicode(raw) else None
        text = decode(raw, encoding)
        if not isinstance(text, str):
            return text
        if fault := _damage_in(text):
            return unparsed(fault, text)
        return self.parse_text(text)._replace(encoding=encoding)


def _damage_in(text: str) -> Fault | None:
    if is_lfs_pointer(text):
        return Fault("unreadable-file", message="the file is a Git LFS pointer", help="run `git lfs pull`")
    if marker := conflict_in(text):
        help = "keep the right lines of each side, and delete the markers"
        return invalid_text("the file has an unresolved merge conflict", help, marker)
    if (at := text.find("\0")) >= 0:
        message = "the file has a zero byte, so it is damaged or is not text"
        return invalid_text(message, "save it as UTF-8", Span(at, at + 1))
    return None


class FlatLayout(ABC):
    """It can set a value and rename a key. A span is all of what is written, even over several lines."""

    def __init__(self, characters: str) -> None:
        self.text = SourceText(characters)

    @abstractmethod
    def span(self, steps: Steps, is_key: bool = False) -> Span:
        """Raises LookupError if the steps lead to nothing."""

    @abstractmethod
    def written(self, text: str, old: Span, is_key: bool) -> str:
        """The characters for a new text in the place of an old one. Raises ValueError if the format cannot hold it."""

    def splices(self, edits: Sequence[Edit]) -> list[Splice]:
        return list(dict.fromkeys(map(self._splice, edits)))  # the columns of a table share one key

    def _splice(self, edit: Edit) -> Splice:
        if isinstance(edit, Splice):
            return edit
        if isinstance(edit, RenameKey):
            old = self.span(edit.steps, is_key=True)
            return Splice(old.start, old.end, self.written(edit.key, old, is_key=True))
        if isinstance(edit, SetValue) and isinstance(edit.value, str):
            old = self.span(edit.steps)
            return Splice(old.start, old.end, self.written(edit.value, old, is_key=False))
        raise ValueError("in this kind of file, only a text or a key can be changed")


def invalid_text(message: str, help: str, span: Span | None = None, steps: Steps = ()) -> Fault:
    return Fault("invalid-text-file", message=message, help=help, span=span, steps=steps)


def repeated_key(key: str, steps: Steps, span: Span, earlier: Span, has_same_value: bool) -> Fault:
    return Fault(
        "duplicate-key",
        message=f"{code(key)} occurs twice in this file",
        help="keep one of them: the game reads only the last",
        span=span,
        steps=steps,
        earlier=earlier,
        has_same_value=has_same_value,
    )
