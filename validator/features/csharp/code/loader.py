"""Writes the class `Data`: a property for each table and each file, and the code that loads them."""

import re
from collections.abc import Iterator

from validator.engine.data.table_settings import TableSettings
from validator.engine.files import globs
from validator.engine.model.values import Json, from_pointer
from validator.features.csharp.code.comments import as_code, comment, prose, summary
from validator.features.csharp.code.expressions import Expressions, may_overflow
from validator.features.csharp.code.names import OF_EVERY_OBJECT, Scope
from validator.features.csharp.code.text import INDENT, block, getter, has_literal, literal, literals, spaced
from validator.features.csharp.model import Ancestry, DataFile, GameModel, TableModel

_TEXTS = "IEnumerable<KeyValuePair<string, string>> textsByFileName"
_LOAD = [
    *summary("Reads the data, and resolves the references in it."),
    '/// <param name="textsByFileName">The text of each file, by its path inside the data folder.</param>',
    '/// <exception cref="DataException">A file is missing, or does not fit its classes.</exception>',
    f"public static Data Load({_TEXTS}) =>",
    f"{INDENT}new Data(textsByFileName);",
]
_SECOND_HALF = r"(?>[\uDC00-\uDFFF]?)"  # .NET counts a character beyond U+FFFF as two


def class_data(game: GameModel, code: Expressions) -> list[str]:
    scope = Scope([*OF_EVERY_OBJECT, "Data", "DataHash", "DataJson", "DataPart", "Load", "StringComparer", "ToTexts"])
    members, reads, gathers, writes = [], [], [], []
    for table in game.tables.values():
        name = scope.take(table.settings.name, f"{table.settings.name} table")
        arguments = f"{code.spell(table.id)}, {code.entry_of((table.settings.name,))}"
        members.append(_table_property(name, table, arguments))
        method = "LocalTables" if table.settings.is_local else "WireTable" if table.settings.is_wire else "Table"
        gathers.append(f"{name} = loader.{method}<{arguments}>({literal(table.settings.name)});")
    for file in game.files:
        name = scope.take(f"{file.phrase} files") if file.is_glob else scope.take(file.phrase, f"{file.phrase} file")
        members.append(_file_property(name, file, code))
        reads.append(f"{'valueOf' if may_overflow(file.type) else ''}{name} = {_read(file, code)};")
        writes.append(_write(name, file, code))
    if any(may_overflow(file.type) for file in game.files):
        members.append(["readonly DataPart part;"])
        reads.append("part = loader.Part;")
    if game.has_data_hash:
        doc = "The same in two builds that agree on every wire index. It is the <c>dataHash</c> of gamedata."
        members.append([*summary(doc), "public string DataHash { get; }"])
        gathers.append(f"DataHash = loader.HashOf({literals(game.contract.wire_tables)});")
    steps = [list(_preparation(game)), reads, [*gathers, "loader.ResolveReferences();"]]
    to_texts = ["var texts = new Dictionary<string, string>(StringComparer.Ordinal);", *writes, "return texts;"]
    doc = "Each file as JSON again, by its name. The values are equal; comments and layout are not kept."
    members += [_LOAD, block(f"Data({_TEXTS})", spaced(steps))]
    members.append([*summary(doc), *block("public Dictionary<string, string> ToTexts()", to_texts)])
    doc = f"All the data of {prose(game.contract.name)}."
    return [*summary(doc), *block("public sealed partial class Data", spaced(members))]


def _table_property(name: str, table: TableModel, arguments: str) -> list[str]:
    type = f"{'Wire' if table.settings.is_wire else ''}Table<{arguments}>"
    doc = f"The table {as_code(table.settings.name)}"
    if table.settings.is_local:
        type = f"IReadOnlyDictionary<string, {type}>"
        doc += " of each file that has one, by the file's name"
    return [*summary(f"{doc}."), f"public {type} {name} {{ get; }}"]


def _file_property(name: str, file: DataFile, code: Expressions) -> list[str]:
    code.note_untyped(f"Data.{name}", file.type)
    type, doc = code.spell(file.type), f"The file {as_code(file.pattern)}."
    if file.is_glob:
        type = f"IReadOnlyDictionary<string, {type}>"
        doc = f"The files that match {as_code(file.pattern)}, by their names."
    key = literal(file.pattern) if may_overflow(file.type) else None
    return [*comment(file.notes, "", file.type, lead=doc), *getter(type, name, key)]


def _read(file: DataFile, code: Expressions) -> str:
    reader = code.reader(file.type, "file")
    if file.is_glob:
        return f"loader.ReadAll({literal(file.pattern)}, {_regex_for(file.pattern)}, {reader})"
    return f"loader.Read({literal(file.pattern)}, {reader})"


def _write(name: str, file: DataFile, code: Expressions) -> str:
    if file.is_glob:
        text = f"DataJson.FileText({code.write(file.type, 'file.Value')})"
        return f"foreach (var file in {name}) texts[file.Key] = {text};"
    return f"texts[{literal(file.pattern)}] = DataJson.FileText({code.write(file.type, name)});"


def _preparation(game: GameModel) -> Iterator[str]:
    """Gives the loader the contract's settings."""
    contract, dialect = game.contract, game.contract.format.dialect
    yield "var loader = new DataLoader(textsByFileName);"
    if (dialect.comments or dialect.json5) and not dialect.strict_comments:  # it doubles the time for a file with one
        yield "loader.Parser.HasCommentsAnywhere = true;"
    if wanted := [file.pattern for file in game.files if file.is_glob]:
        if manifest := contract.manifest:
            yield f"loader.Files.UseManifest({literals([manifest.file, *from_pointer(manifest.files)])});"
        named = [file.pattern for file in game.files if not file.is_glob]
        taken = [name for name in named if any(globs.matches(glob, name) for glob in wanted)]
        for pattern in (*contract.not_data, *taken):
            yield f"loader.Files.Pick({_regex_for(pattern)});  // so that no glob does"
    for name in {**game.tables, **game.ancestries}:  # a table that is left out still has its parents
        yield from _spellings(contract.tables[name])
    for name, ancestry in game.ancestries.items():
        yield from _parentage(contract.tables[name], ancestry)


def _spellings(table: TableSettings) -> Iterator[str]:
    index = f"loader.Index({literal(table.name)})"
    yield from _assignments(index, Namespace=table.namespace, IgnoresCase=table.ignores_case, IsLocal=table.is_local)
    if table.path:  # its groups go by their numbers, since .NET has other rules for their names
        regex = re.sub(r"\(\?P<[^>]+>", "(", table.path.pattern.pattern)
        numbers = {part: f"${{{number}}}" for part, number in table.path.pattern.groupindex.items()}
        yield f"{index}.Path = new Regex({_whole(regex)});"
        yield from _assignments(index, PathId=table.path.id.replace("$", "$$").format_map(numbers))


def _parentage(table: TableSettings, ancestry: Ancestry) -> Iterator[str]:
    owner = f"loader.Ancestry({literal(table.name)})"
    yield from _assignments(owner, ParentKey=table.parent_key, AbstractKey=table.abstract_key)
    yield f"{owner}.ParentTables = new string[] {{ {literals(ancestry.parent_tables)} }};"
    yield f"{owner}.NoParents = new object[] {{ {literals(filter(has_literal, ancestry.no_parents))} }};"
    yield from _assignments(owner, MayHaveOutsideParents=ancestry.may_have_outside_parents)
    yield from _assignments(owner, MayKeepAbstract=ancestry.may_keep_abstract)


def _assignments(owner: str, **values: Json) -> list[str]:
    return [f"{owner}.{name} = {literal(value)};" for name, value in values.items() if value]


def _regex_for(glob: str) -> str:
    """As a literal. Text and wildcards take turns, and `?` and `[...]` each take one character."""
    parts = [
        globs.as_regex(part) + (_SECOND_HALF if index % 2 and part[0] != "*" else "")
        for index, part in enumerate(globs.split(glob))
    ]
    return _whole("".join(parts))


def _whole(regex: str) -> str:
    return literal(rf"(?s)\A{regex}\z")
