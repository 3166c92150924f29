"""A generated loader has the ids that the validator has, however the contract spells them."""

import json

from agreement import assert_agreement
from compilers import GENERATE, build_with_roslyn, debians_newtonsoft, printed_by, round_trips, texts_in, values_of
from helpers import fields, id_of, record, ref, rows, write, write_game

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}


def list_of(schema):
    return {"type": "array", "items": schema}


def test_ids_from_paths_with_a_namespace(gamedata, newtonsoft, dotnet):
    biome = record(near=list_of(ref("biomes")), note=ref("biomes", ref_pattern=r"\[(.+?)\]"))
    settings = """
        wire-tables = ["biomes", "odd"]
        ignore = ["*/biome/drafts/**"]
        tables.odd = { path = "$1 (a)/{größe}-{b}.json", id = "$1{b}${größe}" }
        [tables.biomes]
        path = "{pack}/biome/{**name}.json"
        id = "{pack}:{name}"
        namespace = "core"
        external = ["other:*"]
        known = ["void"]
    """
    write_game({"*/biome/**/*.json": biome, "$1 (a)/*.json": INTEGER, "**/*.json": TEXT}, settings)
    files = {
        "core/biome/sea.json": {"near": ["mod:deep/cave", "void", "other:sky"], "note": "Not [sea]."},
        "mod/biome/deep/cave.json": {"near": ["sea", "core:sea"], "note": ""},
        "mod/biome/drafts/bog.json": "not JSON",
        "$1 (a)/x-y-7.json": "1",
        "$1 (a)/plain.json": "2",
    }
    write("data", files)
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    assert_agreement(newtonsoft, ["data"])
    build_with_roslyn(newtonsoft, dotnet)
    statements = """
        Biome sea = data.Biomes["sea"], cave = sea.Near[0].Entry;
        string note = sea.Note;
        Say(sea == data.Biomes["core:sea"], cave.Near[0] == cave.Near[1], cave.Near[0].Id, note, data.Odd.Ids[0]);
        Say(data.Biomes.WireIndexOf("sea"), data.Biomes.ContainsId("deep/cave"), data.Biomes.ContainsId("void"));
        Say(string.Join(",", sea.Near.Select(near => $"{near}={near.HasEntry}")));
    """
    assert printed_by(statements, newtonsoft) == [
        "True True core:sea Not [sea]. $17$x-y",
        "0 False False",
        "mod:deep/cave=True,core:void=False,other:sky=False",
    ]


def test_aliases_letter_case_and_default_ids(gamedata, newtonsoft):
    alias = {"type": "string", "x-alias": "items"}
    items = rows(id=id_of("items") | {"default": "Hand"}, was=list_of(alias), old=fields(name=alias))
    level = {"type": "integer", "x-id": "levels", "default": 1}
    levels = rows(number=level, was={"type": "integer", "x-alias": "levels"})
    prices = {"type": "object", "propertyNames": {"x-ref": "items"}, "additionalProperties": INTEGER}
    shop = record(sells=list_of(ref("items")), prices=prices, level={"type": "integer", "x-ref": "levels"})
    settings = 'wire-tables = ["items", "levels"]\ntables.items.ignore-case = true'
    write_game({"items.json": items, "levels.json": levels, "shop.json": shop}, settings)
    files = {
        "items.json": [{"id": "Stone", "was": ["rock"], "old": {"name": "pebble"}}, {}, {"id": "iron"}],
        "levels.json": [{"number": 20, "was": 2}, {"was": 3}],
        "shop.json": {"sells": ["ROCK", "pebble", "hand", "IRON"], "prices": {"Rock": 3}, "level": 3},
    }
    write("data", files)
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    [answer] = assert_agreement(newtonsoft, ["data"])
    assert answer["files"] == values_of({name: json.dumps(value) for name, value in files.items()})
    statements = """
        Say(string.Join(",", data.Shop.Sells), data.Shop.Prices["Stone"], data.Shop.Level.Id);
        Say(data.Items["PEBBLE"].Id, data.Items.WireIndexOf("rock"), data.Items["hand"].Id, data.Items["hand"].HasId);
        long first = data.Levels[1].Number;
        Say(first, data.Levels[2].Number);
        var twice = texts["shop.json"].Replace("\\"Rock\\"", "\\"stone\\": 1, \\"Rock\\"");
        Fails(() => Data.Load(texts.ToDictionary(one => one.Key, one => one.Key == "shop.json" ? twice : one.Value)));
    """
    assert printed_by(statements, newtonsoft) == [
        "Stone,Stone,hand,iron 3 1",
        "Stone 0 hand False",
        "1 20",
        "DataException shop.json#/prices/Rock: an earlier key names the same entry",
    ]


def test_letter_case_is_ignored_in_the_alphabets_of_europe(gamedata, newtonsoft):
    """Under a Turkish culture, as every round trip is."""
    write_game({"a.json": rows("id", id=id_of("words"), same=ref("words"))}, "tables.words.ignore-case = true")
    letters = "".join(map(chr, [*range(0x41, 0x5B), *range(0xC0, 0x149), *range(0x14A, 0x17F), *range(0x400, 0x460)]))
    words = [letters, "Straße", "GROẞ", "ΟΔΥΣΣΕΥΣ", "κόσμος", "İ", "i", "ı", "ĐƯỜNG"]
    write("data", {"a.json": [{"id": word, "same": word.casefold()} for word in words]})
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    [answer] = assert_agreement(newtonsoft, ["data"])
    assert [id for _, id in answer["references"]] == words


def test_an_id_from_outside_the_data_has_no_entry(gamedata, newtonsoft):
    settings = 'tables.sounds.known = ["bark"]\ntables.dogs.known-from = [{ files = "../dogs.txt" }]'
    dogs = rows("id", id=id_of("dogs"), sound=ref("sounds"), friend=ref("dogs"), likes=ref(["sounds", "dogs"]))
    write_game({"dogs.json": dogs}, settings)
    rex = {"id": "rex", "sound": "bark", "friend": "fido", "likes": "rex"}
    write(".", {"dogs.txt": "fido", "data/dogs.json": [rex, rex | {"id": "max", "likes": "bark"}]})
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    statements = """
        string sound = data.Dogs["rex"].Sound;
        Dog liked = data.Dogs["rex"].Likes.Entry;
        Say(sound, liked.Friend.Id, liked.Friend.HasEntry, data.Dogs["max"].Likes.HasEntry);
    """
    assert printed_by(statements, newtonsoft) == ["bark fido False False"]


DIALECT = {
    '{"a": "tab\there\r\nand\nthere \x01\x00", "b\t": 1}': {"a": "tab\there\r\nand\nthere \x01\x00", "b\t": 1},
    '{"a": 1\n"b": [1e+2\r\n-2\ntrue\r\t"x"\n[]\n{}\nnull]\n"c"\n:\n{}\n}': {
        "a": 1,
        "b": [100, -2, True, "x", [], {}, None],
        "c": {},
    },
    '["a\n" // "b\n/* c\n*/ "1\n2" /**/\n"\\"//", "/*\\\\"\n"*/",]//': ["a\n", "1\n2", '"//', "/*\\", "*/"],
    '{"a" /* the key */ : 1, "b": {"c": 1}, "a": 2, "b": {"d": [1]}, "a": 3}': {"a": 3, "b": {"d": [1]}},
}


def test_each_option_of_the_json_dialect(gamedata, newtonsoft):
    options = ("comments", "trailing-commas", "control-characters", "optional-commas", "duplicate-keys")
    write_game({"a.json": {}}, "".join(f"json.{option} = true\n" for option in options))
    for number, text in enumerate(DIALECT):
        write("data", {"a.json": text})
        assert gamedata("build", "--output", f"out{number}").code == 0, text
    assert gamedata(*GENERATE).code == 0
    built = [texts_in(f"out{number}") for number in range(len(DIALECT))]
    unbuilt = [{"a.json": text} for text in ("[1\n2]", '{"a": 1, "a": 2}', "{a: 1}", "['a']")]
    for library in (newtonsoft, debians_newtonsoft()):
        answers = round_trips(library, [("Game", texts) for texts in [*built, *unbuilt]])
        assert [answer["files"]["a.json"].value for answer in answers[: len(built)]] == list(DIALECT.values())
        assert all("`gamedata build`" in answer["error"] for answer in answers[len(built) :])
