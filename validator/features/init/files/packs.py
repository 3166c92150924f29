"""Finds data that is laid out as NAMESPACE/KIND/NAME.json, and named as "NAMESPACE:NAME"."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from validator.engine.model.wording import count

_QUALIFIED = re.compile(r"\W?([\w.-]+):([\w./-]+)")
_FEWEST_NAMES = 2  # one text that happens to match one path proves nothing


class Pack(NamedTuple):
    """The files of one kind, in all the namespaces."""

    root: str  # the folder of the namespaces, with a `/` at its end unless it is the data folder
    kind: str
    reason: str

    @property
    def glob(self) -> str:
        return f"{self.root}*/{self.kind}/**/*.json"

    @property
    def name(self) -> str:
        """`tags/items` holds item tags."""
        *outer, inner = self.kind.split("/")
        return f"{inner.removesuffix('s')}_{outer[0]}" if outer and outer[0].endswith("s") else inner


def find_packs(names: Collection[str], texts: Iterable[str]) -> dict[str, Pack]:
    """For each file that is in such a layout, its kind."""
    qualified = {(found[1], found[2]) for text in texts if ":" in text and (found := _QUALIFIED.fullmatch(text))}
    if not qualified:
        return {}
    namespaces = {namespace for namespace, _ in qualified}
    names = [name for name in names if name.endswith(".json") and not re.search(r"[*?\[{}]", posixpath.dirname(name))]
    votes: dict[str, Counter[str]] = {}
    for name in names:
        parts = name.removesuffix(".json").split("/")
        for at in (at for at, part in enumerate(parts) if part in namespaces):
            for end in range(at + 2, len(parts)):
                if (parts[at], "/".join(parts[end:])) in qualified:
                    root = "".join(f"{part}/" for part in parts[:at])
                    votes.setdefault(root, Counter())["/".join(parts[at + 1 : end])] += 1
    packs = {}
    for root, kinds in votes.items():
        if reason := why_paths_are_ids(kinds):
            for name in names:
                if name.startswith(root) and (kind := _kind_of(name.removeprefix(root), kinds)):
                    packs[name] = Pack(root=root, kind=kind, reason=reason)
    return packs


def why_paths_are_ids(named_files: Counter[str]) -> str | None:
    """`named_files` has, for each kind, how many of its files some text names: "ns:axe" is `ns/items/axe.json`."""
    if named_files.total() < _FEWEST_NAMES:
        return None
    return f'{count(named_files.total(), "text")} like "namespace:name" match a file in that namespace\'s folder'


def _kind_of(name: str, kinds: Collection[str]) -> str | None:
    """The outermost folder from which names are counted. Beside `tags/items`, `tags/blocks` is a kind too."""
    folders = name.split("/")[1:-1]
    if not folders:
        return None
    depths = [kind.count("/") + 1 for kind in kinds if kind.partition("/")[0] == folders[0]]
    return "/".join(folders[: min(depths, default=1)])
