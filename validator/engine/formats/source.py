"""A source file: its bytes, the values that they hold, and the place of each value."""

import hashlib
from collections.abc import Sequence

from validator.engine.formats.decoding import encode_like
from validator.engine.formats.format import Fault, FileFormat, Parsed, unparsed
from validator.engine.model.edits import Edit, spliced
from validator.engine.model.findings import Location
from validator.engine.model.layers import SHIPPED, Layer
from validator.engine.model.subjects import WHOLE_FILE, Subject
from validator.engine.model.text import SourceText, Span
from validator.engine.model.values import Steps

_WORTH_A_THREAD = 8 * 2**20


class SourceFile:
    """One file as it was read. It never changes; an edit gives a new one."""

    def __init__(self, name: str, path: str, format: FileFormat, content: bytes | Fault) -> None:
        """`content` is a fault if the file could not be opened."""
        self.name = name
        self.path = path
        self.format = format
        self.raw: bytes | None = None
        self.sha256: str | None = None
        if isinstance(content, Fault):
            parsed = unparsed(content)
        else:
            self.raw = content
            parsed, self.sha256 = _parse_and_hash(format, content)
        self.data = parsed.data
        self.has_data = parsed.has_data
        self.faults = parsed.faults
        self.tolerated = parsed.tolerated
        self.layout = parsed.layout
        self._encoding = parsed.encoding

    @property
    def text(self) -> SourceText:
        return self.layout.text

    def locate(self, steps: Steps, subject: Subject = WHOLE_FILE) -> Location:
        return self.locate_span(self.layout.span(steps), steps, subject)

    def locate_span(
        self, span: Span | None, steps: Steps = (), subject: Subject = WHOLE_FILE, layer: Layer = SHIPPED
    ) -> Location:
        """With no span, the file as a whole."""
        if span is None:
            return Location(file=self.name, path=self.path, layer=layer)
        text = self.layout.text
        line, column = text.position(span.start)
        return Location(
            file=self.name,
            path=self.path,
            layer=layer,
            steps=steps,
            subject=subject,
            line=line,
            column=column,
            span=span,
            text=text,
        )

    def edited(self, edits: Sequence[Edit]) -> "SourceFile":
        """The file with these edits, and with every other byte as it was."""
        text = spliced(self.text.characters, self.layout.splices(edits))
        raw = text.encode(self._encoding) if self._encoding else encode_like(self.raw or b"", text)
        return SourceFile(self.name, self.path, self.format, raw)


def _parse_and_hash(format: FileFormat, raw: bytes) -> tuple[Parsed, str]:
    if len(raw) < _WORTH_A_THREAD:
        return format.parse(raw), hashlib.sha256(raw).hexdigest()
    # Hashing releases the interpreter, so a second core does it during the parse: 6% less time at 50 MB.
    from concurrent.futures import ThreadPoolExecutor  # noqa: PLC0415  3 ms, which a small file never pays

    with ThreadPoolExecutor(max_workers=1) as pool:
        hashing = pool.submit(hashlib.sha256, raw)
        return format.parse(raw), hashing.result().hexdigest()
