"""Holds a generated loader to what the validator makes of the same data."""

from compilers import Exact, round_trips, texts_in
from helpers import validated

from validator.engine.check.hashes import hashes_of, wire_order
from validator.engine.contract.load import load_contract
from validator.engine.files.folder import DiskFolder


def assert_agreement(newtonsoft, folders, contract="schemas", left_out=()):
    """For each data folder: the tables, their finished entries, the references and the hash. Gives the answers."""
    contract = load_contract(contract)
    answers = round_trips(newtonsoft, [("Game", texts_in(folder)) for folder in folders])
    for folder, answer in zip(folders, answers, strict=True):
        validation = validated(contract, DiskFolder(str(folder)))
        assert answer.get("error") is None, folder
        assert answer["hash"] == _data_hash(contract, validation), folder
        assert {*answer["tables"], *left_out} == {name for name in contract.tables if contract.files.defining(name)}
        for name, table in answer["tables"].items():
            _assert_same_table(table, contract.tables[name], validation)
        assert {tuple(map(str, pair)) for pair in answer["references"]} <= _references(contract, validation.index)
    return answers


def _data_hash(contract, validation):
    """The report has none if the data has errors."""
    wire_ids = {name: validation.index.ids(name) for name in contract.wire_tables}
    return validation.report.data_hash or hashes_of(wire_ids, validation.dataset, version=None).stamp.data_hash


def _assert_same_table(table, settings, validation):
    index, records = validation.index, (record for some in validation.dataset.ancestry.values() for record in some)
    left_to_the_game = {record.key: record.data for record in records if record.parent is not None}
    entries = index.entries(settings.name)
    assert list(map(str, table["ids"])) == [str(entry.definition.value) for entry in entries], settings.name
    if settings.is_wire:
        assert list(map(str, table["wireIds"])) == wire_order(index.ids(settings.name))
    for loaded, entry in zip(table["entries"], entries, strict=True):
        if isinstance(written := left_to_the_game.get(entry.key, entry.record.value), dict):
            # These two are kept only where the schema declares them.
            optional = {settings.parent_key, settings.abstract_key} - loaded.keys()
            assert Exact(loaded) == Exact({key: written[key] for key in written if key not in optional}), entry.key


def _references(contract, index):
    """Each as it is written, and the id of its entry as that spells it."""
    pairs = set()
    for link in (link for stage in contract.stages for link in index.links_in(stage)):
        targets = {position: index.get(key) for position, key in index.targets(link)}
        ids = link.references.ids
        pairs |= {(str(id), str(targets.get(at) and targets[at].definition.value)) for at, id in enumerate(ids)}
        pairs |= {(str(value), "None") for value in link.references.no_targets}
    return pairs
