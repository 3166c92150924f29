"""What a contract says about one table, what counts as an id, and how a file's path gives one."""

import re
from functools import cache
from typing import Literal, NamedTuple, TypeGuard

from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id, Json

_PIECE = r"\{(?P<spanning>\*\*)?(?P<part>\w+)\}|(?P<wildcard>\*\*/|\*)"
_WILDCARDS = {"**/": "(?:[^/]+/)*", "*": "[^/]*"}
_is_integer_key = re.compile(r"0|-?[1-9][0-9]{0,18}").fullmatch

SameId = Literal["replace", "merge", "error"]


class PathTemplate(NamedTuple):
    path: str
    id: str

    def id_of(self, name: str) -> str | None:
        """None if a file of this name is no entry."""
        found = _pattern(self.path).fullmatch(name)
        return None if found is None else self.id.format_map(found.groupdict())

    def renamed(self, name: str, id: str) -> str | None:
        """The name that a file must take to have this id, or None if none gives it."""
        old = _pattern(self.path).fullmatch(name)
        spanning = {part for is_spanning, part, _ in re.findall(_PIECE, self.path) if is_spanning}
        wanted = _pattern(re.sub(r"\{(\w+)\}", lambda m: f"{{**{m[1]}}}" if m[1] in spanning else m[0], self.id))
        if old is None or (new := wanted.fullmatch(id)) is None:
            return None
        for part in sorted(new.groupdict(), key=old.start, reverse=True):
            name = name[: old.start(part)] + new[part] + name[old.end(part) :]
        return name if self.id_of(name) == id else None

    @property
    def pattern(self) -> re.Pattern[str]:
        """For a whole name, with a group for each part."""
        return _pattern(self.path)

    @property
    def glob(self) -> str:
        return re.sub(_PIECE, lambda piece: piece["wildcard"] or piece["spanning"] or "*", self.path)


def parts_of(template: str) -> list[str]:
    return [part for _, part, _ in re.findall(_PIECE, template) if part]


def problem_with(template: PathTemplate) -> str | None:
    parts = parts_of(template.path)
    if re.search(r"[{}?\[]|\*\*", re.sub(_PIECE, "", template.path)) or not all(map(str.isidentifier, parts)):
        return "`path` may hold only text, parts such as {name} or {**name}, `*` and `**/`"
    if not parts or len(set(parts)) < len(parts):
        return "`path` needs at least one part such as {name}, and each part only once"
    used = re.findall(r"\{(\w+)\}", template.id)
    if not used or not set(used) <= set(parts) or re.search(r"[{}*]", re.sub(r"\{\w+\}", "", template.id)):
        return f"`id` must be made of text and the parts of `path`: {', '.join(f'{{{part}}}' for part in parts)}"
    return "`id` may hold each part only once" if len(set(used)) < len(used) else None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces, done = [], 0
    for piece in re.finditer(_PIECE, template):
        is_spanning, part, wildcard = piece.groups()
        pieces.append(re.escape(template[done : piece.start()]))
        pieces.append(_WILDCARDS[wildcard] if wildcard else f"(?P<{part}>{'.+' if is_spanning else '[^/]+'})")
        done = piece.end()
    return re.compile("".join([*pieces, re.escape(template[done:])]), re.S)


def as_id(value: Json, is_key: bool) -> Id:
    """The key "7" and the number 7.0 both name the id 7."""
    id: Id = int(value) if type(value) is float or (is_key and _is_integer_key(value)) else value
    return id


def can_be_id(value: Json) -> TypeGuard[Id]:
    return type(value) in (str, int) or (type(value) is float and value.is_integer())


class IdSource(NamedTuple):
    """Files outside the data that define ids, or use them."""

    files: str
    pattern: str | None  # its first group is an id; with none, each line is one


class TableSettings(NamedTuple):
    name: str
    is_saved: bool = False
    is_wire: bool = False
    is_local: bool = False
    must_be_used: bool = False
    path: PathTemplate | None = None
    namespace: str | None = None
    ignores_case: bool = False
    known: tuple[Id, ...] = ()
    known_from: tuple[IdSource, ...] = ()
    used_from: tuple[IdSource, ...] = ()
    external: tuple[str, ...] = ()  # globs
    is_open: bool = False  # as if `external` covered every id
    starts: tuple[Id, ...] | None = None
    parent_key: str | None = None
    abstract_key: str | None = None
    same_id: SameId | None = None
    repeatable: bool | tuple[Id, ...] = False  # the ids that one layer may define more than once, or all of them
    has_texts: bool = False  # its ids are the keys of a table under `[texts]`

    @property
    def has_spellings(self) -> bool:
        """Whether one id can be written in several ways."""
        return self.ignores_case or self.namespace is not None

    @property
    def has_ancestry(self) -> bool:
        return self.parent_key is not None or self.abstract_key is not None

    @property
    def has_external_ids(self) -> bool:
        """Whether the game has ids of which there is no list."""
        return self.is_open or bool(self.external)

    def qualified(self, id: Id) -> Id:
        return f"{self.namespace}:{id}" if self.namespace and type(id) is str and ":" not in id else id

    def canonical(self, id: Id) -> Id:
        """The same for every spelling of an id."""
        if self.namespace:
            id = self.qualified(id)
        return id.casefold() if self.ignores_case and type(id) is str else id

    def is_external(self, id: Id) -> bool:
        if self.is_open:
            return True
        if not self.external:
            return False
        globs = (re.escape(glob.casefold() if self.ignores_case else glob) for glob in self.external)
        return re.fullmatch("|".join(globs).replace(r"\*", ".*"), str(self.canonical(id)), re.S) is not None

    def may_repeat(self, id: Id) -> bool:
        if isinstance(self.repeatable, bool):
            return self.repeatable
        return self.canonical(id) in map(self.canonical, self.repeatable)

    def scope_of(self, file: str) -> str:
        """Each file has its own copy of a local table; all files share any other."""
        return file if self.is_local else ""

    def key(self, id: Id, file: str) -> EntryKey:
        if self.namespace or self.ignores_case:
            id = self.canonical(id)
        return EntryKey(self.name, file if self.is_local else "", id)
