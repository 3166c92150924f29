"""Each of `init`'s guesses by itself, with a case in which it holds and a near one in which it must not."""

import json

from helpers import parse
from inferring import ITEMS, NAMES

from validator.engine.data.table_settings import PathTemplate
from validator.engine.formats.json.dialect import Dialect
from validator.engine.model.layers import SHIPPED, Layer, LayerKind
from validator.features.init.describing import Hints, describe_group
from validator.features.init.files import (
    grouping,
    reading,
)
from validator.features.init.files.survey import Survey
from validator.features.init.links import (
    assets,
    defining,
    families,
    identifiers,
    number_evidence,
    parents,
    paths,
    references,
    siblings,
    text_evidence,
    unresolved,
)
from validator.features.init.links.fields import Field, why_means_no_target
from validator.features.init.links.overlap import Overlap
from validator.features.init.links.tables import Catalog, Table
from validator.features.init.slips import Vocabulary
from validator.features.init.updating import near_misses

MOD = Layer(LayerKind.MOD, name="extra")
PLAIN = ["wool", "clay", "rope", "salt"]


def document(name, data, layer=SHIPPED):
    return reading.as_document(parse(json.dumps(data), Dialect()), name, layer)


def entries(ids, **more):
    return [{"id": id, **more} for id in ids]


# Files


# Tables


def described(files, table_key=None):
    survey = Survey(files.values())
    groups = [grouping.Group(name, [document(name, data)]) for name, data in files.items()]
    return {describe_group(group, Hints(survey, table_key)): group for group in groups}, survey


def finding_tables(files, table_key=None):
    """With the tables of all but the last file found, and that file's candidates by their key."""
    roots, survey = described(files, table_key)
    *earlier, last = roots
    catalog = Catalog()
    finder = defining.Defining({root: roots[root] for root in earlier} or roots, survey, catalog)
    finder.add_tables({})
    own = [found for found in finder.candidates if found.group is roots[last]]
    return (
        finder,
        catalog,
        {str(found.field.place.path): found for found in own or identifiers.candidates_in(last, roots[last])},
    )


def candidate(*contents, path="[].id"):
    group = grouping.Group("a", [document(f"{n}.json", data) for n, data in enumerate(contents)])
    found = identifiers.candidates_in(describe_group(group, Hints(Survey(contents))), group)
    return next(one for one in found if one.field.place.path == path)


def test_ids():
    assert identifiers.why_values_are_distinct(candidate(entries([*ITEMS, "wool"])))
    assert not identifiers.why_values_are_distinct(candidate(entries(ITEMS * 2)))
    assert identifiers.why_ids_are_local(candidate(entries(ITEMS), entries(ITEMS)))
    assert not identifiers.why_ids_are_local(candidate(entries(ITEMS), entries(NAMES)))
    assert defining.why_is_surely_a_table(candidate(entries(ITEMS)))
    assert not defining.why_is_surely_a_table(candidate([{"parts": entries(ITEMS)}], path="[].parts[].id"))
    assert defining.why_tells_elements_apart("id", candidate(entries(ITEMS)).entry.holder)
    assert not defining.why_tells_elements_apart("id", candidate(entries(ITEMS * 2)).entry.holder)


def test_side_tables_and_kin():
    def judged(name, ids):
        finder, catalog, found = finding_tables({"items": entries(NAMES), name: entries(ids)})
        return finder.why_is_reference(found["[].id"]), finder.why_are_kin(found["[].id"], name, catalog.tables[0])

    assert [bool(reason) for reason in judged("prices", NAMES[:9])] == [True, False]
    assert [bool(reason) for reason in judged("rare_items", ITEMS)] == [False, True]
    numbered = {Table("items", range(200), ""): set(range(0, 120, 3))}
    keyed = [candidate({str(n): {"a": 1} for n in ids}, path="{key}") for ids in (range(0, 120, 3), range(40))]
    assert [bool(defining.why_numbers_are_anothers(one, numbered)) for one in keyed] == [True, False]


def test_nested_lists():
    finder, _, found = finding_tables({"tree": [{"techs": entries(NAMES, cost=1, row=1)}]})
    assert finder.why_stands_in_groups(found["[].techs[].id"]) and not finder.why_is_only_a_use(found["[].techs[].id"])
    finder, _, found = finding_tables({"recipes": [{"id": "stew", "needs": entries(NAMES, count=1)}]})
    assert finder.why_is_only_a_use(found["[].needs[].id"]) and not finder.why_stands_in_groups(found["[].needs[].id"])


def test_sorts_of_one_table():
    goods = {"weight": 1, "price": 1, "size": 1}
    rows = entries(NAMES, type="tool", **goods) + entries(ITEMS, type="food", **goods) + entries("ab", type="rat", hp=1)
    _, catalog, _ = finding_tables({"all": rows}, table_key="type")
    tool, food, rat = map(families.Sort, catalog.tables)
    assert families.why_are_one_table(tool, food) and not families.why_are_one_table(tool, rat)


def test_namespaces_and_parents():
    table, spellings = Table("units", ITEMS, ""), {"a", "b", "c"}
    assert paths.why_has_namespace(table, "ours", spellings, tables=2)
    assert not paths.why_has_namespace(table, "unit", spellings, tables=1)
    assert parents.why_name_says_inherits("copyFromId") and not parents.why_name_says_inherits("parent")
    root = {"id": "rat", "hp": 1}
    assert parents.why_children_lack_keys("parent", [root, {"id": "pup", "parent": "rat"}], {"rat"})
    assert not parents.why_children_lack_keys("parent", [root, {"id": "pup", "parent": "rat", "hp": 2}], {"rat"})


# References


def overlap(key, values, ids, name="items", beside=lambda value: {}, is_base_absent=False):
    [root], _ = described({"users": [{key: value} | beside(value) for value in values]})
    field = Field([root.elements.records[0].fields[key]])
    return Overlap(field, list(field.uses), [Table(name, ids, "")], is_base_absent)


def test_evidence_for_text():
    half = [*PLAIN[:2], "tin", "zinc"]
    assert text_evidence.why_is_named_after_table(overlap("needsItem", half, ITEMS))
    assert not text_evidence.why_is_named_after_table(overlap("needs", half, ITEMS))
    few = [*NAMES[:3], *"abcdefgh"]
    assert text_evidence.why_ids_are_distinctive(overlap("needs", few, NAMES, is_base_absent=True))
    assert not text_evidence.why_ids_are_distinctive(overlap("needs", few, NAMES))
    assert text_evidence.why_most_values_are_ids(overlap("needs", PLAIN, ITEMS))
    assert not text_evidence.why_most_values_are_ids(overlap("needs", half, ITEMS))
    assert text_evidence.why_is_one_setting(overlap("prize", ["wool"], ITEMS))
    assert not text_evidence.why_is_one_setting(overlap("prize", ["wool"] * 9, ITEMS))
    assert references.why_is_like_other_references(overlap("prize", ["wool"] * 9, ITEMS))
    assert not references.why_is_like_other_references(overlap("prize", half, ITEMS))
    assert references.why_much_is_elsewhere([overlap("item", few, NAMES)] * 3)
    assert not references.why_much_is_elsewhere([overlap("item", NAMES, NAMES)] * 9)
    assert why_means_no_target("00000000-0000") and why_means_no_target(-1) and not why_means_no_target("nonesuch")


def test_objections_to_text():
    assert text_evidence.why_is_for_display(overlap("title", [*PLAIN, "Hello"], ITEMS))
    assert not text_evidence.why_is_for_display(overlap("itemName", [*PLAIN, "Hello"], ITEMS))
    assert text_evidence.why_is_a_sort(overlap("kind", [*PLAIN, "magic"], ITEMS))
    assert not text_evidence.why_is_a_sort(overlap("kind", PLAIN, ITEMS))
    assert text_evidence.why_has_wildcards(overlap("item", ["wool", "iron_*"], ITEMS))
    assert not text_evidence.why_has_wildcards(overlap("item", PLAIN, ITEMS))
    for own_id, echoes in ((lambda value: {"id": value}, True), (lambda value: {"id": value * 2}, False)):
        icon = overlap("icon", ITEMS, ITEMS, beside=own_id)
        icon.field.place.owner.fields["id"].keywords = {"x-id": "items"}
        assert bool(text_evidence.why_echoes_own_id(icon)) is echoes
    for key, is_chance in (("item", True), ("recipe", False)):
        by_path = overlap(key, ["ours:stew"], ["ours:stew"], name="recipes")
        by_path.table.path = PathTemplate("{pack}/{name}.json", "{pack}:{name}")
        assert bool(text_evidence.why_paths_match_by_chance(by_path)) is is_chance
    for values, is_doubtful in ((PLAIN[:2], True), (PLAIN, False)):
        nested = overlap("next", values, ITEMS)
        nested.table.is_sure = False
        assert bool(text_evidence.why_table_is_doubtful(nested)) is is_doubtful


def test_several_tables():
    items, spells = overlap("what", NAMES, NAMES), overlap("what", ITEMS, ITEMS, name="spells")
    assert text_evidence.why_names_further_table(items.field, items.table, spells.table, set(ITEMS), missing=6)
    assert not text_evidence.why_names_further_table(items.field, items.table, spells.table, {"salt"}, missing=6)
    found = [items.as_reference(""), spells.as_reference("")]
    assert siblings.why_sibling_chooses(found, set(), whole=None)
    assert siblings.why_sibling_chooses(found[:1], {"Hello", "Bye"}, whole=None)
    assert not siblings.why_sibling_chooses(found[:1], {"Hello", "Bye"}, whole=found[0])


def test_evidence_for_numbers():
    assert number_evidence.why_is_named_after_table(overlap("itemId", [1, 2], range(9)))
    assert not number_evidence.why_is_named_after_table(overlap("maxItems", [1, 2], range(9)))
    assert number_evidence.why_ids_are_sparse(overlap("lootId", [4001, 7305], [4001, 7305, 9120]))
    assert not number_evidence.why_ids_are_sparse(overlap("lootId", [1, 2], range(9)))
    assert number_evidence.why_spans_table(overlap("id", range(1, 99, 3), range(100)))
    assert not number_evidence.why_spans_table(overlap("id", range(1, 99, 3), range(900)))
    parent = overlap("parentId", [1, 2], range(9))
    assert not number_evidence.why_names_a_relative(parent)
    parent.table.records = [parent.field.place.owner]
    assert number_evidence.why_names_a_relative(parent)
    target = overlap("TargetId", [1, 2], range(9))
    target.table.records = [overlap("Kind", [2, 2, 2], ()).field.place.owner]
    assert number_evidence.why_sibling_is_tables_tag(target, "TargetKind", 2)
    assert not number_evidence.why_sibling_is_tables_tag(target, "Kind", 2)


def test_assets():
    bare = assets.Root("art", ".png")
    assert assets.why_names_files("icon", bare, found=9, total=10) and not assets.why_names_files("icon", bare, 5, 10)
    assert not assets.why_names_files("drop", bare, 10, 10) and assets.why_names_files(
        "drop", bare._replace(suffix=""), 1, 1
    )


# What does not resolve


def strays(*names, ids=NAMES, uses=1, found_beside=20):
    some = [unresolved.Stray(name, uses, None, found_beside) for name in names]
    return some[0], unresolved.Strays(ids, set(ids), some, Vocabulary([*ids, *names]))


def test_slips():
    assert unresolved.why_is_near_miss(*strays("iron_aex"))
    assert not unresolved.why_is_near_miss(*strays("iron_aex", uses=5))
    assert not unresolved.why_is_near_miss(*strays("Iron_axe"))
    assert not unresolved.why_is_near_miss(*strays("drill_3", ids=["drill_2"]))
    assert not unresolved.why_is_near_miss(*strays("big_cat", ids=["big_rat", "cat_food"]))
    assert not unresolved.why_is_near_miss(*strays("rainy", ids=["rain"], found_beside=3))
    assert unresolved.why_is_lone_exception(*strays("grass", found_beside=900))
    assert not unresolved.why_is_lone_exception(*strays("ANY", found_beside=900))
    assert not unresolved.why_is_lone_exception(*strays("grass"))
    here, elsewhere = unresolved.Repeat("a", is_in_one_place=True), unresolved.Repeat("a", is_in_one_place=False)
    assert unresolved.why_repeats_are_slips([here], is_surely_an_id=True)
    assert not unresolved.why_repeats_are_slips([elsewhere], True) and not unresolved.why_repeats_are_slips(
        [here], False
    )


def test_what_is_allowed_in_bulk():
    _, table = strays("base:a", "ours:x", "ours:y", "ours:z", ids=["ours:a"])
    assert unresolved.why_namespace_is_external("base", table) and not unresolved.why_namespace_is_external(
        "ours", table
    )
    assert unresolved.why_case_is_ignored(strays("IRON_AXE", "Bone_Axe")[1])
    assert not unresolved.why_case_is_ignored(strays("IRON_AXE")[1])


def test_what_an_update_takes_for_a_slip():
    known = ["price", "hp", "minLevel", "slot1"]
    whole = [dict.fromkeys(known)]
    assert all(near_misses.why_key_is_near_miss(key, known, whole) for key in ("prise", "ph", "min_level"))
    assert not any(near_misses.why_key_is_near_miss(key, known, whole) for key in ("mp", "maxLevel", "slot2", "weight"))
    assert near_misses.why_key_is_near_miss("slot2", known, [{"price": 1}])
    assert near_misses.why_value_is_near_miss("fier", ["fire"]) and near_misses.why_value_is_near_miss("2", [2])
    assert not near_misses.why_value_is_near_miss("tier3", ["tier2"])
