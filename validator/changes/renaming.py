"""Renames an id and every reference to it, in every layer's files and in the code that `used-from` reads."""

import os
from collections import Counter
from collections.abc import Hashable, Mapping, Set
from itertools import pairwise
from typing import NamedTuple

from validator.engine.check.run import Validation
from validator.engine.data import naming
from validator.engine.data.entry import Entry
from validator.engine.data.ids import Use
from validator.engine.data.index import Index
from validator.engine.data.table import CodeUse
from validator.engine.data.table_settings import TableSettings, as_id
from validator.engine.data.value import ImpliedId, Value
from validator.engine.files.folder import is_plain_name
from validator.engine.formats.decoding import encode_like
from validator.engine.formats.source import SourceFile
from validator.engine.keywords.from_id import FROM_ID, made_from
from validator.engine.loading.outside import ids_in
from validator.engine.loading.survey import index_of
from validator.engine.model.edits import Edit, Insert, Splice
from validator.engine.model.errors import Refusal
from validator.engine.model.layers import Layer, LayerKind
from validator.engine.model.subjects import EntryKey
from validator.engine.model.values import Id
from validator.engine.model.wording import as_json, code, listed, show
from validator.engine.texts.renaming import key_edits
from validator.project.project import Project
from validator.project.setup import file_identity

# Each ends a string, or begins an escape, an entity or an interpolation, in some language.
_SIGNS_OF_SYNTAX = "\"'`\\&<>{}$%"


class FileEdits(NamedTuple):
    source: SourceFile
    edits: list[Edit]


class Renaming(NamedTuple):
    files: list[FileEdits]  # a file that has two names comes once
    moves: dict[str, str]  # for an id that is a path: each old path with its new one, to be made after the edits
    ids: dict[str, str]  # each old one with its new one. The key of each plural form of a text counts as one.


class RefusedRename(Refusal):
    """Says which of several it was."""

    def __init__(self, key: EntryKey, refusal: Refusal) -> None:
        super().__init__(*refusal.args)
        self.key = key


class _NewUse(NamedTuple):
    use: Use
    id: Id  # spelt as the old one was


def rename_all(project: Project, validation: Validation, names: Mapping[EntryKey, str]) -> Renaming:
    """In one pass over the references. No entry can take an id that another gives up."""
    require_all_read(project, validation)
    if validation.report.overrides:  # the shipped files that they hide must be renamed too
        shipped = validation.dataset.sources.without(LayerKind.OVERRIDE)
        require_all_read(project, project.validate_without_rules(shipped))
    renamer = _Renamer(project, validation, names.keys())
    for old, new_name in names.items():
        try:
            if project.contract.tables[old.table].has_texts:
                renamer.rename_text(EntryKey(old.table, "", str(old.id)), new_name)
            else:
                renamer.rename_entry(old, new_name)
        except Refusal as refusal:
            raise RefusedRename(old, refusal) from None
    return Renaming(files=renamer.edits.files, moves=renamer.moves, ids=renamer.ids)


class _Renamer:
    def __init__(self, project: Project, validation: Validation, keys: Set[EntryKey]) -> None:
        self.edits = _Edits()
        self.moves: dict[str, str] = {}
        self.ids: dict[str, str] = {}
        self._project = project
        self._validation = validation
        contract, sources = project.contract, validation.dataset.sources
        # The finished data lacks what a later layer replaced, and the files as written may lack a record's kind.
        documents = [contract.document_of(file, layer) for layer, files in sources.layers for file in files.values()]
        self._indexes = validation.index, index_of(contract, documents, sources.outside)
        entries = {key for key in keys if not contract.tables[key.table].has_texts}
        self._uses = [(index, index.uses_of(entries)) for index in self._indexes]
        self._doubtful = _doubtful_files(project, validation)

    def rename_entry(self, old: EntryKey, new_name: str) -> None:
        table = self._project.contract.tables[old.table]
        new = _new_id(self._validation.index, old, new_name)
        for index in self._indexes:
            _require_no_other_meaning(index, old, new)
        definitions = [entry for index in self._indexes for entry in index.definitions(old) if entry.key == old]
        uses = [use for index, found in self._uses for use in found.get(old, ()) if _is_by_id(use, old, index)]
        uses += [Use(one.definition.value, one.definition) for one in definitions if one.definition.is_written]
        places = [*(entry.definition for entry in definitions), *(use.at for use in uses)]
        self._require_in_reach(old, [place.origin.document.layer for place in places])
        _require_none_hidden(self._doubtful, old, uses)

        for some in _by_value(uses):
            self.edits.rename(some, new, table)
        for entry in definitions:
            if isinstance(entry.definition, ImpliedId) and table.path and entry.record.parent is None:
                source = entry.record.origin.document.source
                self.moves |= _moves(source, table, str(table.qualified(new)), self._project)
            elif isinstance(entry.definition, ImpliedId):
                self.edits.give_id(entry, new)
            self._rename_what_is_made_from_id(entry, _spelt_like(entry.definition.value, new, table))
        self.ids[str(old.id)] = str(new)
        self._rename_in_code(old, new)

    def _rename_what_is_made_from_id(self, entry: Entry, new: Id) -> None:
        if not isinstance(entry.record.value, dict):
            return
        for member in entry.record.members():
            template = member.keyword(FROM_ID)
            if not template or member.value != made_from(template, entry.definition.value):
                continue
            if member.origin.subject.nearest_entry == entry.key:  # a parent's value is its other children's too
                self.edits.replace(member, made_from(template, new))

    def _rename_in_code(self, old: EntryKey, new: Id) -> None:
        table, index = self._project.contract.tables[old.table], self._validation.index
        by_file: dict[SourceFile, list[CodeUse]] = {}
        for use in index.uses_in_code.get(old, ()):
            if str(table.canonical(use.written)) == str(table.canonical(old.id)):  # an alias stays
                by_file.setdefault(use.source, []).append(use)
        for source, uses in by_file.items():
            if not self._project.may_change(source.path):
                raise Refusal(f"{source.path} names {show(old.id)}, and a mod cannot rename it there")
            splices = [Splice(*use.span, str(_spelt_like(use.written, new, table))) for use in uses]
            _require_sound_code(source, uses, splices)
            self.edits.in_texts(source, list(splices))

    def rename_text(self, old: EntryKey, new_name: str) -> None:
        table, texts = self._project.contract.tables[old.table], self._validation.dataset.sources.texts[old.table]
        name, new = str(old.id), _unquoted(new_name)
        in_texts = key_edits(texts, name, new)
        if not in_texts:
            raise Refusal(f"there is no {show(name)} in {code(old.table)}")
        for index in self._indexes:
            _require_no_other_meaning(index, old, new)
        if name in map(str, table.known):
            raise Refusal(f"the game's code, or the contract, names {show(name)} too; rename it by hand")
        for form in texts.plurals.families.get(name, ()):
            if form != name and old._replace(id=form) in self._validation.index.uses_in_code:
                raise Refusal(f"the code names {show(form)}, one form of this text; rename them by hand")
            if form != name and any(index.uses_of_text(old._replace(id=form)) for index in self._indexes):
                raise Refusal(f"the data names {show(form)}, one form of this text; rename them by hand")
        uses = [use for index in self._indexes for use in index.uses_of_text(old)]
        layers = [*(file.layer for file, _ in in_texts), *(use.at.origin.document.layer for use in uses)]
        self._require_in_reach(old, layers)
        _require_none_hidden(self._doubtful, old, uses)

        for some in _by_value(uses):
            self.edits.rename(some, as_id(new, is_key=not isinstance(some[0].at.value, str)), table)
        for file, its_edits in in_texts:
            self.edits.in_texts(file.source, its_edits)
        keys = {name, *(key for bundle in texts.bundles for key in texts.keys_in(bundle, name))}
        self.ids |= {key: new + key.removeprefix(name) for key in keys}
        self._rename_in_code(old, new)

    def _require_in_reach(self, old: EntryKey, layers: list[Layer]) -> None:
        if not self._project.setup.is_mods_only:
            return
        own = self._validation.dataset.sources.mods[-1].layer
        for layer in layers:
            if not layer.is_mod:
                raise Refusal(f"the game's own data has {show(old.id)}, and a mod cannot rename it there")
            if layer != own:
                raise Refusal(f"{layer.title} has {show(old.id)}, and --mods-only changes only {own.title}")


def require_all_read(project: Project, validation: Validation) -> None:
    contract = project.contract
    for name in validation.dataset.unread:
        kind = contract.files.of(name)
        is_manifest = contract.manifest and contract.manifest.file == name
        if is_manifest or (kind and (kind.defines or kind.refers_to)):
            raise Refusal(f"fix {name} first: it cannot be read, and may name this id")


class _Edits:
    def __init__(self) -> None:
        self._by_file: dict[object, tuple[SourceFile, dict[object, Edit]]] = {}
        self._new_uses: dict[Hashable, list[_NewUse]] = {}

    @property
    def files(self) -> list[FileEdits]:
        return [FileEdits(source, list(edits.values())) for source, edits in self._by_file.values()]

    def rename(self, uses: list[Use], new: Id, table: TableSettings) -> None:
        """They are all in one value, which as a text may also name an entry that was renamed before."""
        new_uses = self._new_uses.setdefault(_place_of(uses[0]), [])
        new_uses += [_NewUse(use, _spelt_like(use.id, new, table)) for use in uses]
        self.replace(uses[0].at, _rewritten(new_uses))

    def replace(self, place: Value, value: Id) -> None:
        _require_valid(place, value)
        self._add(place.origin, place.replaced_by(value))

    def give_id(self, entry: Entry, id: Id) -> None:
        """To a record that had its id only by default."""
        record = entry.record.origin
        key = next(field.key for field in naming.id_fields(entry.record.shape) if field.table == entry.key.table)
        self._add(record, Insert((*record.steps, key), id))

    def in_texts(self, source: SourceFile, new: list[Edit]) -> None:
        """Unity's tables share one file of keys, so an edit may come many times."""
        _, edits = self._by_file.setdefault(file_identity(source.path), (source, {}))
        edits |= {repr(edit): edit for edit in new}

    def _add(self, origin: Value, edit: Edit) -> None:
        source = origin.document.source
        _, edits = self._by_file.setdefault(file_identity(source.path), (source, {}))
        edits[origin.steps, origin.is_key] = edit


def _require_sound_code(source: SourceFile, uses: list[CodeUse], splices: list[Splice]) -> None:
    """No other byte may change, and each use must still be found, or it would go unchecked from now on."""
    if encode_like(source.raw or b"", source.text.characters) != source.raw:
        raise Refusal(f"{source.path} names this id, but is not UTF-8; save it as UTF-8 first")
    new_ids = {splice.text for splice in splices}
    for use, splice in zip(uses, splices, strict=True):
        if signs := [sign for sign in _SIGNS_OF_SYNTAX if sign in splice.text and sign not in use.written]:
            raise Refusal(f"{source.path} names this id, and {code(signs[0])} may need escaping there")
    if any(first.end > second.start for first, second in pairwise(sorted(use.span for use in uses))):
        raise Refusal(f"two `used-from` patterns find overlapping ids in {source.path}; make them find the same text")
    edited = source.edited(splices)
    for pattern, total in Counter(use.pattern for use in uses).items():
        found = [edited.text.characters[span.start : span.end] for _, span in ids_in([edited], pattern)]
        if sum(id in new_ids for id in found) < total:
            raise Refusal(f"the `used-from` pattern would not find {show(splices[0].text)} in {source.path}")


def _is_by_id(use: Use, old: EntryKey, index: Index) -> bool:
    """And not by an alias, which stays."""
    return str(index.settings[old.table].canonical(use.id)) == str(old.id)


def _place_of(use: Use) -> Hashable:
    origin = use.at.origin
    return origin.document.source, origin.steps, origin.is_key


def _by_value(uses: list[Use]) -> list[list[Use]]:
    groups: dict[object, dict[object, Use]] = {}
    for use in uses:
        groups.setdefault(_place_of(use), {})[use.part] = use
    return [list(some.values()) for some in groups.values()]


def _rewritten(uses: list[_NewUse]) -> Id:
    """The new value for the one that these are all in."""
    first, text = uses[0], uses[0].use.at.value
    if first.use.part is None:
        return str(first.id) if isinstance(text, str) else first.id
    for use, id in sorted(uses, key=lambda one: one.use.part or (), reverse=True):
        assert use.part
        text = f"{text[: use.part.start]}{id}{text[use.part.end :]}"
    return str(text)


def _spelt_like(old: Id, new: Id, table: TableSettings) -> Id:
    """With its namespace, unless the old one went without."""
    if table.namespace is None or not isinstance(new, str):
        return new
    qualified = str(table.qualified(new))
    return qualified if ":" in str(old) else qualified.removeprefix(f"{table.namespace}:")


def _moves(source: SourceFile, table: TableSettings, id: str, project: Project) -> dict[str, str]:
    assert table.path
    kind_of, short_id = project.contract.files.of, id.removeprefix(f"{table.namespace}:")
    name = table.path.renamed(source.name, id) or table.path.renamed(source.name, short_id)
    if not name or not is_plain_name(name) or kind_of(name) is not kind_of(source.name):
        raise Refusal(f"this id is its file's path, and no file like {code(table.path.path)} gives {show(id)}")
    if project.contract.manifest or source.name in project.contract.files.required:
        raise Refusal(f"this id is its file's path, and {source.name} is listed by name; rename it by hand")
    path = source.path[: -len(source.name)] + name
    if os.path.lexists(path):
        raise Refusal(f"{path} exists already")
    # Unity knows a file by the `.meta` beside it.
    return {source.path + end: path + end for end in ("", ".meta") if not end or os.path.exists(source.path + end)}


def _unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 1 and name[0] == name[-1] == '"' else name


def _new_id(index: Index, old: EntryKey, name: str) -> Id:
    entry, *others = index.definitions(old)
    name = _unquoted(name)
    new = as_id(name, is_key=isinstance(old.id, int) or entry.definition.is_key)
    is_a_number = isinstance(old.id, int) and not entry.definition.is_key
    if not name or not name.isprintable() or (is_a_number and not isinstance(new, int)):
        raise Refusal(f"{code(name)} is not a valid id in {code(old.table)}")
    if others:
        raise Refusal(f"{code(old.id)} is defined twice, so it is not clear which one the references mean")
    table = index.settings[old.table]
    if old.id in index.outside[old.table] or old.id in map(table.canonical, table.starts or ()):
        raise Refusal(f"the game's code, or the contract, names {show(old.id)} too; rename it by hand")
    return new


def _require_no_other_meaning(index: Index, old: EntryKey, new: Id) -> None:
    """Every field that can name this table counts, or one of its references could come to mean another entry."""
    links = index.links_to(old.table, old.scope)
    tables = [
        (old.table, old.scope),
        *((table, link.group.scope) for link in links for table in link.references.tables),
    ]
    for table, file in dict.fromkeys(tables):
        holders = (index.get(index.settings[table].key(id, file), may_be_abstract=True) for id in (new, str(new)))
        is_respelt = index.settings[table].has_spellings and index.settings[table].key(new, file) == old
        if (any(holders) and not is_respelt) or new in index.outside[table]:
            raise Refusal(f"{show(new)} is already an id in {code(table)}")
    if any(new in link.references.no_targets for link in links):
        raise Refusal(f"{show(new)} means no target")


class _DoubtfulFile(NamedTuple):
    source: SourceFile
    refers_to: frozenset[str]
    text: str


def _doubtful_files(project: Project, validation: Validation) -> list[_DoubtfulFile]:
    """A mistake, such as a record that fits no branch of a union, can hide a reference."""
    findings = (*validation.report.findings, *validation.report.upcoming)
    faulty = {found.at.path for found in findings if found.rule not in ("unknown-id", "unused-id", "unusual-value")}
    return [
        _DoubtfulFile(document.source, kind.refers_to, as_json(document.data))
        for document in validation.dataset.written
        if document.source.path in faulty and (kind := project.contract.files.of(document.name))
        if kind.refers_to and not kind.schema.accepts(document.data)
    ]


def _require_none_hidden(doubtful: list[_DoubtfulFile], old: EntryKey, uses: list[Use]) -> None:
    if not isinstance(old.id, str) or not doubtful:
        return
    origins = (use.at.origin for use in uses)
    renamed = Counter(path for path, _, _ in {(at.document.source.path, at.steps, at.is_key) for at in origins})
    for source, refers_to, text in doubtful:
        if old.table in refers_to and text.count(as_json(old.id)) > renamed[source.path]:
            raise Refusal(f"fix the errors in {source.name} first: they may hide a use of this id")


def _require_valid(place: Value, value: Id) -> None:
    where = f"{code(place.subject)} in {place.file}"
    defined, named = naming.tables_defined(place.shape), naming.tables_named(place.shape)
    if defined and named:
        raise Refusal(f"{where} is an id of {listed(defined)} and names an entry of {listed(named)}; rename it by hand")
    if not place.is_written:
        raise Refusal(f"{where} is worked out by the contract's `@combine`; rename it by hand")
    if not all(node.accepts(value) for node in place.slot.declared):
        raise Refusal(f"{show(value)} is not valid as {where}. {place.keyword('description') or ''}".strip())
    if place.is_key and place.parent is not None and value in place.parent and value != place.value:
        raise Refusal(f"{code(place.parent.subject or place.file)} already has the key {show(value)}")
