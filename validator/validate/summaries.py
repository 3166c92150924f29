from collections import Counter
from collections.abc import Iterator

from validator.model.report import TableSummary
from validator.validate.tables import Index, owning_id


def summaries(index: Index) -> Iterator[TableSummary]:
    contract = index.contract
    entries: Counter[str] = Counter()
    for table in index.tables.values():
        entries[table.name] += len(table.positions)
    uses: dict[str, Counter[str]] = {name: Counter() for name in sorted(contract.tables("x-id"))}
    for references in index.references:
        owner = owning_id(references.column.at(0)) if references.ids else None
        source = references.owner.pattern if owner is None else owner.keyword("x-id")
        for name in references.tables:
            uses[name][source] += len(references.ids)
    for name, by_source in uses.items():
        homes = tuple(owner.pattern for owner in contract.owners if ("x-id", name) in owner.schema.reach)
        yield TableSummary(name, entries[name], homes, tuple(by_source.items()))
