"""The JSON Schema drafts, and which keywords each one acts on."""

from validator.engine.model.values import Json

DEFAULT_DRAFT = "2020-12"
META_SCHEMAS = {
    "4": "http://json-schema.org/draft-04/schema#",
    "6": "http://json-schema.org/draft-06/schema#",
    "7": "http://json-schema.org/draft-07/schema#",
    "2019-09": "https://json-schema.org/draft/2019-09/schema",
    "2020-12": "https://json-schema.org/draft/2020-12/schema",
}
BEFORE_2019 = ("4", "6", "7")

_DRAFT_4 = {
    *("$ref", "type", "enum", "format", "allOf", "anyOf", "oneOf", "not"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern"),
    *("items", "additionalItems", "minItems", "maxItems", "uniqueItems"),
    *("properties", "patternProperties", "additionalProperties", "required"),
    *("minProperties", "maxProperties", "dependencies"),
}
_DRAFT_6 = _DRAFT_4 | {"const", "contains", "propertyNames"}
_DRAFT_7 = _DRAFT_6 | {"if", "then", "else"}
_SINCE_2019 = (_DRAFT_7 - {"dependencies"}) | {
    *("dependentRequired", "dependentSchemas", "minContains", "maxContains"),
    *("unevaluatedItems", "unevaluatedProperties"),
}
CONSTRAINTS = {
    "4": _DRAFT_4,
    "6": _DRAFT_6,
    "7": _DRAFT_7,
    "2019-09": _SINCE_2019 | {"$recursiveRef"},
    "2020-12": (_SINCE_2019 - {"additionalItems"}) | {"prefixItems", "$dynamicRef"},
}
ALL_CONSTRAINTS = frozenset().union(*CONSTRAINTS.values())
ANNOTATIONS = frozenset(
    (
        *("$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$comment"),
        *("$defs", "definitions", "title", "description", "default", "examples", "deprecated"),
        *("readOnly", "writeOnly", "contentEncoding", "contentMediaType", "contentSchema"),
    )
)


def ref_hides_siblings(schema: dict[str, Json], draft: str) -> bool:
    return "$ref" in schema and draft in BEFORE_2019


def effective_keywords(schema: dict[str, Json], draft: str) -> dict[str, Json]:
    """Leaves out the constraints that this draft ignores here."""
    if ref_hides_siblings(schema, draft):
        ignored = ALL_CONSTRAINTS.intersection(schema) - {"$ref"}
    else:
        # jsonschema-rs still acts on `dependencies` in the drafts that split it.
        ignored = ALL_CONSTRAINTS.intersection(schema) - CONSTRAINTS[draft] - {"dependencies"}
    return {keyword: value for keyword, value in schema.items() if keyword not in ignored} if ignored else schema


def draft_named_by(uri: Json) -> str | None:
    address = str(uri).partition("://")[2].rstrip("#")
    return next(
        (draft for draft, known in META_SCHEMAS.items() if known.partition("://")[2].rstrip("#") == address), None
    )


def draft_called(name: str) -> str | None:
    """Takes the usual spellings: `7`, `07`, `draft7`, `draft-07`."""
    short = name.lower().removeprefix("draft").lstrip("-0")
    return short if short in META_SCHEMAS else None
