"""Tells a game's engine from its files, and so which formatters it may give its texts to."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from validator.engine.files.folder import Folder, files_matching
from validator.engine.texts.settings import PROPERTIES, TextSettings, suffix_of


class Engine(NamedTuple):
    """Within a field, the syntaxes read the same marks, so only the first that fits is taken."""

    name: str | None
    braces: tuple[str, ...] = ("icu", "${name}", "%{name}", "{name}")
    percents: tuple[str, ...] = ("%name%", "printf")
    brackets: tuple[str, ...] = ("[name]",)


UNKNOWN = Engine(None, braces=("icu", "dotnet", "${name}", "%{name}", "{name}"))
_DOTNET = Engine("C#", braces=UNKNOWN.braces)
_GODOT = Engine("Godot", percents=("%name%", "godot"))
_PYTHON = Engine("Python", percents=("%name%", "python"))
_JAVA = Engine("Java", percents=("%name%", "java"))
_SMAPI = Engine("SMAPI", braces=(), percents=(), brackets=())  # the other marks are commands of Stardew's dialogue

_BY_SOURCE_SUFFIX = {
    **dict.fromkeys((".cs", ".csproj", ".unity", ".prefab"), _DOTNET),
    **dict.fromkeys((".java", ".kt", ".kts", ".gradle", ".mcmeta"), _JAVA),
    ".py": _PYTHON,
    **dict.fromkeys((".c", ".cc", ".cpp", ".h", ".js", ".ts", ".lua", ".rs", ".go", ".hx"), UNKNOWN),
}
_GODOT_SUFFIXES = (".godot", ".import", ".gd", ".tscn")
_LIBGDX = re.compile(r"gdx|\.atlas$|mod\.hjson$|bundles/bundle")  # it doubles apostrophes itself, as does Mindustry


def engine_of(texts: TextSettings, data: Folder, paths: Sequence[str]) -> Engine:
    """`paths` are those of the whole project. Most code wins, since any project may have a script or two."""
    mod_folder, is_in_i18n, _ = texts.files.rpartition("i18n/")
    if is_in_i18n and texts.source == "default" and files_matching(data, f"{mod_folder}manifest.json"):
        return _SMAPI
    if any(path.endswith(_GODOT_SUFFIXES) for path in paths):
        return _GODOT
    votes = Counter(_BY_SOURCE_SUFFIX[suffix] for suffix in map(suffix_of, paths) if suffix in _BY_SOURCE_SUFFIX)
    engine = max(votes, key=votes.__getitem__, default=UNKNOWN)
    if engine is _JAVA and texts.suffix == PROPERTIES and not any(map(_LIBGDX.search, paths)):
        return engine._replace(braces=("messageformat", *engine.braces))
    return engine
