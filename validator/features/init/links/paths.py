"""Finds the tables whose ids are the names of files."""

from collections.abc import Container

from validator.engine.data import table_settings
from validator.engine.data.table_settings import PathTemplate, as_id
from validator.engine.model.values import Id
from validator.engine.texts.languages import is_language
from validator.features.init.files.grouping import Group


def ids_by_path(group: Group, template: PathTemplate) -> list[Id]:
    ids = (template.id_of(name) for name in dict.fromkeys(document.name for document in group.documents))
    return [as_id(id, is_key=True) for id in ids if id is not None]


def path_template(group: Group, globs: list[str], texts: Container[str]) -> PathTemplate | None:
    """`globs` are the group's patterns, which match no other file."""
    if group.pack:
        return PathTemplate(f"{group.pack.root}{{namespace}}/{group.pack.kind}/{{**name}}.json", "{namespace}:{name}")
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
