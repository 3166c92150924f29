"""A name between two marks, such as `{{name}}` or `[name]`. The game swaps each that it knows for its value."""

import re
from collections.abc import Callable
from functools import partial

from validator.engine.model.text import Span
from validator.engine.model.wording import code
from validator.engine.texts.placeholders.syntax import Flaw, ParsedText, Placeholder, Syntax, Usage
from validator.engine.texts.settings import NAMED_TEMPLATE

_NAME = r"\w++(?:[.-]\w++)*+"


def syntax_like(template: str, is_a_tag: Callable[[str], bool]) -> Syntax:
    """`is_a_tag` tells markup that is written with the same marks."""
    parts = NAMED_TEMPLATE.fullmatch(template)
    assert parts
    marks = _Marks(parts["opening"], parts["closing"])
    # SMAPI, which Stardew Valley's mods use, ignores letter case.
    return Syntax(marks.pattern, partial(_read, marks, is_a_tag), ignores_case_in_some_games=template == "{{name}}")


class _Marks:
    def __init__(self, opening: str, closing: str) -> None:
        self.opening, self.closing = opening, closing
        self.could_be_prose = len(opening) == 1  # people put words in brackets, but not in double ones
        start, end, own = re.escape(opening), re.escape(closing), re.escape(opening[-1] + closing[:1])
        if not closing or opening == closing:
            whole = rf"{start}(?P<name>{_NAME}){end}"
        elif self.could_be_prose:  # a format may follow, as in `[gold:.2f]` and `[name!t]`
            whole = rf"{start}{start}|{start}(?P<name>{_NAME})(?:[:!|][^\s{own}]*+)?{end}"
        else:  # as in `{{ count, number }}` and `{{- name}}`
            word, options = rf"[^{own},:|\s]++", rf"[,:|](?:[^{own}]|{start}[^{own}]*+{end})*+"
            whole = rf"{start}[-#/^&\s]*+(?P<name>{word}(?: ++{word})*+)\s*+(?:{options})?{end}"
        self.placeholder = re.compile(whole)
        plain = rf"{start}{_NAME}{end}" if not closing or opening == closing else rf"{start}[^{own}]*+{end}"
        if opening == "{{":  # a game may fill in `{name}` too, and what follows that does not matter
            plain += r"|\{\w++\}(?!\})"
        self.pattern = "|".join([plain, *(rf"{re.escape(mark)}[\s\S]*" for mark in dict.fromkeys(opening + closing))])

    def around(self, name: str) -> str:
        return f"{self.opening}{name}{self.closing}"


def _read(marks: _Marks, is_a_tag: Callable[[str], bool], text: str, source: ParsedText | None, _: Usage) -> ParsedText:
    found = [
        Placeholder(match["name"], written=match[0], span=Span(*match.span()))
        for match in marks.placeholder.finditer(text)
        if match["name"] and not is_a_tag(match[0])
    ]
    rest = marks.placeholder.sub(lambda match: " " * len(match[0]), text)
    if source is None:
        has_prose = marks.could_be_prose and marks.opening in rest
        has_stray_brace = marks.closing == "}" and "}" in rest  # what stands before it decides
        reading = ParsedText(placeholders=found, has_literal_marks=has_prose, needs_a_look=has_stray_brace)
        return _with_broken(reading, marks, half) if (half := _half(marks, rest)) else reading
    supplied = dict.fromkeys(placeholder.argument for placeholder in source.placeholders)
    used = {placeholder.argument for placeholder in found}
    lacking = [name for name in supplied if name not in used]
    if marks.could_be_prose and not lacking:
        # With every placeholder in place, another word in brackets is taken for one only if it looks like code.
        found = [
            one
            for one in found
            if one.argument in supplied or (one.argument.isascii() and not source.has_literal_marks)
        ]
    broken = _broken(marks, rest, lacking) if lacking else None
    if broken is None and marks.opening in rest:
        broken = _half(marks, rest)
    if broken is None or (marks.could_be_prose and broken["name"] not in supplied):
        return ParsedText(placeholders=found)
    return _with_broken(ParsedText(placeholders=found), marks, broken)


def _half(marks: _Marks, rest: str) -> re.Match[str] | None:
    """A name that lacks the marks on one side. `rest` is the text without its sound placeholders."""
    if not marks.closing or (marks.could_be_prose and marks.opening == marks.closing):
        return None
    start, end = re.escape(marks.opening), re.escape(marks.closing[0])
    if not marks.could_be_prose:
        return re.search(rf"{start} ?(?P<name>{_NAME}){end}?", rest)
    if marks.closing == "}" and marks.opening not in rest:
        return re.search(rf"(?<![\w.-])(?P<name>{_NAME}){end}", rest)
    return re.compile(rf"{start}(?=[A-Za-z_])(?P<name>{_NAME})").search(rest, rest.rfind(marks.closing) + 1)


def _broken(marks: _Marks, rest: str, lacking: list[str]) -> re.Match[str] | None:
    """A name that the source supplies, with only some of its marks."""
    before, after = (f"[{re.escape(mark)}]" if mark else "(?!)" for mark in (marks.opening, marks.closing))
    for found in re.finditer(rf"((?:{before} ?){{1,4}})?(?<!\w)(?P<name>{_NAME})((?: ?{after}){{1,4}})?", rest):
        if found["name"] in lacking and (found[1] or found[3]):
            return found
    return None


def _with_broken(reading: ParsedText, marks: _Marks, found: re.Match[str]) -> ParsedText:
    meant = Placeholder(found["name"], written=marks.around(found["name"]), span=Span(*found.span()))
    flaw = Flaw(f"{code(found[0])} is no placeholder", help=f"write {code(meant.written)}", span=meant.span)
    return reading._replace(placeholders=[*reading.placeholders, meant], flaw=flaw)
