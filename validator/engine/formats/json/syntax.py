"""Names the cause of a parser's complaint in a designer's words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from validator.engine.formats.decoding import conflict_in, is_lfs_pointer
from validator.engine.formats.format import Fault
from validator.engine.formats.json import brackets
from validator.engine.formats.json.audit import TOO_DEEP
from validator.engine.formats.json.dialect import COMMENT, STRING, STRING_OF_ANY_DIALECT, Dialect, is_name
from validator.engine.model.edits import Splice
from validator.engine.model.findings import Fix
from validator.engine.model.text import SourceText, Span
from validator.engine.model.wording import TRUTH_WORDS, as_json, code

if TYPE_CHECKING:
    from validator.engine.formats.json.json5 import Translation

CURLY = "“”„‘’"
# What may follow a whole text. Anything else means that the quote was inside it.
_THEN = rf"""(?=\s*+(?:[:\]}}/]|\Z|,\s*+(?:["'{CURLY}\[\]{{}}/\d-]|true|false|null|[\w$]++\s*+:|\Z)))"""
# Only text with no quote or backslash inside has exactly one reading.
MISQUOTED = re.compile(rf"""(?:['‘’][^'‘’"“”„\\\r\n]*+['‘’]|[“”„][^"“”„\\\r\n]*+["“”]){_THEN}""")
ENDS_CURLY = re.compile(rf""""[^"“”„\\\r\n]*+[“”]{_THEN}""")


def requoted(token: str) -> str:
    return f'"{token[1:-1]}"'


def misquoted_from(text: str, start: int, dialect: Dialect) -> Iterator[Splice]:
    """Each misquoted text with its right form. It stops at anything odd, where an apostrophe could mislead it."""
    string = STRING_OF_ANY_DIALECT if dialect.json5 else STRING
    sound = rf"""[^"'{CURLY}/]++|(?:{string})(?=\s*+[,:\]}}/])|{COMMENT}"""
    tokens = re.compile(rf"{sound}|({MISQUOTED.pattern}|{ENDS_CURLY.pattern})")
    while token := tokens.match(text, start):
        if token[1] and not (dialect.json5 and token[1][0] == token[1][-1] == "'"):
            yield Splice(token.start(), token.end(), requoted(token[1]))
        start = token.end()


_NEARBY = 200  # characters on either side of the stop in which its cause is looked for
_OR_JSON5 = "; or, if the game reads JSON5, set `json5 = true` under `[json]` in the contract"
_LITERALS = {
    **{word: as_json(truth) for word, truth in TRUTH_WORDS.items()},
    **dict.fromkeys(("null", "none", "nil", "undefined"), "null"),
}


class _Stop(NamedTuple):
    """Where the parser gave up, and what it said."""

    text: str
    plain: str  # the text with its comments blanked
    at: int
    complaint: str
    dialect: Dialect
    translation: "Translation | None"  # then `text` is its text

    @property
    def char(self) -> str:
        return self.plain[self.at : self.at + 1]

    @property
    def before(self) -> str:
        return self.plain[max(self.at - _NEARBY, 0) : self.at]

    @property
    def after(self) -> str:
        return self.plain[self.at : self.at + _NEARBY]

    @property
    def previous(self) -> int:
        """The offset of the last character before the stop that is not white space."""
        return max(len(self.plain[: self.at].rstrip()) - 1, 0)

    def line_of(self, offset: int) -> int:
        text = self.text
        if self.translation:
            text, offset = self.translation.original, self.translation.original_offset(offset)
        line, _ = SourceText(text).position(offset)
        return line

    def says(self, *beginnings: str) -> bool:
        return self.complaint.startswith(beginnings)


def explain(
    text: str, plain: str, utf8: bytes, error: str, dialect: Dialect, translation: "Translation | None"
) -> Fault:
    complaint, _, place = error.rpartition(" at line ")
    if complaint.startswith("recursion limit"):
        return TOO_DEEP
    line, column = map(int, place.split(" column "))
    line_start = len(utf8) - len(utf8.split(b"\n", line - 1)[-1])
    at = len(utf8[: max(line_start + column - 1, 0)].decode(errors="ignore"))
    stop = _Stop(text=text, plain=plain, at=at, complaint=complaint, dialect=dialect, translation=translation)
    for cause in _CAUSES:
        if fault := cause(stop):
            return fault
    return _fault(at, f"{code(stop.char)} is not expected here: {complaint}", None)


def _fault(at: int, message: str, help: str | None, length: int = 1) -> Fault:
    return Fault("invalid-json", message=message, help=help, span=Span(at, at + length))


def _misquoted(token: re.Match[str], message: str, help: str) -> Fault:
    fix = Fix(Splice(token.start(), token.end(), requoted(token[0])), is_safe=True)
    return _fault(token.start(), message, help, len(token[0]))._replace(fixes=(fix,))


def _whole_file(stop: _Stop) -> Fault | None:
    text = stop.text
    if not stop.plain.strip():
        message = "the file is empty but for comments" if text.strip() else "the file is empty"
        return _fault(0, message, "restore it from version control, or save it again", 0)
    if is_lfs_pointer(text):
        return _fault(0, "the file is a Git LFS pointer, not the data", "run `git lfs pull`", 7)
    if text.startswith("```"):
        return _fault(0, "the file is wrapped in a Markdown code fence", "delete the first and last lines", 3)
    if marker := conflict_in(text, is_broken=True):
        help = "run `gamedata merge`; or combine the two sides by hand, since each has someone's work"
        return _fault(marker.start, "the file has an unresolved merge conflict", help, marker.end - marker.start)
    return None


def _inside_text(stop: _Stop) -> Fault | None:
    if "surrogate" in stop.complaint or "hex escape" in stop.complaint:
        at = stop.plain.rfind("\\u", 0, stop.at + 1)
        return _fault(at, "this escape is half of a character (a lone surrogate)", "type the character itself", 2)
    if stop.says("invalid escape"):
        at = stop.plain.rfind("\\", 0, stop.at)
        return _fault(at, "this backslash starts no valid escape", "write a backslash as `\\\\`, or use `/` in a path")
    if stop.says("control character") and stop.char not in "\r\n":
        message = f"text holds a raw {'tab' if stop.char == chr(9) else 'control character'}"
        return _fault(stop.at, message, f"remove it, or write it as {code(stop.char)}")
    if stop.says("control character", "EOF while parsing a string"):
        quote = "the quote that it begins with" if stop.dialect.json5 else 'a straight quote, `"`'
        help = f"end it with {quote}; write a line break inside text as `\\n`"
        return _curly_closing(stop) or _fault(stop.at, "text has no closing quote on this line", help, 0)
    return None


def _curly_closing(stop: _Stop) -> Fault | None:
    match = re.search(r'"[^"\r\n]*([“”])\s*[,:\]}]?[^"\r\n]*"?$', stop.before)
    if not match:
        return None
    at = stop.at - len(stop.before) + match.start(1)
    message, help = "text ends with a curly quote", 'use a straight quote, `"`'
    if token := ENDS_CURLY.match(stop.text, at - match.start(1) + match.start()):
        return _misquoted(token, message, help)
    return _fault(at, message, help)


def _cut_short(stop: _Stop) -> Fault | None:
    if not stop.says("EOF"):
        return None
    help = "add the closing bracket; if the file was cut short, restore it"
    return _fault(len(stop.plain.rstrip()) - 1, f"the file ends{_still_open(stop, stop.at + 1)}", help)


def _still_open(stop: _Stop, end: int) -> str:
    offset = brackets.innermost_open(stop.plain, end)
    if offset is None:
        return " unexpectedly"
    bracket = stop.plain[offset]
    return f" while the `{bracket}` on line {stop.line_of(offset)} still lacks its `{brackets.CLOSERS[bracket]}`"


def _unclosed_bracket(stop: _Stop) -> Fault | None:
    may_follow_from_it = stop.says("EOF") or (stop.says("expected `,`", "key must be") and stop.char in '"[]{}:')
    found = brackets.left_by_indentation(stop.plain, stop.at) if may_follow_from_it else None
    if found is None:
        return None
    opener = stop.plain[found.offset]
    closer, last = brackets.CLOSERS[opener], len(stop.plain[: found.due].rstrip()) - 1
    opened_on, line = stop.line_of(found.offset), stop.line_of(last)
    help = f"add `{closer}` after this"
    if stop.plain[last] == ",":
        help = f"add `{closer}` before this comma"
    elif stop.plain[found.due] not in "]}":
        help = f"add `{closer},` after this"
    where = "on this line" if opened_on == line else f"on line {opened_on}"
    return _fault(last, f"a `{closer}` is missing: the `{opener}` {where} is never closed", help)


def _wrong_quotes(stop: _Stop) -> Fault | None:
    if stop.char not in CURLY + "'`":
        return None
    kind = "curly" if stop.char in CURLY else "single" if stop.char == "'" else "back"
    message = f"text is in {kind} quotes, and JSON takes only straight double quotes"
    if stop.dialect.json5:
        message = f"text is in {kind} quotes, and JSON5 takes only straight ones"
    other_remedy = _OR_JSON5 if kind == "single" else ""
    if token := MISQUOTED.match(stop.text, stop.at):
        return _misquoted(token, message, f"write {code(requoted(token[0]))}{other_remedy}")
    return _fault(stop.at, message, f'use `"` at both ends{other_remedy}')


def _comment(stop: _Stop) -> Fault | None:
    if stop.dialect.strict_comments and stop.after == "//":
        return _fault(stop.at, "the game cannot read a file that ends in a bare `//`", "remove it", 2)
    if stop.dialect.strict_comments and stop.says("expected `:`") and re.compile(COMMENT).match(stop.text, stop.at):
        message = "the game cannot read a comment between a key and its colon"
        return _fault(stop.at, message, "move the comment to the end of the line", 2)
    if stop.after.startswith("/*") and stop.dialect.comments:
        return _fault(stop.at, "this comment is never closed", "end it with `*/`", 2)
    if stop.after.startswith(("//", "/*")):
        return _fault(stop.at, "comments are not allowed in this file", "remove the comment", 2)
    if stop.char == "#":
        help = "start a comment with `//`" if stop.dialect.comments else "remove it; text needs double quotes"
        return _fault(stop.at, "`#` starts no comment or value in JSON", help)
    return None


def _odd_character(stop: _Stop) -> Fault | None:
    if (stop.char.isascii() and stop.char.isprintable()) or stop.char.isalnum() or stop.char in " \t\r\n":
        return None
    name = unicodedata.name(stop.char, "control character").lower()
    help = "delete it, and type any space, sign or punctuation again by hand"
    return _fault(stop.at, f"the character U+{ord(stop.char):04X} ({name}) is allowed only inside text", help)


def _decimal_comma(stop: _Stop) -> Fault | None:
    whole, fraction = re.search(r"(-?\d+),$", stop.before), re.match(r"\d+(?![\w\s]*:)", stop.after)
    if not (stop.says("key must be") and whole and fraction):
        return None
    written = whole[0] + fraction[0]
    help = f"write {whole[1]}.{fraction[0]}"
    if len(fraction[0]) == 3 and whole[1] != "0":
        help += f", or {whole[1]}{fraction[0]} if the comma separates thousands"
    return _fault(stop.at - len(whole[0]), f"{code(written)} has a decimal comma", help, len(written))


def _comma(stop: _Stop) -> Fault | None:
    if stop.says("trailing comma") and not stop.dialect.trailing_commas:
        return _fault(stop.previous, "a trailing comma is not allowed in this file", "remove the comma")
    if stop.says("expected value") and stop.char in ",}" and stop.plain[stop.previous] == ":":
        return _fault(stop.previous, "this key has no value", "write a value after the colon")
    if stop.char == ",":
        return _fault(stop.at, "there is one comma too many", "remove it")
    if not stop.says("expected `,`"):
        return None
    if stop.char == ";":
        return _fault(stop.at, "a semicolon stands where a comma belongs", "write `,`")
    if stop.char in "[{" and stop.says("expected `,` or `}`"):  # after a comma there, only a key could come
        return _fault(stop.at, f"`{stop.char}` comes{_still_open(stop, stop.at)}", "close that one first")
    if stop.char in '"[{' or (stop.before[-1:].isspace() and re.match(r"-?\d|true|false|null", stop.after)):
        return _fault(stop.previous, "a comma is missing after this value", "add `,` between it and the next")
    if stop.plain[stop.previous] == '"' and stop.char not in "]}:":
        escaped = "`\\'` or `\\\"`" if stop.dialect.json5 else '`\\"`'
        help = f"close the text before it, or write a quote inside text as {escaped}"
        return _curly_closing(stop) or _fault(stop.previous, "this quote ends the text too early", help)
    return None


def _punctuation(stop: _Stop) -> Fault | None:
    if stop.says("expected `:`"):
        fault = _fault(stop.previous, "a colon is missing after this key", 'write `"key": value`')
        return _curly_closing(stop) or fault
    if stop.says("trailing characters") and not stop.before[-1:].isalnum():
        help = "remove it, or look above for a bracket that closes too early"
        return _fault(stop.at, "there is more after the end of the data", help)
    if stop.char in "]}:" and not stop.says("invalid number", "expected ident"):
        return _fault(stop.at, f"`{stop.char}` comes{_still_open(stop, stop.at)}", "check that the brackets pair up")
    if stop.char in "[{" and stop.says("key must be"):
        return _fault(stop.at, f"`{stop.char}` comes{_still_open(stop, stop.at)}", "close it, or add a key here")
    return None


def _bare_word(stop: _Stop) -> Fault | None:
    head = re.search(r"[\w.+%-]*$", stop.before)
    tail = re.match(r"[\w.+%-]*", stop.after)
    assert head and tail
    word, at = head[0] + tail[0], stop.at - len(head[0])
    if not word:
        return None
    if stop.says("key must be"):
        message, help = _bare_key(word, stop.dialect)
    elif word.lower() in _LITERALS:
        message, help = f"{code(word)} is not a JSON value", f"write `{_LITERALS[word.lower()]}`"
    elif re.match(r"[-+.]*\d", word):
        message, help = _bad_number(word, stop.dialect)
    else:
        message, help = f"{code(word)} is not a JSON value", "put text in double quotes"
    return _fault(at, message, help, len(word))


def _bare_key(word: str, dialect: Dialect) -> tuple[str, str]:
    help = f"write {code(requoted(f' {word} '))}"
    may_be_bare = is_name(word) or word.isdecimal()
    if not dialect.json5:
        return f"the key {code(word)} has no quotes", help + (_OR_JSON5 if may_be_bare else "")
    if may_be_bare:
        return f"no colon follows the key {code(word)}", "write `key: value`; a key with spaces or signs needs quotes"
    return f"the key {code(word)} needs quotes, because it is not a plain name", help


def _bad_number(word: str, dialect: Dialect) -> tuple[str, str]:
    if hexadecimal := re.fullmatch(r"-?0[xX][0-9a-fA-F]{1,16}", word):
        return f"{code(word)} is a hexadecimal number", f"write {int(hexadecimal[0], 16)}"
    if octal := re.fullmatch(r"(-?)0+(\d[\d.]*)", word):
        return f"{code(word)} has a leading zero, which some readers take for octal", f"write {octal[1]}{octal[2]}"
    if suffixed := re.fullmatch(r"(-?\d+(?:\.\d+)?)([a-df-zA-DF-Z%][a-zA-Z]*)", word):
        return f"{code(word)} has a unit or suffix, {code(suffixed[2])}", "write the number alone"
    if dialect.json5:
        return f"{code(word)} is not a number", "write it like 5, -0.5, 1e3 or 0xFF; put text in quotes"
    return f"{code(word)} is not a JSON number", "write digits on both sides of any point, and no `+`: 0.5, 5.0, -5"


_CAUSES: tuple[Callable[[_Stop], Fault | None], ...] = (
    _whole_file,
    _inside_text,
    _unclosed_bracket,
    _cut_short,
    _wrong_quotes,
    _comment,
    _odd_character,
    _decimal_comma,
    _comma,
    _punctuation,
    _bare_word,
)
