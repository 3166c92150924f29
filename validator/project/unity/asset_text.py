"""Reads the subset of YAML in which Unity saves an asset."""

import json
import re

import yaml

from validator.formats.disk import DISK
from validator.formats.format import Fault
from validator.model.errors import ToolError
from validator.project.unity.asset import Asset, Fields

# A base loader leaves `No` and all-digit GUIDs as text. The one in C, which every wheel has, is ten times as fast.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEEPEST = 100  # far beyond what Unity writes; much more would crash the C loader of an older PyYAML
# A directive, or the line that starts an object: `--- !u!114 &11400000`, perhaps with `stripped`.
_HEADER = re.compile(r"^(?:%.*|(---) !u!\d+ &(-?\d+).*)$", re.M)
_ESCAPED_PAIR = re.compile(r"\\uD[89AB][0-9A-F]{2}\\uD[C-F][0-9A-F]{2}")  # one character, which the C loader refuses
_CONFLICT = re.compile(r"^<{7,}[ \r\n]", re.M)


def read_text(path: str) -> str:
    """Of an asset or a `.meta` file. One that Unity could not read either is an error that names the cause."""
    raw = DISK.read(path)
    if isinstance(raw, Fault):
        raise ToolError(f"{path}: {raw.message}")
    text = raw.decode("utf-8-sig", errors="replace")
    if text.startswith("version https://git-lfs"):
        raise ToolError(f"{path} is a Git LFS pointer; run `git lfs pull`")
    if "\0" in text:
        raise ToolError(f"{path} is binary, not UTF-8 text; in Unity, set Editor > Asset Serialization to Force Text")
    if _CONFLICT.search(text):
        raise ToolError(f"{path} has an unresolved merge conflict")
    return text


def parse_asset(path: str, text: str) -> Asset:
    file_ids = [file_id for _, file_id in _HEADER.findall(text) if file_id]
    text = _HEADER.sub(r"\1", text)  # Unity's headers are not valid YAML
    text = _ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    try:
        _refuse_deep_nesting(text)
        documents = list(yaml.load_all(text, _LOADER))
    except yaml.YAMLError as error:
        raise ToolError(f"{path} is not a Unity text asset: {_describe(error)}") from None
    if not documents or len(documents) != len(file_ids):
        raise ToolError(f"{path} is not a Unity text asset: it is empty, or an object lacks its `--- !u!` line")
    return Asset(path=path, objects=dict(zip(file_ids, map(_fields, documents), strict=True)))


def _fields(document: object) -> Fields:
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


def _describe(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"line {error.problem_mark.line + 1}: {error.problem}"
    return str(error).splitlines()[0]
