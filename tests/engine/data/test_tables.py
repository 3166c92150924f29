import os
from pathlib import Path

import pytest
from helpers import commit, fields, git, id_of, record, ref, rows, spawn, write, write_game
from hypothesis import given
from hypothesis import strategies as st

from validator.engine.data.table_settings import PathTemplate
from validator.engine.keywords.acyclic import Edge, cycles_among

BIOMES = '[tables.biomes]\npath = "{pack}/biome/{**name}.json"\nid = "{pack}:{name}"\nnamespace = "core"\n'
EFFECTS = """[tables.effects]
known = ["none", 0]
known-from = [{ files = "../ids.txt" }, { files = "../src/**/*.cs", pattern = 'Add\\("(\\w+)"' }]
"""


def helps(result):
    return [finding["help"] for finding in result.json["findings"]]


@pytest.fixture
def biomes():
    write_game({"*/biome/**/*.json": fields(next={"items": ref("biomes")})}, BIOMES + 'external = ["other:*"]')
    write("data", {"core/biome/plains.json": {}, "mine/biome/cave/deep.json": {}})


@pytest.fixture
def effects():
    write_game({"a.json": {"items": {"x-ref": "effects"}}}, EFFECTS)
    write(".", {"ids.txt": "\ufeffburn\r\n\r\n  chill \r\n7\r\n", "src/fx/A.cs": b'// caf\xe9\nAdd("stun", 3);'})


def test_ids_from_paths_with_and_without_their_namespace(biomes, report):
    names = ["plains", "core:plains", "mine:cave/deep", "other:sea", "mine:deep", "plainz", "Plains"]
    write("data", {"core/biome/sea.json": {"next": names}})
    result = report()
    assert result.labels == [f"unknown-id core/biome/sea.json#/next/{at}" for at in (4, 5, 6)]
    assert helps(result) == ["did you mean `mine:cave/deep`?", "did you mean `plains`?", "did you mean `plains`?"]
    assert [gap["reason"] for gap in result.json["notChecked"]] == ["1 reference to `biomes` is `external`"]


def test_a_file_that_cannot_be_read_keeps_its_id_and_hides_no_other(biomes, report):
    write("data", {"core/biome/sea.json": {"next": ["plains", "nowhere"]}, "core/biome/plains.json": "{"})
    assert report().rules == ["invalid-json", "unknown-id"]


def test_a_removed_file_is_a_removed_id(report):
    write_game({"*/biome/**/*.json": {}}, 'saved-tables = ["biomes"]\n' + BIOMES)
    write(".", {"old/core/biome/a.json": {}, "old/core/biome/b.json": {}, "data/core/biome/a.json": {}})
    result = report("diff old")
    assert result.rules == ["removed-id"] and result.json["changes"][0]["subject"] == "biomes[core:b]"


def test_two_paths_with_one_id(report):
    write_game({"**/*.json": {}}, '[tables.t]\npath = "*/{name}.json"\nignore-case = true')
    write("data", {"a/Rat.json": {}, "b/rat.json": {}})
    assert report().labels == ["duplicate-id b/rat.json#"]


@given(st.lists(st.text("ab_.", min_size=1, max_size=3), min_size=2, max_size=4))
def test_a_new_id_gives_the_new_path(parts):
    template, id = PathTemplate("x/{pack}/*/{**name}.json", "{pack}:{name}"), f"{parts[0]}:{'/'.join(parts[1:])}"
    assert template.renamed("x/old/kept/old.json", id) == f"x/{parts[0]}/kept/{'/'.join(parts[1:])}.json"


def test_ids_from_outside_the_data(effects, report):
    write("data", {"a.json": ["none", 0, "burn", "chill", "stun", 7, "7", "Chill", "stunn"]})
    assert helps(report()) == ["did you mean `chill`?", "did you mean `stun`?"]


@pytest.mark.parametrize(("file", "text"), [("src/fx/A.cs", "// moved"), ("ids.txt", "\n"), ("ids.txt", None)])
def test_a_source_that_gives_no_id_stops_a_check_but_not_a_shipped_game(effects, gamedata, file, text):
    write("data", {"a.json": ["stun"]})
    if text is None:
        os.remove(file)
    else:
        write(".", {file: text})
    result = gamedata("check")
    assert result.code == 2 and "`known-from` of `effects`" in result.err
    booted = spawn("gamedata-boot", "data", "--contract", "schemas").json
    assert booted["canBoot"] and [gap["rule"] for gap in booted["notChecked"]] == ["unknown-id"]


def test_a_source_is_an_input_and_is_read_from_the_old_revision_too(effects, gamedata):
    write("data", {"a.json": ["burn"]})
    assert gamedata("check", "--output", "ids.txt").code == 2
    git("init", "--quiet")
    commit()
    write(".", {"ids.txt": "scorch", "data/a.json": ["scorch"]})
    assert gamedata("diff", "HEAD", "--format", "json").json["notCompared"] == []


def test_letter_case(report):
    write_game({"a.json": rows(id=id_of("t"), to=ref("t"))}, "[tables.t]\nignore-case = true")
    write("data", {"a.json": [{"id": "Rat", "to": "RAT"}, {"id": "rat"}]})
    assert report().labels == ["duplicate-id a.json#/1/id"]


@pytest.fixture
def aliased():
    write_game({"a.json": rows(id=id_of("t"), was={"items": {"x-alias": "t"}}, to=ref("t"))}, 'saved-tables = ["t"]')


def test_an_alias_is_a_name_for_references_and_for_saves(aliased, report):
    write(".", {"old/a.json": [{"id": "inp"}], "data/a.json": [{"id": "imp", "was": ["inp"], "to": "inp"}]})
    assert report().rules == report("diff old").rules == []
    write(".", {"old/a.json": Path("data/a.json").read_bytes(), "data/a.json": [{"id": "imp"}]})
    assert report("diff old").rules == ["removed-id"]


def test_an_alias_may_be_no_other_entry_s_name(aliased, report):
    write("data", {"a.json": [{"id": "a", "was": ["a", "x"]}, {"id": "b", "was": ["a", "x", "y"]}]})
    assert report().labels == ["duplicate-id a.json#/1/was/0", "duplicate-id a.json#/1/was/1"]


def test_a_default_id(report):
    write_game({"a.json": rows(id={"type": "integer", "x-id": "t", "default": 0}, to={"x-ref": "t"})})
    write("data", {"a.json": [{"name": "first"}, {"id": 1, "to": 0}]})
    assert report().rules == []
    write("data", {"a.json": [{"id": 0}, {}]})
    [finding] = report().json["findings"]
    assert (finding["rule"], finding["pointer"], finding["subject"]) == ("duplicate-id", "/1", "[0]")


def test_each_reference_inside_a_text_is_marked_and_fixed_by_itself(gamedata, report):
    write_game({"a.json": rows(id=id_of("t"), text=ref("t", ref_pattern=r"\[(.+?)\]", ref_none=["all"]))})
    text = '[{"id": "Scout", "text": "\\"[Scout]\\", [all], [scout], [Sc] and [SCOUT]"}]'
    write("data", {"a.json": text})
    marked = [text[found["column"] - 1 : found["endColumn"] - 1] for found in report().json["findings"]]
    assert marked == ["scout", "Sc", "SCOUT"]
    gamedata("check", "--fix")
    assert Path("data/a.json").read_text() == text.replace("scout", "Scout").replace("SCOUT", "Scout")


def techs(needs):
    write_game({"a.json": rows(id=id_of("techs"), needs={"items": ref("techs", acyclic=True)})})
    write("data", {"a.json": [{"id": name, "needs": others} for name, others in needs.items()]})


def test_a_cycle_is_told_with_its_chain(report):
    techs({"fire": [], "tin": ["fire", "ore"], "ore": ["pick"], "pick": ["tin"], "bell": ["tin"], "echo": ["echo"]})
    assert [finding["message"] for finding in report().json["findings"]] == [
        "`pick` leads back to itself: `pick` -> `tin` -> `ore` -> `pick`",
        "`echo` leads back to itself: `echo` -> `echo`",
    ]


def test_one_wrong_reference_in_a_dense_tree_is_one_finding(report):
    techs({f"t{n}": [f"t{m}" for m in range(n)] or ["t9"] for n in range(10)})
    assert report().rules == ["reference-cycle"]


def test_a_cycle_of_thousands_through_two_tables(report):
    def table(own, other):
        return rows(id=id_of(own), to=ref(other, acyclic=True))

    write_game({"a.json": table("a", "b"), "b.json": table("b", "a")})
    write("data", {"a.json": [{"id": f"a{n}", "to": f"b{n}"} for n in range(3000)]})
    write("data", {"b.json": [{"id": f"b{n}", "to": f"a{(n + 1) % 3000}"} for n in range(3000)]})
    [finding] = report().json["findings"]
    assert "5,993 more" in finding["message"]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=14))
def test_the_cycles_are_real_and_leave_none_behind(pairs):
    edges = [Edge(start, end, number) for number, (start, end) in enumerate(pairs)]
    rest = set(edges)
    for cycle in cycles_among(edges):
        assert [edge.end for edge in cycle] == [edge.start for edge in (*cycle[1:], cycle[0])]
        assert rest >= set(cycle)
        rest -= set(cycle)
    for _ in edges:  # what has no way on can be in no cycle
        rest = {edge for edge in rest if edge.end in {other.start for other in rest}}
    assert not rest


def test_reachability_starts_from_the_starts_and_from_outside_the_table(report):
    topics = rows(id=id_of("topics"), next={"items": ref("topics")})
    write_game({"a.json": topics, "b.json": {"items": ref("topics")}}, '[tables.topics]\nstarts = ["hello"]')
    leads = {"hello": ["bye"], "bye": [], "ping": ["pong"], "pong": ["ping"], "shop": ["buy"], "buy": []}
    write("data", {"a.json": [{"id": name, "next": others} for name, others in leads.items()], "b.json": ["shop"]})
    assert report().labels == ["unreachable-id a.json#/2/id", "unreachable-id a.json#/3/id"]
    write("data", {"a.json": [{"id": "hi"}, {"id": "shop"}]})
    assert report().labels == ["unknown-id contract.toml#"]


@pytest.mark.parametrize(
    ("setting", "good", "bad"),
    [
        ({"root": ["../art", "../more"], "suffix": ".png"}, ["axe", "bow"], "Axe"),
        ({"root": "../art", "ignore-case": True}, ["AXE.png"], "bow.png"),
        ({"root": ".", "relative-to": "file"}, ["rat.png", "../top.png"], "top.png"),
        ({"root": "../../art", "relative-to": "file"}, ["axe.png"], "rat.png"),
    ],
)
def test_where_an_asset_may_be(report, setting, good, bad):
    write_game({"*/a.json": {"items": {"x-path": setting}}})
    write(".", dict.fromkeys(["art/axe.png", "more/bow.png", "data/mobs/rat.png", "data/top.png"], ""))
    write("data", {"mobs/a.json": [bad, *good]})
    assert report().labels == ["missing-asset mobs/a.json#/0"]


def test_ignored_files_are_not_data(report):
    write_game({"**/*.json": record(id={})}, 'ignore = ["schemas/**", "**/index.json"]')
    write("data", {"a.json": {"id": 1}, "schemas/a.json": "{", "b/index.json": []})
    assert [file["name"] for file in report().json["files"]] == ["a.json"] and report().rules == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('[tables.t]\npath = "{name.json"', "may hold only"),
        ('[tables.t]\npath = "{a}/{b}.json"', "`id` must be made of"),
        ('[tables.t]\npath = "{a}.json"\nid = "{b}"', "`id` must be made of"),
        ('[tables.t]\npath = "{a}/{a}.json"', "only once"),
        ('[tables.t]\npath = "../{a}.json"', "inside the data folder"),
        ('[tables.t]\npath = "art/{a}.png"', "no stage can have"),
        ('[tables.t]\nid = "{a}"', "without `path`"),
        ('[tables.t]\nknown-from = [{ files = "a.txt", pattern = "(" }]', "not a valid regular expression"),
        ('[tables.t]\nknown-from = [{ files = "a.txt", pattern = "x" }]', "needs a group"),
        ('[tables.t]\nknown-from = [{ files = "/etc/a" }]', "path from the data folder"),
        ("[tables.t]\nknown = [true]", "list of ids"),
        ('[tables.tt]\ninherit = "like"', "did you mean `t`"),
        ('[tables.t]\nsame-id = "mix"', '"replace", "merge" or "error"'),
        ("[tables.t]\nignorecase = true", "did you mean `ignore-case`"),
        ('ignore = ["*.json"]', "a stage requires `a.json`"),
    ],
)
def test_a_setting_that_cannot_work(gamedata, settings, cause):
    write_game({"a.json": rows(id=id_of("t"))}, settings)
    write("data", {"a.json": []})
    result = gamedata("check")
    assert result.code == 2 and cause in result.err


@pytest.mark.parametrize(
    "field", [ref("t", ref_pattern="["), ref("t", ref_pattern="x"), {"x-acyclic": True}, {"x-alias": "u"}]
)
def test_a_keyword_that_cannot_work(check_one, field):
    result = check_one(fields(id=id_of("t"), it=field), {})
    assert result.code == 2 and "a.schema.json" in result.err
