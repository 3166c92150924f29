"""Parses the data, and guesses what the game's reader accepts beyond JSON."""

from collections.abc import Iterable, Mapping

from validator.engine.data.document import Document
from validator.engine.files.folder import Folder
from validator.engine.formats.json.dialect import Dialect
from validator.engine.formats.json.parser import JsonFormat
from validator.engine.formats.source import SourceFile
from validator.engine.model.layers import Layer
from validator.engine.model.wording import count
from validator.engine.schema.shape import Shapes

_EXTENSIONS = ("comments", "trailing_commas", "duplicate_keys", "control_characters", "optional_commas")
# Few readers accept these, so one file that needs them is more likely broken than a sign of such a reader.
_RARE_EXTENSIONS = ("control_characters", "optional_commas")
_FEWEST_FILES_FOR_RARE = 2
_NO_SCHEMA = Shapes().slot([])


def parse_leniently(folder: Folder, name: str, is_wanted: bool = True) -> tuple[SourceFile, list[str]]:
    """The file, and the extensions of JSON without which it does not parse. One that is not wanted is not opened."""
    content = folder.read(name) if is_wanted else b"null"

    def parse(extensions: Iterable[str]) -> SourceFile:
        dialect = Dialect(**dict.fromkeys(extensions, True))
        return SourceFile(name, folder.path(name), JsonFormat(dialect), content)

    if not (plain := parse(())).faults or parse(_EXTENSIONS).faults:
        return plain, []
    needed = list(_EXTENSIONS)
    for extension in reversed(_EXTENSIONS):
        if not parse(other for other in needed if other != extension).faults:
            needed.remove(extension)
    return parse(needed), needed


def why_reader_accepts(extension: str, users: Mapping[str, list[str]]) -> str | None:
    """`users` has, for each extension, the files that need it."""
    files = users.get(extension, [])
    is_lenient = "comments" in users and "trailing_commas" in users
    if not files or (extension in _RARE_EXTENSIONS and len(files) < _FEWEST_FILES_FOR_RARE and not is_lenient):
        return None
    return f"needed by {count(len(files), 'file')}, such as {files[0]}"


def as_document(source: SourceFile, name: str, layer: Layer) -> Document:
    """`name` is the file's name within its layer."""
    document = Document(source, layer, source.data, _NO_SCHEMA, tables={})
    document.name = name
    return document
