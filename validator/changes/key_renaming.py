"""Plans the renaming of a key: in the schemas, which gain its `x-was`, and in the data. It writes nothing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from validator.changes.accepted_renaming import snapshot_with_new_key
from validator.changes.likeness import leaves
from validator.changes.places import find_places
from validator.changes.trial import Rewrite, with_rewrites
from validator.changes.upgrading import with_upgraded_files
from validator.engine.check.run import Validation
from validator.engine.contract.contract import Contract
from validator.engine.contract.mentions import words_of
from validator.engine.contract.unwritten import load_unwritten
from validator.engine.data.entry import entry_at
from validator.engine.data.value import Value
from validator.engine.files.disk import read_own_file
from validator.engine.formats.json.copying import text_of
from validator.engine.formats.json.parser import JSON_WITH_COMMENTS
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.was import WAS, split_chain
from validator.engine.model.edits import Edit, Insert, RenameKey, SetValue, Verbatim
from validator.engine.model.errors import ContractError, Refusal
from validator.engine.model.values import Steps, steps_to
from validator.engine.model.wording import as_json, code, listed
from validator.engine.schema.node import Node
from validator.project.project import Project, no_excuses
from validator.project.setup import file_identity

_KEYED_BY_PROPERTY = ("properties", "dependentRequired", "dependentSchemas", "dependencies")
_NAME_OWN_KEYS = ("required", "dependentRequired", "dependencies", "x-order", "x-sum")
_NAME_MEMBERS_KEYS = ("x-unique", "x-sum")


class KeyRenaming(NamedTuple):
    old: str
    new: str
    rewrites: list[Rewrite]
    project: Project  # as it would be, without its rules, which may still read the old key
    remarks: list[str]


def find_key(written: str, contract: Contract, validation: Validation) -> list[Value]:
    """The values at a place, if it is one key that their schema declares, and no entry. Otherwise none."""
    values = [place.at for place in find_places(written, contract, validation)]
    if len({value.step for value in values}) > 1 or (len(values) == 1 and entry_at(values[0])):
        return []
    return [value for value in values if value.parent is not None and value.step in value.parent.shape.declared_keys]


def rename_key(project: Project, validation: Validation, values: list[Value], new: str) -> KeyRenaming:
    contract, old = project.contract, str(values[0].step)
    if contract.is_bundled:
        raise Refusal(
            "renaming a key changes its schema, which is bundled with gamedata; name your own with --contract"
        )
    if project.setup.is_mods_only or project.setup.choices.overrides:
        raise Refusal(
            "renaming a key changes its schema and the shipped data, so leave out --mods-only and --overrides"
        )
    if validation.dataset.unread:
        raise Refusal(f"{listed(validation.dataset.unread, most=3)} cannot be read, and may have {code(old)}")
    if any(old in (table.parent_key, table.abstract_key) for table in contract.tables.values()):
        raise Refusal(f"contract.toml names {code(old)} under `[tables]`, so it can be renamed only by hand")
    records = _describing_the_same(contract, values, old)
    if not new or any(new in node.properties for node in records):
        raise Refusal(f"{code(new)} is a key there already" if new else "a key needs a name")
    schemas = _schema_rewrites(contract, records, old, new)
    changed = Project(project.setup, _contract_with(contract, schemas), no_excuses)
    data: dict[object, Rewrite] = {}
    sources = validation.dataset.sources
    for source, after in zip(sources.files, with_upgraded_files(changed.contract, sources).files, strict=True):
        if after is not source:
            data.setdefault(file_identity(source.path), Rewrite(source.path, source, after))
    python: dict[str, Callable[..., object]] = {rule.name: rule.check for rule in contract.rules}
    python |= {f"@combine of {table}": one.function for table, one in contract.combiners.items() if one.function}
    remarks = [
        f"The rule {code(name)} still mentions {code(old)}; change it by hand."
        for name, function in python.items()
        if old in words_of(function)
    ]
    rewrites = list(data.values())
    changed = with_rewrites(changed, rewrites)
    snapshot = snapshot_with_new_key(project, validation, changed)
    return KeyRenaming(old, new, [*schemas, *rewrites, *snapshot], changed, remarks)


def _describing_the_same(contract: Contract, values: list[Value], key: str) -> list[Node]:
    """All that may describe or test these records, and any other record that shares a definition of the key."""
    slots = {value.parent.slot for value in values if value.parent is not None}
    found = {node for slot in slots for node in slot.possible}
    nodes, size = contract.schemas.library.nodes, 0
    while size != len(found):
        size = len(found)
        declaring = {node for node in found if key in node.properties}
        found |= {part for node in nodes if not declaring.isdisjoint(node.possible) for part in node.possible}
        found |= {part for node in found for test in (node.condition, node.negated) if test for part in test.possible}
    return [node for node in nodes if node in found]


def _schema_rewrites(contract: Contract, records: list[Node], old: str, new: str) -> list[Rewrite]:
    nodes = contract.schemas.library.nodes
    tests = {part for node in nodes for test in (node.condition, node.negated) if test for part in test.possible}
    holding = {node for node in nodes if not set(records).isdisjoint(node.below())}
    holders = {part for node in nodes if not holding.isdisjoint(node.possible) for part in node.possible}
    sources: dict[str, SourceFile] = {}
    edits: dict[str, dict[Edit, None]] = {}
    for node in nodes:
        if (node not in records and node not in holders) or not isinstance(node.written, dict):
            continue
        path = node.address.path
        source = sources[path] = sources.get(path) or read_own_file(path, JSON_WITH_COMMENTS)
        steps, its_edits = steps_to(source.data, node.address.pointer), edits.setdefault(path, {})
        for keyword, setting in node.written.items():
            at = (*steps, keyword)
            if (node in holders and keyword in _NAME_MEMBERS_KEYS) or (node in records and keyword in _NAME_OWN_KEYS):
                its_edits |= {SetValue(place, new): None for place, leaf in leaves(setting, at) if leaf == old}
            if node in records and keyword in _KEYED_BY_PROPERTY and old in setting:
                its_edits[RenameKey((*at, old), new)] = None
        if node in records and node not in tests and old in node.properties:
            at = (*steps, "properties", old)
            its_edits |= dict.fromkeys(_noting_former_key(source, at, node.properties[old], new))
    return [Rewrite(path, sources[path], sources[path].edited(list(some))) for path, some in edits.items() if some]


def _noting_former_key(source: SourceFile, steps: Steps, field: Node, new: str) -> Iterator[Edit]:
    old = as_json(steps[-1])
    if field.written is False:
        return
    if field.written is True:
        yield SetValue(steps, Verbatim(f'{{"{WAS}": {old}}}'))
    elif "$ref" in field.written and field.address.draft in ("4", "6", "7"):  # which ignore whatever is beside it
        yield SetValue(steps, Verbatim(f'{{"allOf": [{text_of(source, steps)}], "{WAS}": {old}}}'))
    elif WAS not in field.written:
        yield Insert((*steps, WAS), Verbatim(old))
    else:
        same_unit, earlier = split_chain(field.written[WAS])
        chain = [steps[-1], *(key for key in same_unit if key != new), *earlier]  # it may be renamed back
        yield SetValue((*steps, WAS), Verbatim(as_json(chain) if len(chain) > 1 else old))


def _contract_with(contract: Contract, schemas: list[Rewrite]) -> Contract:
    try:
        changed = load_unwritten(contract.folder, {one.path: one.change.after or b"" for one in schemas})
    except ContractError as error:
        raise Refusal(f"with that name, {error}") from None
    return changed._replace(combiners=contract.combiners, withheld=contract.withheld)
