"""A CSV that Godot imports. Godot guesses no delimiter, skips nothing above the header, and drops stray quotes."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.engine.formats.flat import invalid_text
from validator.engine.formats.format import Fault, Parsed, unparsed
from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.formats.language_csv import DELIMITERS, QUOTED, CsvFormat, delimiter_in, header_start
from validator.engine.texts.languages import has_form_of_code


class GodotCsvFormat(NamedTuple):
    source: str
    delimiter: str
    is_godot_3: bool
    was_tried: bool  # Godot has written the `.import` file, so that tells its version
    has_failed: bool

    @classmethod
    def of_import(cls, import_file: str, source: str) -> "GodotCsvFormat | None":
        """None if the text of the `.import` file does not make the CSV one of translations."""
        if not re.search(r'(?m)^importer *= *"csv_translation"', import_file):
            return None
        number = re.search(r"(?m)^delimiter *= *([012])", import_file)
        delimiter = list(DELIMITERS)[int(number[1]) if number else 0]
        return cls(
            source,
            delimiter,
            is_godot_3='"uid://' not in import_file,
            was_tried="\nsource_file=" in import_file,
            has_failed="\nvalid=false" in import_file,
        )

    def parse(self, raw: bytes) -> Parsed:
        parsed = CsvFormat(self.source).parse(raw)
        text = parsed.layout.text.characters
        if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            message = "Godot cannot import this file, because it is UTF-16"
            return unparsed(Fault("bad-encoding", message=message, help="save it as UTF-8"), text)
        if fault := self._fault_in_first_line(text):
            return unparsed(fault, text)
        faults = [
            fault._replace(message=f"Godot cannot import all of this: {fault.message}") for fault in parsed.faults
        ]
        if not parsed.has_data:
            return parsed._replace(faults=tuple(faults))
        tolerated = [fault for fault in parsed.tolerated if fault.rule == "duplicate-key"]
        help = "put quotes around the whole cell, and write each quote inside it twice"
        for cell in re.finditer(
            rf'(?<![^{self.delimiter}\n])(?:{QUOTED}|([^{self.delimiter}\n"]*+"[^{self.delimiter}\r\n]*+))', text
        ):
            if cell[1] and cell[1].count('"') % 2:
                message = "this quote is never closed, so Godot takes what follows for a part of this cell"
                faults.append(invalid_text(message, help, Span(*cell.span())))
            elif cell[1]:
                tolerated.append(invalid_text("Godot drops the quotes in this cell", help, Span(*cell.span())))
        if self.is_godot_3:
            faults += self._faults_in_godot_3(text)
        if self.is_godot_3 and self.was_tried:
            (faults if self.has_failed else tolerated).extend(self._columns_of_godot_4(text))
        return parsed._replace(faults=tuple(faults), tolerated=tuple(tolerated))

    def _fault_in_first_line(self, text: str) -> Fault | None:
        found, wanted = delimiter_in(text), DELIMITERS[self.delimiter]
        if header_start(text):
            cause, help = "it takes the first line for the header", "remove all above the row that names the languages"
        elif re.match(r"[^\r\n]*+\r(?!\n)", text):
            cause, help = "its lines end in CR alone", "save it with the line ends of Windows or Unix"
        elif found != self.delimiter and found in text.partition("\n")[0]:
            cause = f"it splits rows at each {wanted}, and this file has {DELIMITERS[found]}s"
            help = f"save it with {wanted}s, or choose {DELIMITERS[found].title()} as Delimiter in Godot's Import dock"
        else:
            return None
        return invalid_text(f"Godot cannot import this file, because {cause}", help, Span(0, len(text)))

    def _headings(self, text: str) -> list[str]:
        """But for that of the keys."""
        return text.partition("\n")[0].rstrip("\r").replace('"', "").split(self.delimiter)[1:]

    def _columns_of_godot_4(self, text: str) -> Iterator[Fault]:
        """Only a failed import tells that the game's version of Godot 3 is one that refuses them."""
        for name in self._headings(text):
            if name.startswith(("_", "?")):
                effect = (
                    "cannot import this file" if self.has_failed else "takes it for a language, or refuses the file"
                )
                message = f"Godot 3 knows no column such as {code(name)}, and {effect}"
                start = max(text.find(name, text.find(self.delimiter)), 0)
                yield invalid_text(message, "remove the column; it needs Godot 4", Span(start, start + len(name)))

    def _faults_in_godot_3(self, text: str) -> Iterator[Fault]:
        headings = self._headings(text)
        for name in headings:
            if not name.startswith(("_", "?")) and not has_form_of_code(name):
                message = f"Godot 3 cannot import this file, because the heading {code(name)} is no locale"
                yield invalid_text(
                    message, "write a code such as `de`, with no spaces; or remove the column", Span(0, len(text))
                )
        # An empty row or a remark, with too few cells and a further row after it.
        short_row = (
            rf'\n((?:(?:#|//)[^{self.delimiter}\r\n"]*+)?{self.delimiter}{{0,{max(len(headings) - 1, 0)}}})\r?\n'
        )
        for row in re.finditer(rf"{QUOTED}|{short_row}", text):
            if row[1] is not None:
                if text[row.end() :].strip(f"\r\n{self.delimiter}"):
                    message = "Godot 3 stops importing at this line, and so loses every text below it"
                    yield invalid_text(
                        message, "remove the line, or give it as many cells as the first", Span(*row.span(1))
                    )
                return
