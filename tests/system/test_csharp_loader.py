"""What a generated loader makes of tables, references and data that does not fit."""

import json
import math
import random

from compilers import GENERATE, debians_newtonsoft, printed_by, round_trips, values_of
from helpers import fields, id_of, record, ref, rows, write, write_game

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}


def test_tables_over_globs_keys_and_integers(gamedata, report, newtonsoft):
    number = {"type": "integer", "x-id": "levels"}
    level = record(number=number, boss=ref("monsters"), next={"type": "integer", "x-ref": "levels", "x-ref-none": [0]})
    monster = {"title": "Monster"} | record(id=id_of("monsters"), loot={"x-ref": ["gems", "tags"]})
    write_game(
        {
            "monsters/**/*.json": monster,
            "monsters/[!a-y]?.json": {},
            "monsters/index.json": record(tags={"type": "array", "items": id_of("tags")}),
            "levels.json": {"type": "array", "items": level},
            "gems.json": {"type": "object", "propertyNames": {"x-id": "gems"}, "additionalProperties": INTEGER},
        },
        'wire-tables = ["monsters", "levels", "gems"]',
    )
    files = {
        "monsters/b.json": {"id": "\uff21", "loot": 7},
        "monsters/a/deep/z.json": {"id": "\U0001f600", "loot": "shiny"},
        "monsters/.hidden.json": "not JSON",
        "monsters/b.json.meta": "not JSON",
        "monsters/index.json": {"tags": ["shiny"]},
        "levels.json": [{"number": n, "boss": "\uff21", "next": next} for n, next in ((9, 10), (10, 0), (0, 9))],
        "gems.json": {"7": 70, "ruby": 5},
    }
    write("data", files)
    assert gamedata(*GENERATE).code == 0
    statements = """
        Say(string.Join(",", data.MonstersFiles.Keys), data.MonstersIndex.Tags[0], data.DataHash);
        Say(data.Monsters.WireIndexOf("\\uff21"),
            data.Monsters.Entries[1].Loot.Entry, data.Monsters.First().Loot.Entry);
        Say(string.Join(",", data.Levels.Ids), string.Join(",", data.Levels.WireIds),
            data.Levels.AtWireIndex(1).Number);
        Say(data.Levels[9].Next.Entry.Number, data.Levels[10].Next.HasEntry, data.Levels[0].Boss.Entry.Loot.Id);
        Say(data.Gems["ruby"], data.Gems.ContainsId("Ruby"), data.Tags.TryGet("shiny", out var tag), tag);
        Fails(() => data.Levels[10].Next.Entry);
        Say(Data.Load(texts.ToDictionary(file => file.Key.Replace('/', '\\\\'), file => file.Value)).DataHash);
    """
    data_hash = report().json["dataHash"]
    assert printed_by(statements, newtonsoft) == [
        f"monsters/a/deep/z.json,monsters/b.json shiny {data_hash}",
        "1 70 shiny",
        "9,10,0 0,10,9 10",
        "10 False 7",
        "5 False True shiny",
        "DataException levels.json#/1/next: 0 means that there is no target",
        data_hash,
    ]


def test_a_manifest_picks_the_files_and_each_has_its_own_local_table(gamedata, report, newtonsoft):
    talk = record(id=id_of("talks"), lines=rows("id", "text", id=id_of("lines"), text=TEXT, next=ref("lines")))
    settings = 'wire-tables = ["talks"]\nlocal-tables = ["lines"]\n[manifest]\nfile = "all.json"\nfiles = "/files"'
    write_game({"all.json": record(files={"type": "array", "items": TEXT}), "*.json": talk}, settings)
    talks = {
        f"{name}.json": {"id": name, "lines": [{"id": "hi", "text": "", "next": "bye"}, {"id": "bye", "text": name}]}
        for name in ("a", "b", "unlisted")
    }
    write("data", talks | {"all.json": {"files": ["b.json", "a.json"]}})
    assert gamedata(*GENERATE).code == 0
    statements = """
        Say(data.DataHash, string.Join(",", data.Talks.Select(talk => talk.Lines[0].Next.Entry.Text)));
        Say(data.Lines["b.json"]["bye"].Text, data.Talks["a"].Lines[1].Next);
        Fails(() => Data.Load(texts.Where(file => file.Key != "b.json")));
    """
    assert printed_by(statements, newtonsoft) == [
        f"{report().json['dataHash']} a,b",
        "b null",
        "DataException b.json: there is no file with this path in the data folder",
    ]


def test_a_sibling_chooses_the_table_and_no_id_is_ever_ambiguous(gamedata, newtonsoft):
    thing = fields(type=TEXT, id=TEXT, level={"type": ["integer", "null"]}) | {
        "required": ["id"],
        "if": {"required": ["type"], "properties": {"type": {"const": "item"}}},
        "then": {"properties": {"id": {"x-id": "items"}}},
        "else": {"properties": {"id": {"x-id": "spells"}, "uses": ref("items")}},
    }
    write_game({"things.json": {"type": "array", "items": thing}})
    items = [{"type": "item", "id": id} for id in ("ore", "twin", "twin")]
    spells = [{"id": "ore", "uses": "ore", "level": None}, {"type": "curse", "id": "hex", "uses": "twin", "level": 0}]
    write("data", {"things.json": [*items, *spells]})
    assert gamedata(*GENERATE).code == 0
    statements = """
        ItemThing ore = data.Spells["ore"].Uses.Entry;
        Say(ore == data.Items["ore"], string.Join(",", data.Things.Skip(2).Select(it => $"{it.HasLevel}:{it.Level}")));
        Fails(() => data.Items["twin"]);
        Fails(() => data.Spells["hex"].Uses.Entry);
    """
    clash = 'DataException things.json#/2/id: "twin" is already an id in `items`, at things.json#/1/id'
    assert printed_by(statements, newtonsoft) == ["True False:,True:,True:0", clash, clash]


SCHEMA = record(
    hp={"type": "integer", "minimum": 0, "maximum": 99},
    big=INTEGER,
    speed={"type": "number"},
    name=TEXT,
    mood={"enum": ["calm", "angry"]},
    pair={"type": "array", "prefixItems": [TEXT, INTEGER], "minItems": 2, "items": False},
    prices={"type": "object", "patternProperties": {"^[a-z]+$": INTEGER}, "additionalProperties": False},
    area={"oneOf": [record(kind={"const": "dot"}), record(kind={"const": "ring"}, radius=INTEGER)]},
    gift={"oneOf": [fields(gold=INTEGER) | {"required": ["gold"]}, fields(item=TEXT) | {"required": ["item"]}]},
    free={},
) | {"required": ["hp"]}
REFUSED = {
    "{}": "a.json: the key `hp` is missing",
    '{"HP": 1}': "a.json: the key `hp` is missing",
    '{"hp": 1, "Name": "x"}': "a.json#/Name: this key is not allowed here",
    '{"hp": 1, "<b>\\n/": 1}': "a.json#/\\u003cb>\\n~1: this key is not allowed here",
    '{"hp": 1, "hp": 2}': "a.json#/hp: this key is there twice",
    '{"hp": null}': "a.json#/hp: this must be an integer, but is null",
    '{"hp": "1"}': 'a.json#/hp: this must be an integer, but is "1"',
    '{"hp": true}': "a.json#/hp: this must be an integer, but is true",
    '{"hp": 1.5}': "a.json#/hp: this must be an integer, but is 1.5",
    '{"hp": 2147483648}': "a.json#/hp: this must be an integer that fits an int, but is 2147483648",
    '{"hp": 1, "speed": NaN}': "a.json#/speed: this is not a JSON value",
    '{"hp": 1, "speed": 1e999}': "a.json",
    '{"hp": 1, "name": null}': "a.json#/name: this must be text, but is null",
    '{"hp": 1, "name": 5}': "a.json#/name: this must be text, but is 5",
    '{"hp": 1, "mood": "Calm"}': 'a.json#/mood: "Calm" is not one of the values that are allowed here',
    '{"hp": 1, "mood": 0}': "a.json#/mood: this must be text, but is 0",
    '{"hp": 1, "pair": ["a"]}': "a.json#/pair: element 1 is missing",
    '{"hp": 1, "pair": ["a", 1, 2]}': "a.json#/pair/2: the list has too many elements",
    '{"hp": 1, "prices": {"Ore": 1}}': "a.json#/prices/Ore: this key is not allowed here",
    '{"hp": 1, "area": {}}': "a.json#/area: the key `kind` is missing",
    '{"hp": 1, "area": {"kind": "box"}}': 'a.json#/area/kind: "box" is not one of the values',
    '{"hp": 1, "area": {"kind": "ring"}}': "a.json#/area: the key `radius` is missing",
    '{"hp": 1, "area": {"kind": "dot", "radius": 1}}': "a.json#/area/radius: this key is not allowed here",
    '{"hp": 1, "gift": {"gold": 1, "item": ""}}': "a.json#/gift: this must have exactly one of the keys `gold`, `item`",
    '{"hp": 1, "free": [1,,2]}': "a.json#/free/1: this is not a JSON value",
    '{"hp": 1} {}': "a.json: ",
    '{"hp": 1, "free": [': "a.json: ",
    "": "a.json: the text ends too early",
    "[]": "a.json: this must be an object, but is a list",
    '{"hp": 1, "free": ' + "[" * 64 + "]" * 64 + "}": "a.json: The reader's MaxDepth of 64",
}
ACCEPTED = {
    '\ufeff/* a */ {"hp" /* b */ : 5e1, // c\n "pair": [/* d */ "a", 1,],} // e': {"hp": 50, "pair": ["a", 1]},
    **{
        json.dumps(value): value
        for value in [
            {"hp": 1, "name": "2024-01-02T03:04:05.000+01:00", "free": ["/Date(0)/", "2024-01-02T03:04:05Z"]},
            {"hp": 1, "big": -(2**63), "speed": -1234.5, "free": {"$type": "X", "$id": "1", "$ref": "1", "a": 2**80}},
            {"hp": 1, "big": 2**53 + 1, "free": None, "gift": {"item": "I", "note": {"a": 1, "A": 2}}},
            {"hp": 1, "free": json.loads("[" * 63 + "]" * 63)},
        ]
    },
}


def test_what_does_not_fit_is_refused_with_its_place(gamedata, newtonsoft):
    write_game({"a.json": SCHEMA}, "[json]\ncomments = true\ntrailing-commas = true")
    assert gamedata(*GENERATE).code == 0
    for library in (newtonsoft, debians_newtonsoft()):
        answers = round_trips(library, [("Game", {"a.json": text}) for text in REFUSED])
        errors = {text: answer.get("error", "") for text, answer in zip(REFUSED, answers, strict=True)}
        assert {text: error[: len(REFUSED[text])] for text, error in errors.items()} == REFUSED
    for text, is_valid in [*((text, False) for text in REFUSED), *((t, True) for t in ACCEPTED)]:
        write("data", {"a.json": text})
        assert gamedata("check").code == (0 if is_valid else 1), text
    answers = round_trips(newtonsoft, [("Game", {"a.json": text}) for text in ACCEPTED])
    expected = [values_of({"a.json": json.dumps(value)}) for value in ACCEPTED.values()]
    assert [answer["files"] for answer in answers] == expected


def test_an_integer_beyond_a_long_spoils_only_the_property_around_it(gamedata, newtonsoft):
    pair = {"type": "array", "prefixItems": [INTEGER, {"type": "number"}], "items": False}
    schema = fields(
        id={"type": "integer", "x-id": "mobs"},
        ally={"type": "integer", "x-ref": "mobs"},
        hp=INTEGER,
        seed=INTEGER,
        ids={"type": "array", "items": INTEGER},
        pair=pair,
        far=pair,
        either={"type": ["integer", "string"]},
    )
    write_game({"a.json": schema | {"additionalProperties": INTEGER}}, "[tables.mobs]\nopen = true")
    huge = 2**63
    fitting = {"id": 1, "hp": huge - 1, "far": [2, 1e30]}
    beyond = {"seed": huge, "ids": [1, huge], "ally": huge, "pair": [huge, 1], "either": huge, "z": huge}
    write("data", {"a.json": fitting | beyond})
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    reads = "".join(f"Fails(() => data.A.{name});" for name in ("Seed", "Ids", "Ally", "Pair", "Either", "OtherKeys"))
    problem = f"this must be an integer that fits a long, but is {huge}"
    assert printed_by(f'Say(data.A.Hp, data.Mobs[1].Far.Item1, data.A.ToJson()["seed"]); {reads}', newtonsoft) == [
        f"{huge - 1} 2 {huge}",
        *(f"DataException a.json#/{place}: {problem}" for place in ("seed", "ids/1", "ally", "pair/0", "either", "z")),
    ]


def test_an_integer_beyond_a_long_loads_as_an_id_among_ids_and_outside_any_class(gamedata, report, newtonsoft):
    number = {"type": "integer", "x-id": "mobs"}
    gems = {"type": "object", "propertyNames": {"x-id": "gems"}, "additionalProperties": INTEGER}
    schemas = {
        "mobs.json": {"type": "array", "items": record(id=number, ally={"type": "integer", "x-ref": "mobs"})},
        "shop.json": record(gems=gems, best=ref("gems"), name=TEXT),
        "seeds/*.json": {"type": "array", "items": INTEGER},
        "marks.json": {"type": "array", "items": number | {"x-id": "marks"}},
    }
    write_game(schemas, 'wire-tables = ["mobs", "gems", "marks"]')
    huge = 2**64
    files = {
        "mobs.json": [{"id": 1, "ally": 1}, {"id": huge, "ally": 1}],
        "shop.json": {"gems": {"ruby": 5, "opal": huge}, "best": "opal", "name": "Al"},
        "seeds/a.json": [1, huge],
        "marks.json": [huge, 7],
    }
    write("data", files)
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    places_by_read = {
        "Mobs.Entries[1].Id": "mobs.json#/1/id",
        "Mobs.Ids": "mobs.json#/1/id",
        "Mobs.WireIds": "mobs.json#/1/id",
        "Shop.Gems": "shop.json#/gems/opal",
        "Shop.Best.Entry": "shop.json#/gems/opal",
        'Gems["opal"]': "shop.json#/gems/opal",
        "Gems.Entries": "shop.json#/gems/opal",
        "SeedsFiles": "seeds/a.json#/1",
        "Marks.Entries": "marks.json#/0",
    }
    statements = """
        Say(data.DataHash, data.Mobs.Count, data.Mobs.Entries[1].Ally.Entry.Id, data.Mobs.ContainsId(0));
        Say(data.Gems["ruby"], data.Gems.Ids[1], data.Shop.Name, data.Marks[7], data.Marks.WireIndexOf(7));
    """
    problem = f"this must be an integer that fits a long, but is {huge}"
    assert printed_by(statements + "".join(f"Fails(() => data.{read});" for read in places_by_read), newtonsoft) == [
        f"{report().json['dataHash']} 2 1 False",
        "5 opal Al 7 1",
        *(f"DataException {place}: {problem}" for place in places_by_read.values()),
    ]


def test_an_id_that_is_written_with_an_exponent_has_the_digits_that_the_check_gives_it(gamedata, report, newtonsoft):
    write_game({"a.json": rows("id", id={"x-id": "mobs"}, ally={"x-ref": "mobs"})}, 'wire-tables = ["mobs"]')
    ids = [5e1, 1e19, -(2.0**63), 1e30, -1e30, 1.7976931348623157e308]
    write("data", {"a.json": [{"id": id, "ally": int(id)} for id in ids]})
    assert gamedata("check").code == gamedata(*GENERATE).code == 0
    statements = """
        Say(data.DataHash);
        foreach (var mob in data.A) Say(mob.Ally.Id, mob.Ally.Entry == mob);
    """
    assert printed_by(statements, newtonsoft) == [report().json["dataHash"], *(f"{int(id)} True" for id in ids)]


def test_doubles_lose_at_most_their_last_bit(gamedata, newtonsoft):
    """Mono's own double.Parse rounds up to one number in a thousand the wrong way."""
    write_game({"a.json": {"type": "array", "items": {"type": "number"}}})
    assert gamedata(*GENERATE).code == 0
    rng = random.Random(1)
    numbers = [rng.uniform(-1, 1) * 10 ** rng.randint(-20, 20) for _ in range(20_000)]
    [answer] = round_trips(newtonsoft, [("Game", {"a.json": json.dumps(numbers)})])
    pairs = zip(numbers, answer["files"]["a.json"].value, strict=True)
    errors = [abs(again - number) / math.ulp(number) for number, again in pairs if again != number]
    assert len(errors) <= len(numbers) / 1000 and max(errors, default=0) <= 1
