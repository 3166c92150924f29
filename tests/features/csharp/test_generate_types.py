"""Which C# types and names a schema gets."""

import re

import pytest
from helpers import fields, id_of, record, ref, rows, write, write_game

from validator.engine.contract.load import load_contract
from validator.features.csharp.code.files import generate_csharp
from validator.features.csharp.code.names import pascal_case
from validator.features.csharp.code.text import is_portable
from validator.features.csharp.game import game_of

TEXT, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}


def generated(schemas, settings=""):
    write_game(schemas, settings)
    files = generate_csharp(game_of(load_contract("schemas")), "Game").files
    return {name.removesuffix(".g.cs"): text for name, text in files.items()}


def outline(text):
    """Each class with its properties."""
    classes = re.findall(r"public (?:sealed|abstract) partial class ([^\n]+)(.*?)\n    }", text, re.S)
    return {name: re.findall(r"public (.+?) (?:\{ get; }|=> base|=> DataPart)", body) for name, body in classes}


@pytest.mark.parametrize(
    ("schema", "type"),
    [
        (NUMBER | {"format": "float"}, "double"),
        (INTEGER, "long"),
        (INTEGER | {"minimum": 0}, "long"),
        (INTEGER | {"maximum": 9}, "long"),
        (INTEGER | {"minimum": -(2**31), "exclusiveMaximum": 2**31}, "int"),
        (INTEGER | {"minimum": 0, "maximum": 2**31}, "long"),
        (INTEGER | {"format": "uint16"}, "int"),
        (INTEGER | {"format": "uint32"}, "long"),
        (INTEGER | {"format": "uint64"}, "ulong"),
        (INTEGER | {"format": "int128"}, "JToken"),
        (NUMBER | {"format": "int32"}, "int"),
        ({"enum": [1, 2, 4]}, "int"),
        ({"allOf": [INTEGER | {"minimum": 0}, {"maximum": 9}]}, "int"),
        ({"anyOf": [INTEGER | {"format": "int8"}, INTEGER | {"minimum": 200}]}, "long"),
        ({"type": ["integer", "number", "null"]}, "double?"),
        ({"const": "v1"}, "string"),
        ({"enum": ["a", "b", None]}, "HeroStat?"),
        ({"anyOf": [{"enum": ["a", "b"]}, TEXT]}, "string"),
        ({"type": "array", "items": {"type": ["boolean", "null"]}}, "IReadOnlyList<bool?>"),
        ({"type": "array", "items": {"$ref": "#/properties/stat"}}, "IReadOnlyList<IReadOnlyList<JToken>>"),
        ({"type": "object", "additionalProperties": NUMBER}, "IReadOnlyDictionary<string, double>"),
        ({"type": "object", "patternProperties": {".*": TEXT}}, "IReadOnlyDictionary<string, string>"),
        ({"propertyNames": {"enum": ["a"]}, "additionalProperties": TEXT}, "IReadOnlyDictionary<HeroStatKey, string>"),
        (ref("heroes"), "Ref<string, Hero>"),
        ({"x-ref": "heroes"}, "Ref<string, Hero>"),
        ({"anyOf": [{"const": "none"}, ref("heroes")]}, "Ref<string, Hero>"),
        ({"$ref": "#", "description": "Its rival."}, "Hero"),
    ],
)
def test_the_type_of_a_value(schema, type):
    files = generated({"a.json": record(id=id_of("heroes"), stat=schema)})
    assert outline(files["Hero"])["Hero"] == ["string Id", f"{type} Stat"]


def test_optional_is_nullable_and_null_is_told_from_absent():
    schema = record(a=INTEGER, b={"type": ["integer", "null"]}, c=INTEGER, d={"type": ["integer", "null"]})
    files = generated({"a.json": schema | {"required": ["a", "b"]}})
    assert outline(files["AFile"]) == {"AFile": ["long A", "long? B", "long? C", "long? D", "bool HasD"]}


def test_driftlands_has_subclasses_units_and_one_class_for_a_shared_schema(driftlands):
    files = generate_csharp(game_of(driftlands), "Game").files
    assert outline(files["Item.g.cs"]) == {
        "Item": ["string Id", "string DisplayName", "ItemCategory Category", "int MaxStack"],
        "MaterialItem : Item": [],
        "GearItem : Item": ["ItemGear Gear"],
    }
    assert outline(files["Structure.g.cs"])["StationStructure : Structure"] == ["int StationTier"]
    assert "Unit: HP. Null if it is absent." in " ".join(files["Enemy.g.cs"].replace("///", "").split())
    assert "Cell HomeSpawn" in files["HomeIslandFile.g.cs"] and "<Cell> CandidateCells" in files["Land.g.cs"]


def test_a_tagged_union_of_named_schemas_in_another_file():
    circle, box = record(kind={"const": "c"}, x=NUMBER, r=NUMBER), record(kind={"const": "b"}, x=NUMBER, w=NUMBER)
    area = {"oneOf": [{"$ref": "#/$defs/circle"}, {"$ref": "#/$defs/box"}], "$defs": {"circle": circle, "box": box}}
    write("schemas", {"area.schema.json": area})
    use = {"$ref": "area.schema.json"}
    files = generated({"a.json": record(hit=use), "b.json": record(near=use | {"properties": {"x": {"maximum": 1}}})})
    assert outline(files["Area"]) == {
        "Area": ["AreaKind Kind", "double X"],
        "Circle : Area": ["double R"],
        "Box : Area": ["double W"],
    }
    assert "public Area Hit" in files["AFile"] and "public Area Near" in files["BFile"]


def when(tag, then):
    return {"if": {"properties": {"kind": {"const": tag}}}, "then": then}


def test_a_key_that_one_variant_requires_is_on_the_base_too():
    schema = record(kind={"enum": ["bow", "axe"]}, range=NUMBER) | {"required": ["kind"], "title": "Arm"}
    assert outline(generated({"a.json": schema | when("bow", {"required": ["range"]})})["Arm"]) == {
        "Arm": ["ArmKind Kind", "double? Range"],
        "BowArm : Arm": ["new double Range"],
        "AxeArm : Arm": [],
    }


def test_a_condition_that_only_sets_limits_makes_no_subclass():
    schema = record(kind={"enum": ["bow", "axe"]}, hits=INTEGER, side={"enum": ["l", "r"]}) | {"title": "Arm"}
    limits = {"properties": {"hits": {"minimum": 1, "maximum": 2}, "side": {"const": "l"}}}
    files = generated({"a.json": schema | when("bow", limits)})
    assert outline(files["Arm"]) == {"Arm": ["ArmKind Kind", "long Hits", "ArmSide Side"]}


def test_an_id_that_each_branch_describes_in_its_own_words_still_makes_a_table():
    branches = [when(tag, {"properties": {"id": id_of("arms") | {"description": tag}}}) for tag in ("bow", "axe")]
    schema = fields(kind={"enum": ["bow", "axe"]}) | {"required": ["kind"], "allOf": branches, "title": "Arm"}
    assert outline(generated({"a.json": schema})["Data"])["Data"][0] == "Table<string, Arm> Arms"


def test_each_of_many_variants_has_only_its_own_keys():
    tags = [f"t{number}" for number in range(200)]
    branches = [when(tag, {"properties": {f"{tag} power": INTEGER}}) for tag in tags]
    schema = fields(kind={"enum": tags}) | {"required": ["kind"], "allOf": branches, "unevaluatedProperties": False}
    classes = outline(generated({"a.json": schema | {"title": "Arm"}})["Arm"])
    assert classes == {"Arm": ["ArmKind Kind"]} | {f"T{n}Arm : Arm": [f"long? T{n}Power"] for n in range(200)}


def test_a_long_chain_of_schemas():
    chain = {f"n{number}": record(next={"$ref": f"#/$defs/n{(number + 1) % 200}"}) for number in range(200)}
    assert outline(generated({"a.json": record(first={"$ref": "#/$defs/n0"}) | {"$defs": chain}})["N199"]) == {
        "N199": ["N0 Next"]
    }


def test_a_tuple_and_a_value_of_several_types():
    pair = {"type": "array", "prefixItems": [TEXT | {"title": "name"}, INTEGER], "minItems": 1, "items": False}
    files = generated({"shop.json": record(cost={"oneOf": [NUMBER, pair]})})
    assert outline(files["ShopCost"]) == {"ShopCost": ["double? AsNumber", "ShopCostArray AsList"]}
    assert outline(files["ShopCostArray"]) == {"ShopCostArray": ["string Name", "long? Item2"]}


def test_recursive_schemas_that_overlap_have_an_end():
    def branch(*targets):
        return fields(
            **{f"to{n}": {"anyOf": [{"$ref": f"#/$defs/{t}"} for t in some]} for n, some in enumerate(targets)}
        )

    definitions = {"a": branch("ab", "c"), "b": branch("c", "ac"), "c": branch("bc", "a")}
    schema = {"allOf": [{"$ref": "#/$defs/a"}, {"$ref": "#/$defs/b"}], "$defs": definitions}
    assert len(generated({"a.json": schema})) < 200


def test_names_that_clash():
    keys = dict.fromkeys(["max_hp", "maxHp", "toString", "hero", "class", "2d", ""], TEXT)
    files = generated(
        {"heroes.json": rows("id", id=id_of("heroes"), **keys), "b.json": record(a=TEXT) | {"title": "List"}}
    )
    names = ["Id", "MaxHp", "MaxHpValue", "ToStringValue", "HeroValue", "Class", "_2d", "Empty", "OtherKeys"]
    assert [line.split()[-1] for line in outline(files["Hero"])["Hero"]] == names
    assert outline(files["Data"])["Data"][:3] == [
        "Table<string, Hero> Heroes",
        "IReadOnlyList<Hero> HeroesFile",
        "ListData B",
    ]


def test_words_as_names():
    names = {"MAX_HP": "MaxHp", "slam-circle": "SlamCircle", "-1": "Minus1", "1.5": "_1_5", "+": "PlusSign", "石": "石"}
    assert {word: pascal_case(word) for word in names} == names


def test_only_patterns_that_dotnet_reads_alike_are_checked_by_the_loader():
    assert all(map(is_portable, ["^[0-9]+$", r"^[a-z;/_]+(?:\.\w{1,8})?$", "^(a|b)-.*$", "^[^_]+"]))
    assert not any(map(is_portable, [r"^\p{Letter}+$", r"\S", "^.$", "[[:alpha:]]", "(?i)a", "a{2}{3}", "[^a]", "é"]))
