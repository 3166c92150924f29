"""The subset of YAML in which Unity saves an asset. Every scalar in it is text."""

import json
import re
from functools import cached_property

import yaml

from validator.engine.formats.flat import FlatFormat, FlatLayout, invalid_text
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span
from validator.engine.model.values import Json, Steps

FORCE_TEXT = "in Unity, set Editor > Asset Serialization to Force Text"
# A base loader leaves `No` and all-digit GUIDs as text. The one in C, which every wheel has, is ten times as fast.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEEPEST = 100  # far beyond what Unity writes; much more would crash the C loader of an older PyYAML
# A directive, or the line that starts an object: `--- !u!114 &11400000`, perhaps with `stripped`.
_HEADER = re.compile(r"^(?:%[^\r\n]*|(---) !u!\d+ &(-?\d+)[^\r\n]*)", re.M)
_ESCAPED_PAIR = re.compile(r"\\uD[89AB][0-9A-F]{2}\\uD[C-F][0-9A-F]{2}")  # one character, which the C loader refuses
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")  # as YAML counts lines
_PLAIN = re.compile(r"[A-Za-z0-9_](?:[\w .,!?()/%+-]*[\w.!?)%])?", re.ASCII)  # what surely needs no quotes


class NotAnAsset(ValueError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem if line is None else f"line {line}: {problem}")
        self.problem = problem
        self.line = line


def objects_in(text: str) -> dict[str, dict[str, Json]]:
    """The fields of each object, by its `fileID`. There is at least one. Raises NotAnAsset."""
    file_ids = [file_id for _, file_id in _HEADER.findall(text) if file_id]
    text = _ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), _without_headers(text))
    try:
        _refuse_deep_nesting(text)
        documents = list(yaml.load_all(text, _LOADER))
    except yaml.YAMLError as error:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            raise NotAnAsset(str(error.problem), line=error.problem_mark.line + 1) from None
        raise NotAnAsset(str(error).splitlines()[0]) from None
    if not documents or len(documents) != len(file_ids):
        raise NotAnAsset("it is empty, or an object lacks its `--- !u!` line")
    return dict(zip(file_ids, map(_fields, documents), strict=True))


class _AssetFormat:
    """Its data is the fields of the file's first object."""

    def parse(self, raw: bytes) -> Parsed:
        if raw.startswith(b"\0\0\0"):
            return unparsed(Fault("unreadable-file", message="the asset is binary", help=FORCE_TEXT))
        return FlatFormat(_parse).parse(raw)


def _parse(text: str) -> Parsed:
    layout = _AssetLayout(text)
    try:
        return Parsed(layout=layout, data=next(iter(objects_in(text).values())), has_data=True)
    except NotAnAsset as error:
        start = layout.offset(error.line - 1, 0) if error.line else 0
        message = f"the file is not a Unity text asset: {error.problem}"
        help = "look at the quotes and indentation here and above, or restore the file from version control"
        return unparsed(invalid_text(message, help, Span(start, start)), text)


ASSET_FORMAT = _AssetFormat()


class _AssetLayout(FlatLayout):
    def span(self, steps: Steps, is_key: bool = False) -> Span:
        key = node = self._root
        for step in steps:
            if isinstance(step, int):
                key = node = node.value[step]
            else:
                key, node = {pair[0].value: pair for pair in node.value}[step]
        marks = (key.start_mark, key.end_mark) if is_key else (node.start_mark, node.end_mark)
        return Span(*(self.offset(mark.line, mark.column) for mark in marks))

    def written(self, text: str, old: Span, is_key: bool) -> str:
        gap = " " if old.start == old.end else ""  # an empty value stands right after its colon
        return gap + (text if _PLAIN.fullmatch(text) else _quoted(text))

    def offset(self, line: int, column: int) -> int:
        starts = self._line_starts
        return starts[line] + column if line < len(starts) else len(self.text.characters)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text.characters))]

    @cached_property
    def _root(self) -> yaml.Node:
        """The file is read again for its positions only when one is needed. Nothing in it may change its column."""
        text = _ESCAPED_PAIR.sub(lambda pair: "x" * len(pair[0]), _without_headers(self.text.characters))
        document = next(yaml.compose_all(text, _LOADER))
        members = document.value if isinstance(document, yaml.MappingNode) else ()
        root: yaml.Node = next((node for _, node in members if isinstance(node, yaml.MappingNode)), document)
        return root


def _quoted(text: str) -> str:
    """JSON's escapes are YAML's too. Unity writes their digits in capitals."""
    return re.sub(
        r"\\u(\w{4})|\\.", lambda escape: f"\\u{escape[1].upper()}" if escape[1] else escape[0], json.dumps(text)
    )


def _without_headers(text: str) -> str:
    """Unity's are not valid YAML."""
    return _HEADER.sub(r"\1", text)


def _fields(document: object) -> dict[str, Json]:
    """A document has one key, which is the object's class."""
    members = document.values() if isinstance(document, dict) else ()
    return next((fields for fields in members if isinstance(fields, dict)), {})


def _refuse_deep_nesting(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > _DEEPEST:
            raise yaml.YAMLError(f"it has more than {_DEEPEST} levels of nesting")
