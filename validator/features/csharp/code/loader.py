"""Writes the class `Data`: a property for each table and each file, and the code that loads them."""

from collections.abc import Iterator

from validator.features.csharp.code import preparation
from validator.features.csharp.code.comments import as_code, comment, prose, summary
from validator.features.csharp.code.expressions import Expressions
from validator.features.csharp.code.names import OF_EVERY_OBJECT, Scope
from validator.features.csharp.code.text import INDENT, block, literal, literals, spaced
from validator.features.csharp.model import DataFile, GameModel, TableModel, Type

_TEXTS = "IEnumerable<KeyValuePair<string, string>> textsByFileName"


class LoaderWriter:
    def __init__(self, game: GameModel, code: Expressions) -> None:
        self._game = game
        self._code = code
        scope = Scope([*OF_EVERY_OBJECT, "Data", "DataHash", "DataJson", "Load", "StringComparer", "ToTexts"])
        self._tables = [(scope.take(name, f"{name} table"), table) for name, table in game.tables.items()]
        self._files = [(scope.take(*_phrases_for(file)), file) for file in game.files]

    def types_by_member(self) -> Iterator[tuple[str, Type]]:
        return ((f"Data.{name}", file.type) for name, file in self._files)

    def declarations(self) -> list[str]:
        members = [*self._properties(), self._load(), self._constructor(), self._to_texts()]
        doc = summary(f"All the data of {prose(self._game.name)}.")
        return [*doc, *block("public sealed partial class Data", spaced(members))]

    def helpers(self) -> list[str]:
        return []

    def _properties(self) -> Iterator[list[str]]:
        for name, table in self._tables:
            type = f"{'Wire' if table.settings.is_wire else ''}Table<{self._arguments(table)}>"
            doc = f"The table {as_code(table.settings.name)}"
            if table.settings.is_local:
                type = f"IReadOnlyDictionary<string, {type}>"
                doc += " of each file that has one, by the file's name"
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

    def _load(self) -> list[str]:
        return [
            *summary("Reads the data, and resolves the references in it."),
            '/// <param name="textsByFileName">The text of each file, by its path inside the data folder.</param>',
            '/// <exception cref="DataException">A file is missing, or does not fit its classes.</exception>',
            f"public static Data Load({_TEXTS}) =>",
            f"{INDENT}new Data(textsByFileName);",
        ]

    def _constructor(self) -> list[str]:
        game = self._game
        files = [f"{name} = {self._read(file)};" for name, file in self._files]
        tables = [f"{name} = {self._gather(table)};" for name, table in self._tables]
        if game.wire_tables is not None:
            tables.append(f"DataHash = loader.HashOf({literals(game.wire_tables)});")
        steps = [preparation.of_loader(game), files, [*tables, "loader.ResolveReferences();"]]
        return block(f"Data({_TEXTS})", spaced(steps))

    def _read(self, file: DataFile) -> str:
        method = "ReadAll" if file.is_glob else "Read"
        return f"loader.{method}({literal(file.pattern)}, {self._code.reader(file.type, 'file')})"

    def _gather(self, table: TableModel) -> str:
        method = "WireTable" if table.settings.is_wire else "Table"
        if table.settings.is_local:
            method = "LocalTables"
        return f"loader.{method}<{self._arguments(table)}>({literal(table.settings.name)})"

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

    def _arguments(self, table: TableModel) -> str:
        return f"{self._code.spell(table.id)}, {self._code.entry_of((table.settings.name,))}"


def _phrases_for(file: DataFile) -> list[str]:
    return [f"{file.phrase} files"] if file.is_glob else [file.phrase, f"{file.phrase} file"]
