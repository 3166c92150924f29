"""Finds the tables whose ids are the names of files, and the namespace that an id may leave out."""

from collections import Counter
from collections.abc import Container, Iterable

from validator.engine.data import table_settings
from validator.engine.data.table_settings import PathTemplate, as_id
from validator.engine.model.values import Id
from validator.engine.texts.languages import is_language
from validator.features.init.files.grouping import Group
from validator.features.init.files.mods import BASE_NAMES
from validator.features.init.links.tables import Catalog, Table

_FEWEST_SPELT_OTHERWISE = 3  # ids, before a namespace is believed


def ids_by_path(group: Group, template: PathTemplate) -> list[Id]:
    ids = (template.id_of(name) for name in dict.fromkeys(document.name for document in group.documents))
    return [as_id(id, is_key=True) for id in ids if id is not None]


def path_template(group: Group, globs: list[str], texts: Container[str], start: str) -> PathTemplate | None:
    """`globs` are the group's patterns, which match no other file. Each begins with `start`."""
    if group.pack:
        return PathTemplate(
            f"{start}{group.pack.root}{{namespace}}/{group.pack.kind}/{{**name}}.json", "{namespace}:{name}"
        )
    if len(globs) != 1:
        return None
    templates = [PathTemplate(path, "{name}") for path in _paths_like(globs[0])]
    total = len({document.name for document in group.documents})
    sound = [t for t in templates if not table_settings.problem_with(t) and len(set(ids_by_path(group, t))) == total]
    sound = [t for t in sound if not all(is_language(str(id)) for id in ids_by_path(group, t))]
    return max(sound, key=lambda template: sum(id in texts for id in ids_by_path(group, template)), default=None)


def _paths_like(glob: str) -> list[str]:
    if glob.endswith("**/*.json"):
        folder = glob.removesuffix("**/*.json")
        return [f"{folder}**/{{name}}.json", f"{folder}{{**name}}.json"]
    parts = glob.split("/")
    wild = [at for at, part in enumerate(parts) if part in ("*", "*.json")]
    return ["/".join([*parts[: wild[0]], parts[wild[0]].replace("*", "{name}"), *parts[wild[0] + 1 :]])] if wild else []


def add_namespaces(catalog: Catalog, texts: Iterable[str]) -> None:
    """Where "core:pikeman" names the id "pikeman", or "block/stone" names "core:block/stone"."""
    spellings: dict[Table, dict[str, set[Id]]] = {}
    for text in texts:
        namespace, colon, name = text.partition(":")
        for table in (
            catalog.homes_of(name) if colon and namespace.isidentifier() and not catalog.homes_of(text) else ()
        ):
            spellings.setdefault(table, {}).setdefault(namespace, set()).add(text)
    for table in catalog.tables:
        for id in table.ids if table.path else ():
            namespace, _, name = str(id).partition(":")
            if "/" in name and name in texts:  # a single word may be any kind of name
                spellings.setdefault(table, {}).setdefault(namespace, set()).add(name)
    tables_in = Counter(namespace for by_namespace in spellings.values() for namespace in by_namespace)
    for table, by_namespace in spellings.items():
        namespace, _ = Counter({name: len(some) for name, some in by_namespace.items()}).most_common(1)[0]
        if why_has_namespace(table, namespace, by_namespace[namespace], tables_in[namespace]):
            table.namespace, table.other_spellings = namespace, by_namespace[namespace]
            catalog.note(table, table.other_spellings)


def why_has_namespace(table: Table, namespace: str, spellings: set[Id], tables: int) -> str | None:
    """`tables` is how many have ids with that prefix. One that only a single table has says what kind it is."""
    is_a_place = tables > 1 or table.path is not None or namespace.lower() in BASE_NAMES
    if table.is_declared or table.is_local or len(spellings) < _FEWEST_SPELT_OTHERWISE or not is_a_place:
        return None
    return f"{len(spellings):,} of its ids are also written with or without one"
