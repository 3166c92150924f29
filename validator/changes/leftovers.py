"""Where an id still stands as a whole word after its rename. Only a person can say whether those mean the entry."""

import re
from collections.abc import Callable, Iterator

from validator.changes.likeness import leaves
from validator.engine.contract.contract import Contract
from validator.engine.data.value import Value
from validator.engine.loading.sources import Sources
from validator.engine.model.subjects import EntryKey
from validator.engine.model.wording import listed, show

_MOST_PLACES = 30


def leftovers(contract: Contract, renamed: Sources, old: EntryKey, new_name: str) -> Iterator[str]:
    """A sentence for the data, one for the translations and one for the assets, of those that have the word."""
    if not isinstance(old.id, str) or not old.id:
        return  # a number stands everywhere
    table = contract.tables[old.table]
    word, new_word = (id.removeprefix(f"{table.namespace}:") for id in (old.id, new_name))
    flags = re.IGNORECASE if table.ignores_case else re.NOFLAG
    # An underscore ends a word, as in `rat_icon.png`. The new id is matched first, since it may hold the old one.
    either = rf"(?<![^\W_])(?:(?-i:{re.escape(new_word)})|(?P<old>{re.escape(word)}))(?![^\W_])"
    only_old = rf"(?<![^\W_])(?P<old>{re.escape(word)})(?![^\W_])"
    pattern = re.compile(either if re.search(only_old, new_word, flags) else only_old, flags)

    def has_word(text: str) -> bool:
        return any(match["old"] for match in pattern.finditer(text))

    assets = [f"{root}/{name}" for root, names in renamed.assets.items() for name in names or () if has_word(name)]
    for where, places in (
        ("the data", list(_in_data(contract, renamed, has_word))),
        ("the translations", list(_in_translations(renamed, has_word))),
        ("the names of assets", sorted(assets)),
    ):
        if places:
            names = listed(list(dict.fromkeys(places)), most=_MOST_PLACES)
            yield f"{show(word)} still stands in {where}, and may mean this entry: {names}."


def _in_data(contract: Contract, sources: Sources, has_word: Callable[[str], bool]) -> Iterator[str]:
    for layer, files in sources.layers:
        for source in files.values():
            for steps, leaf in leaves(source.data):
                if isinstance(leaf, str) and has_word(leaf):
                    value = Value.root(contract.document_of(source, layer)).descend(steps)
                    yield f"{value.subject.standalone(source.name)} ({source.path}:{value.locate().line})"


def _in_translations(sources: Sources, has_word: Callable[[str], bool]) -> Iterator[str]:
    for source in sources.text_files:
        for number, line in enumerate(re.split(r"\r\n|\r|\n", source.text.characters), 1):
            if has_word(line):
                yield f"{source.path}:{number}"
