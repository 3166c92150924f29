"""Ids that are made from a file's path, as `{pack}/biome/{**name}.json` gives `{pack}:{name}`."""

import re
from functools import cache
from typing import NamedTuple

_PIECE = r"\{(\*\*)?(\w+)\}|(\*\*/|\*)"
_WILDCARDS = {"**/": "(?:[^/]+/)*", "*": "[^/]*"}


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
        return re.sub(_PIECE, lambda piece: piece[3] or piece[1] or "*", self.path)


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
