"""Writes the class `Data`: a property for each table and each file, and the code that loads them."""

from collections.abc import Iterator

from validator.contract import globs
from validator.generate.csharp.comments import comment
from validator.generate.csharp.expressions import Expressions
from validator.generate.csharp.names import OF_EVERY_OBJECT, Scope
from validator.generate.csharp.text import as_code, block, literal, literals, prose, spaced, summary
from validator.generate.model import DataFile, Game, Table, Type
from validator.model.values import from_pointer

_PARAMETER = "IEnumerable<KeyValuePair<string, string>> textsByFileName"
_LOAD = f"""\
/// <summary>Reads the data, and resolves the references in it.</summary>
/// <param name="textsByFileName">The text of each file, by its path inside the data folder.</param>
/// <exception cref="DataException">A file is missing, or does not fit its classes.</exception>
public static Data Load({_PARAMETER}) => new Data(textsByFileName);"""


class LoaderWriter:
    def __init__(self, game: Game, code: Expressions) -> None:
        self._game = game
        self._code = code
        scope = Scope([*OF_EVERY_OBJECT, "Data", "DataHash", "DataJson", "Load", "StringComparer", "ToTexts"])
        self._tables = [(scope.take(name, f"{name} table"), table) for name, table in game.tables.items()]
        self._files = [(scope.take(*_phrases_for(file)), file) for file in game.files]

    def types_by_member(self) -> Iterator[tuple[str, Type]]:
        return ((f"Data.{name}", file.type) for name, file in self._files)

    def declarations(self) -> list[str]:
        members = [*self._properties(), _LOAD.splitlines(), self._constructor(), self._to_texts()]
        doc = summary(f"All the data of {prose(self._game.name)}.")
        return [*doc, *block("public sealed partial class Data", spaced(members))]

    def helpers(self) -> list[str]:
        return []

    def _properties(self) -> Iterator[list[str]]:
        for name, table in self._tables:
            type = f"{'Wire' if table.is_wire else ''}Table<{self._arguments(table)}>"
            doc = f"The table {as_code(table.name)}"
            if table.is_local:
                type, doc = (
                    f"IReadOnlyDictionary<string, {type}>",
                    f"{doc} of each file that has one, by the file's name",
                )
            yield [*summary(f"{doc}."), f"public {type} {name} {{ get; }}"]
        for name, file in self._files:
            type, doc = self._code.spell(file.type), f"The file {as_code(file.pattern)}."
            if file.is_glob:
                type = f"IReadOnlyDictionary<string, {type}>"
                doc = f"The files that match {as_code(file.pattern)}, by their names."
            yield [*comment(file.notes, "", file.type, lead=doc), f"public {type} {name} {{ get; }}"]
        if self._game.wire_tables is not None:
            doc = "The same in two builds that agree on every wire index. It is the <c>dataHash</c> of gamedata."
            yield [*summary(doc), "public string DataHash { get; }"]

    def _constructor(self) -> list[str]:
        game = self._game
        start = [
            f"var loader = new DataLoader(textsByFileName, allowsDuplicateKeys: {literal(game.allows_duplicate_keys)});"
        ]
        if game.manifest and any(file.is_glob for file in game.files):
            start.append(f"loader.UseManifest({literals([game.manifest.file, *from_pointer(game.manifest.files)])});")
        files = [f"{name} = {self._read(file)};" for name, file in self._files]
        tables = [f"{name} = {self._gather(table)};" for name, table in self._tables]
        if game.wire_tables is not None:
            tables.append(f"DataHash = loader.HashOf({literals(game.wire_tables)});")
        return block(f"Data({_PARAMETER})", spaced([start, files, [*tables, "loader.ResolveReferences();"]]))

    def _read(self, file: DataFile) -> str:
        if not file.is_glob:
            return self._code.read(file.type, f"loader.File({literal(file.pattern)})")
        named = [other.pattern for other in self._game.files if not other.is_glob]
        taken = [literal(name) for name in named if globs.matches(file.pattern, name)]
        return f"loader.Files({', '.join([literal(file.pattern), self._code.reader(file.type, 'file'), *taken])})"

    def _gather(self, table: Table) -> str:
        method = "LocalTables" if table.is_local else "WireTable" if table.is_wire else "Table"
        return f"loader.{method}<{self._arguments(table)}>({literal(table.name)})"

    def _to_texts(self) -> list[str]:
        body = ["var texts = new Dictionary<string, string>(StringComparer.Ordinal);"]
        for name, file in self._files:
            if file.is_glob:
                text = f"DataJson.FileText({self._code.write(file.type, 'file.Value')})"
                body.append(f"foreach (var file in {name}) texts[file.Key] = {text};")
            else:
                body.append(f"texts[{literal(file.pattern)}] = DataJson.FileText({self._code.write(file.type, name)});")
        doc = summary("Each file as JSON again, by its name. The values are equal; comments and layout are not kept.")
        return [*doc, *block("public Dictionary<string, string> ToTexts()", [*body, "return texts;"])]

    def _arguments(self, table: Table) -> str:
        return f"{self._code.spell(table.id)}, {self._code.entry_of((table.name,))}"


def _phrases_for(file: DataFile) -> list[str]:
    return [f"{file.phrase} files"] if file.is_glob else [file.phrase, f"{file.phrase} file"]
