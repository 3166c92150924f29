import pytest
from helpers import contract_toml, record, write, write_game

DRAFT_4, DRAFT_7 = "http://json-schema.org/draft-04/schema#", "http://json-schema.org/draft-07/schema#"
IMPORTS = "from validator.rules import *\n"


def assert_refused(result, *words):
    assert (result.code, result.out) == (2, "")
    assert "Traceback" not in result.err and "fault in gamedata" not in result.err
    assert [word for word in words if word not in result.err] == []


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ("{", "line 1"),
        ([], "must be a JSON object"),
        ({"type": "strng"}, "#/type"),
        ({"pattern": "("}, "regex"),
        (record(a={"minimun": 1}), "did you mean `minimum`"),
        ({"min": 1}, "did you mean `minimum`"),
        ({"x-reff": "t"}, "did you mean `x-ref`"),
        ({"x-opne": True}, "did you mean `x-open`"),
        ({"xref": "t"}, "did you mean `x-ref`"),
        ({"format": "date-tiem"}, "date-time"),
        ({"$schema": DRAFT_4, "const": 1}, "draft 4 ignores `const`"),
        ({"$schema": DRAFT_7, "$ref": "#/definitions/a", "minimum": 1, "definitions": {"a": {}}}, "beside `$ref`"),
        ({"$schema": DRAFT_7, "prefixItems": [{}]}, "needs draft 2020-12"),
        ({"items": [{}]}, 'draft = "2019-09"'),
        ({"then": {"type": "string"}}, "without `if`"),
        ({"x-ref": "nothing"}, "no `x-id` defines"),
        ({"type": "array", "x-id": "t"}, "put it on `items`"),
        ({"x-ref-none": [0]}, "without `x-ref`"),
        ({"x-order": ["min", "max"]}, "must look like"),
        (record(min={}, max={}) | {"x-order": [["min", "mxa"]]}, "did you mean `max`"),
        ({"items": record(item={}), "x-unique": "itme"}, "did you mean `item`"),
        ({"not": {"x-id": "t"}}, "does nothing under"),
        ({"type": "array", "properties": {"a": {"x-id": "t"}}}, "`properties` does nothing on array"),
        ({"items": {"type": "string"}, "x-unique": "id"}, "use `uniqueItems`"),
        ({"anyOf": [{"x-ref": "t"}, {"x-ref": "u"}]}, "only the first"),
        (record(a={}) | {"drop": {"type": "string"}}, "move it into `properties`"),
        (record(a={}) | {"id": {"x-id": "t"}}, "move it into `properties`"),
        ({"type": ["string", "array"], "items": {"type": "string"}, "x-path": {"root": "."}}, "put it on `items` too"),
        ({"not": {"$ref": "#/$defs/a"}, "$defs": {"a": {"x-id": "t"}}}, "does nothing under"),
        ({"format": "int23"}, "did you mean `int32`"),
        ({"pattern": "\\Aa"}, "write `^`"),
        ({"$ref": "gone.json"}, "names no file"),
        ({"$schema": DRAFT_4, "$ref": 5}, "must be text"),
        ({"$ref": "http://[x"}, "not a valid address"),
        ({"$schema": DRAFT_7, "$ref": "#/$defs/a", "$defs": {"a": {"properties": 5}}}, "points at no schema"),
        ({"$ref": "#/$defs/gone"}, "points at no schema"),
        ({"$ref": "https://example.invalid/a.json"}, "nothing is fetched"),
        ({"$schema": "https://example.invalid/meta"}, "no known draft"),
        ({"$ref": "#/$defs/a", "$defs": {"a": {"allOf": [{"$ref": "#"}]}}}, "loop"),
    ],
)
def test_a_broken_schema(check_one, schema, words):
    assert_refused(check_one(schema, {}), "a.schema.json", words)


def test_other_tools_keywords_are_welcome(check_one):
    schema = {"markdownDescription": "", "x-editor": {}, "example": 1, "defaultSnippets": [], "format": "color"}
    assert check_one(schema | {"x-indexed": True, "x-indent": 2}, {}).code == 0


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("name = ", "not valid TOML"),
        ('wire-table = ["t"]', "did you mean `wire-tables`"),
        ('must-use = ["t"]', "no `x-id` defines"),
        ("[json]\ncomment = true", "did you mean `comments`"),
        ('[json]\ncomments = "yes"', "true or false"),
        ('[[stages]]\nname = "a"\nfiles."[z-a].json" = "a.schema.json"', "not a valid glob"),
        ('draft = "5"', "`draft` must be"),
        ('[facts]\nspeed = "float"', "must be number"),
        ('rules = "rules"', "no Python package"),
        ('[[stages]]\nname = "early"\nneeds = ["main"]', "not an earlier stage"),
        ('[[stages]]\nname = "main"', "two stages"),
    ],
)
def test_broken_settings(check_one, settings, words):
    assert_refused(check_one({}, {}, settings), words)


def test_a_reference_into_a_stage_that_is_not_needed(check_one):
    write("contract", {"ids.json": {"x-id": "t"}})
    assert_refused(
        check_one({"x-ref": "t"}, 1, '[[stages]]\nname = "ids"\nfiles."b.json" = "ids.json"'), "does not need"
    )


@pytest.mark.parametrize("settings", ["", 'manifest = { file = "a.json", files = "" }'])
def test_a_contract_that_matches_no_file(gamedata, settings):
    write(
        ".", {"c/contract.toml": contract_toml({"items/*.json": "s.json"}, settings), "c/s.json": {}, "data/a.json": []}
    )
    assert_refused(gamedata("check", "data", "--contract", "c"), "items/*.json")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("yield 1 / 0", "ZeroDivisionError: division by zero (rules.py, line 4)"),
        ("raise SystemExit(0)", "SystemExit"),
        ("return None", "TypeError"),
        ("yield 'text'", "must yield Problems"),
        ("yield Problem(game['a.json'].value, 'x')", "must yield Problems"),
        ("yield game['a.json']['n'] == 1", "compare `.value`"),
        ("yield game.fact('speed')", "declare it"),
        ("yield game['b.json']", "does not need"),
        ("yield from game.files('itmes/*.json')", "can have a file like itmes/*.json"),
        ("yield 'c.json' in game", "no stage can have a file c.json"),
    ],
)
def test_a_crashing_rule(check_one, body, words):
    write(
        ".", {"contract/rules.py": f"{IMPORTS}@rule(stage='main')\ndef my_rule(game):\n    {body}\n", "data/b.json": {}}
    )
    settings = 'rules = "rules"\n[[stages]]\nname = "other"\nfiles."b.json" = "a.schema.json"'
    assert_refused(check_one({}, {"n": 1}, settings), "`my-rule` crashed", words)


@pytest.mark.parametrize(
    ("source", "words"),
    [("def (", "SyntaxError"), ("", "no function"), ("@rule(stage='mian')\ndef a(game): yield", "did you mean `main`")],
)
def test_broken_rules(check_one, source, words):
    write("contract", {"rules/some.py": IMPORTS + source})
    assert_refused(check_one({}, {}, 'rules = "rules"'), words)


def test_what_a_rule_prints_does_not_spoil_the_report(check_one):
    write(
        "contract", {"rules.py": f"{IMPORTS}print('a')\n@rule(stage='main')\ndef a(game):\n    return print('b') or []"}
    )
    result = check_one({}, {}, 'rules = "rules"')
    assert (result.json["canBoot"], result.err) == (True, "a\nb\n")


@pytest.mark.parametrize(
    ("names", "words"), [(["a", "a"], "two rules are named `a`"), (["wrong_sum"], "gamedata's own")]
)
def test_a_rule_is_never_lost_to_another_of_its_name(check_one, names, words):
    write(
        "contract", {"rules.py": IMPORTS + "".join(f"@rule(stage='main')\ndef {name}(game): yield\n" for name in names)}
    )
    assert_refused(check_one({}, {}, 'rules = "rules"'), words)


def test_all_faults_come_in_one_run(gamedata):
    first = record(hp={"minimun": 1}, mp={"type": "strng"}, xp={"maximum": "9"}, name={"pattern": "("})
    write_game({"a.json": first, "b.json": {"$ref": "gone.json"}, "c.json": "{"}, "wire-table = []", rules="def (")
    result = gamedata("check")
    assert_refused(result, "8 faults", "minimun", "strng", "xp/maximum", "/name", "gone.json", "wire-table", "Syntax")
    assert len(result.err.splitlines()) == 9
