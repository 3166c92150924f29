"""Whether a field's values fall in a table by design or by chance."""

from collections import Counter

from validator.infer.fields import NO_TARGET, Field, Table
from validator.infer.words import id_rank, is_id_key, nouns, words
from validator.model.values import Id


def _is_named_after(field: Field, table: Table) -> bool:
    own_key = table.fields[0].shape.step
    return table.family.noun in field.nouns or (len(nouns(own_key)) > 0 and nouns(own_key) == field.nouns)


def text_targets(field: Field, values: list[Id], hits: dict[Table, set[Id]], is_own_key: bool) -> list[Table]:
    best = max(hits, key=lambda table: (len(hits[table]), _is_named_after(field, table), len(table.ids)))
    tables, found = [best], set(hits[best])
    for table in sorted(hits, key=lambda table: -len(hits[table])):
        more = hits[table] - found
        is_side_table = id_rank(table.fields[0].shape.step) == 1 and id_rank(best.fields[0].shape.step) == 0
        are_variants = bool(table.fields[0].tags and best.fields[0].tags) and len(more) > 1
        is_related = (
            table.family is best.family or are_variants or (_is_named_after(field, table) and not is_side_table)
        )
        is_substantial = (
            not is_own_key and _are_distinctive(more) and (len(more) > 1 or _prefix(more) == _prefix(found))
        )
        if more and not table.is_local and not best.is_local and (is_related or is_substantial):
            tables.append(table)
            found |= more
    is_named = _is_named_after(field, best)
    if is_own_key and not (is_named and id_rank(field.shape.step) == 1):
        return tables if len(found) >= max(0.9 * len(values), 3) else []
    # A value that is one letter from an id speaks for a reference, not against it.
    missing = [str(id) for id in values if id not in found]
    slips = sum(bool(best.names.closest(id)) for id in missing) if len(missing) <= min(len(found), 50) else 0
    share = (len(found) + min(slips, max(len(values) // 4, 1))) / len(values)
    says_id = is_named or is_id_key(field.shape.nearest_key)
    # A lone setting, such as `"boss": "dragon"`, and not a word that many records share, such as a category.
    is_setting = not missing and field.uses.total() <= 2 and best.fields[0].is_top_level
    if len(found) < 3 and not (
        says_id or is_setting or _are_distinctive(found) or (len(found) == 2 == len(values) - slips)
    ):
        return []
    is_no_chance = (says_id and len(found) > 1) or sum(_are_distinctive({id}) for id in found) >= 5
    has_wildcards = any("*" in id for id in missing)
    return tables if share >= (0.6 if is_no_chance else 0.75) and not has_wildcards else []


def _prefix(ids: set[Id]) -> str:
    """The commonest first word, such as `loc` in `loc_harbour`."""
    return max(Counter(str(id).partition("_")[0] for id in ids).items(), key=lambda pair: pair[::-1], default=("",))[0]


def _are_distinctive(ids: set[Id]) -> bool:
    """Too particular to be in a table by chance, unlike `food` or `north`."""
    return all(len(str(id)) >= 6 and not str(id).isalpha() for id in ids)


def integer_targets(field: Field, values: list[Id], hits: dict[Table, set[Id]], is_own_key: bool) -> list[Table]:
    """Any small number is in a table numbered from 1, so being in it proves little."""
    fitting = [table for table in hits if len(hits[table]) >= 0.9 * len(values) or len(values) - len(hits[table]) <= 1]
    key = field.shape.nearest_key
    is_bare_id = field.shape.is_field and id_rank(key) == 0
    if is_own_key and is_bare_id and field.is_top_level:
        return []
    # `itemId` and `item` name an item; `maxItems` and `items: 3` count them.
    is_naming = is_id_key(key) or not field.shape.is_field or words(key) == field.nouns[-1:]
    named = [
        table
        for table in fitting
        if is_naming and field.nouns[-1:] == [table.noun] and len(hits[table]) * 2 > len(values)
    ]
    if named or (field.shape.is_field and not is_id_key(key)):
        return named[:1]
    # With no name to go by: many values, which reach nearly to the end of exactly one table.
    top = max(map(int, values))
    spanned = [table for table in fitting if 0.85 * max(map(int, table.ids)) <= top and len(hits[table]) >= 30]
    exact = [table for table in spanned if len(hits[table]) >= 0.99 * len(values)]
    is_sparse = [table for table in fitting if len(hits[table]) >= 3 and min(map(int, table.ids)) >= 100]
    return exact if len(exact) == 1 else is_sparse if len(is_sparse) == 1 and not is_own_key else []


def resolves_in_each_file(field: Field, table: Table) -> bool:
    defined = table.fields[0].by_file
    found = sum(len(set(ids).intersection(defined.get(file, ()))) for file, ids in field.by_file.items())
    return found >= 0.9 * sum(len(set(ids).difference(NO_TARGET)) for ids in field.by_file.values())
