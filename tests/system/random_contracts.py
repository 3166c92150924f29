"""Seeded schemas, each with values that are mostly valid for it."""

import copy
import re

from helpers import ROOT

RUNTIME = "".join(path.read_text() for path in sorted((ROOT / "validator/features/csharp/code/runtime").glob("*.cs")))
# Every name in the fixed C#, and those that generated code uses or that C# gives a meaning.
CODE_WORDS = sorted(
    {
        *re.findall(r"\b[A-Z]\w+", RUNTIME),
        *("System", "Newtonsoft", "Data", "List", "Load", "ToTexts", "ToText", "DataHash", "OtherKeys", "Game"),
        *("Finalize", "GetType", "MemberwiseClone", "AsText", "AsList", "AsObject", "HasValue", "Item1", "Con", "Var"),
    }
)
AWKWARD = [
    *("", " ", "_", "-", "+", "<", "<=", "1", "-1"),
    *("1.5", "15", "2d", "2 d", "class", "int", "null", "this", "value__"),
    *("json", "item", "key", "loader", "file", "get_A", "a", "A"),
    *("a_", "_a", "has a", "a value", "read a", "A2", "a 2"),
    *("max_hp", "maxHp", "MaxHp", "MAX-HP", "$id", "$ref"),
    *("$type", "$values", "@x", "2024-01-02T03:04:05Z", "/Date(1)/"),
    *("é", "e\u0301", "\u0301", "ß", "ŉ", "ǆ", "İ", "ı", "石"),
    *("оружие", "ดาบ", "ა", "٣", "²", "Ⅳ", "😀", "𝐀", "\uffff"),
    *("*/", "/*", "//", "</summary>", "&amp;", "]]>", "<!--", "`", "`a` `", '"', "'", "\\", "\\u0041", "{0}", "#if x"),
    *("a\nb", "a\rb", "a\u2028b", "a\u2029b", "a\u0085b", "\0", "\x1b[2J", "\x7f", "\u202e", "a\u200db", "\ufeff"),
    *("~0/~1", "x" * 600, "石" * 300, "to string", "data", "system", "list", "type", "other"),
]
NUMBERS = [0, -0.0, 1, -7, 0.1, 1 / 3, -2.5e-7, 1e21, 1.7976931348623157e308, 5e-324, 0.30000000000000004, 2**53]
ANY_JSON = [None, True, 0, 2**70, 1.5, "2024-01-02T03:04:05Z", [], {}, {"$ref": "1", "a": [{"A": None, "a": 1}]}]
DEEPEST = 3


class RandomSchema:
    """Each method gives a schema and a function that makes a value for it."""

    def __init__(self, rng):
        self.rng = rng
        # Few words, so that they often clash.
        self.words = [*rng.sample(AWKWARD, 9), *rng.sample(CODE_WORDS, 4)]
        self.table = rng.choice([word for word in self.words if word.strip()])
        self.definitions = {}
        self._makers = []
        self._ids = 0

    def file(self):
        schema, make = self.record(0)
        entry, make_entry = self.record(1)
        entry["properties"]["the id"] = {"type": "string", "x-id": self.table}
        entry["required"].append("the id")
        schema["properties"]["entries"] = {"type": "array", "items": entry}
        schema["$defs"] = self.definitions
        return schema, lambda: make() | {"entries": [make_entry() | {"the id": id} for id in ("first", self.new_id())]}

    def new_id(self):
        self._ids += 1
        return f"{self.word()}{self._ids}"

    def word(self):
        return self.rng.choice(self.words)

    def some_words(self, least, most):
        return list(dict.fromkeys(self.word() for _ in range(self.rng.randint(least, most))))

    def any(self, depth):
        kinds = [self.scalar, self.scalar, self.enum, self.link, self.untyped, self.known]
        if depth < DEEPEST:
            kinds += [self.record, self.list, self.map, self.tuple, self.either, self.named]
            kinds += [self.tagged, self.conditional, self.untagged, self.tree, self.extended]
        schema, make = self.rng.choice(kinds)(depth + 1)
        for keyword in ("title", "description", "default"):
            if self.rng.random() < 0.3:
                schema = schema | {keyword: self.word()}
        if self.rng.random() < 0.15:
            return {"anyOf": [schema, {"type": "null"}]}, lambda: self.rng.choice([make(), None])
        return schema, make

    def scalar(self, _):
        schema, values = self.rng.choice(
            [
                ({"type": "string"}, AWKWARD),
                ({"type": "boolean"}, [True, False]),
                ({"type": "number", "x-unit": f"{self.word()}s"}, NUMBERS),
                ({"type": "integer"}, [0, 5.0, -(2**63), 2**63 - 1]),
                ({"type": "integer", "format": "int32"}, [-(2**31), 2**31 - 1]),
                ({"type": "integer", "format": "uint64"}, [0, 2**64 - 1]),
                ({"type": "integer", "format": "int128"}, [0, 2**100]),
                ({"type": ["integer", "null"], "minimum": 0, "maximum": 9}, [None, 3]),
                ({"enum": [1, "one", None, True]}, [1, "one", None, True]),
            ]
        )
        return schema, lambda: self.rng.choice(values)

    def enum(self, _):
        words = self.some_words(1, 6)
        described = {"oneOf": [{"const": word, "description": self.word()} for word in words]}
        return self.rng.choice([{"enum": words}, described]), lambda: self.rng.choice(words)

    def link(self, _):
        none = self.word()
        schema = {"x-ref": self.table, "x-ref-none": [none]} | self.rng.choice([{}, {"type": "string"}])
        return schema, lambda: self.rng.choice(["first", none])

    def untyped(self, _):
        return {}, lambda: copy.deepcopy(self.rng.choice(ANY_JSON))

    def record(self, depth, keys=None):
        members = {key: self.any(depth) for key in (self.some_words(0, 6) if keys is None else keys)}
        required = [key for key in members if self.rng.random() < 0.5]
        schema = {"type": "object", "required": [*required], "properties": {key: members[key][0] for key in members}}
        closing = self.rng.choice(["additionalProperties", "additionalProperties", "unevaluatedProperties", None])
        if closing:
            schema[closing] = False

        def make():
            value = {
                key: member() for key, (_, member) in members.items() if key in required or self.rng.random() < 0.6
            }
            return value if closing else value | {"one more": self.rng.choice(ANY_JSON)}

        return schema, make

    def list(self, depth):
        schema, make = self.any(depth)
        return {"type": "array", "items": schema}, lambda: [make() for _ in range(self.rng.randrange(3))]

    def map(self, depth):
        schema, make = self.any(depth)
        names, make_name = self.rng.choice([self.enum, self.link, lambda _: ({}, self.word)])(depth)
        whole = {"type": "object", "propertyNames": names, "additionalProperties": schema}
        return whole, lambda: {make_name(): make() for _ in range(self.rng.randrange(3))}

    def tuple(self, depth):
        *members, (rest, make_rest) = [self.any(depth) for _ in range(self.rng.randint(2, 4))]
        least = self.rng.randint(0, len(members))
        schema = {"type": "array", "prefixItems": [schema for schema, _ in members], "minItems": least, "items": rest}
        return schema, lambda: [*(make() for _, make in members), make_rest()][: self.rng.randint(least, 4)]

    def _union(self, branches, keyword="anyOf"):
        return {keyword: [schema for schema, _ in branches]}, lambda: self.rng.choice(branches)[1]()

    def either(self, depth):
        return self._union([self.any(depth), self.any(depth)])

    def untagged(self, depth):
        return self._union([self.record(depth), self.record(depth)])

    def tagged(self, depth):
        key, branches = self.word(), []
        for tag in self.rng.choice([self.some_words(2, 4), [True, False], [1, -1]]):
            schema, make = self.record(depth)
            schema["properties"][key] = {"const": tag}
            schema["required"] = list(dict.fromkeys([*schema["required"], key]))
            if self.rng.random() < 0.3:
                schema["title"] = self.word()
            branches.append((schema, lambda make=make, tag=tag: make() | {key: tag}))
        return self._union(branches, "oneOf")

    def conditional(self, depth):
        tags, (field, make) = self.some_words(2, 3), self.any(depth)
        schema = {
            "type": "object",
            "properties": {"kind": self.rng.choice([{"enum": tags}, {"type": "string"}]), "extra": field},
            "if": {"required": ["kind"], "properties": {"kind": {"const": tags[0]}}},
            "then": {"required": ["extra"]},
            "else": self.rng.choice([{}, {"not": {"required": ["extra"]}}, {"properties": {"extra": False}}]),
        }
        return schema, lambda: self.rng.choice([{"kind": tags[0], "extra": make()}, {}, {"kind": tags[-1]}])

    def extended(self, depth):
        (base, make_base), (more, make_more) = self.record(depth), self.record(depth, keys=["more", "yet more"])
        for schema in (base, more):
            schema.pop("additionalProperties", None)
            schema.pop("unevaluatedProperties", None)
        return {"allOf": [self._define(base), more]}, lambda: make_base() | make_more()

    def tree(self, depth):
        schema, make = self.record(depth)
        reference = self._define(schema)
        schema["properties"]["children"] = {"type": "array", "items": reference}
        return reference, lambda: make() | {"children": [make(), make() | {"children": []}]}

    def named(self, depth):
        schema, make = self.any(depth)
        self._makers.append((self._define(schema), make))
        return self._makers[-1]

    def known(self, depth):
        return self.rng.choice(self._makers) if self._makers else self.scalar(depth)

    def _define(self, schema):
        name = self.rng.choice(CODE_WORDS)
        name += "_" * sum(other.rstrip("_") == name for other in self.definitions)
        self.definitions[name] = schema
        return {"$ref": f"#/$defs/{name}"}
