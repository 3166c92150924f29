"""Writes a shape as a schema, laid out as a person would."""

from collections import Counter

from validator.infer.shapes import Shape
from validator.model.values import TYPE_NAMES, Json
from validator.model.wording import as_json, printable

_WIDTH = 110


def schema_of(shape: Shape) -> dict[str, Json]:
    types = [name for kind, name in TYPE_NAMES.items() if kind in shape.column.types]
    types = [name for name in types if name != "integer" or "number" not in types]
    schema: dict[str, Json] = {"type": types[0] if len(types) == 1 else types}
    if "x-ref" in shape.keywords and ({"string", "integer"} <= set(types) or ("array" in types and shape.elements)):
        schema |= {"if": {"type": "string" if "string" in types else "integer"}, "then": shape.keywords}
    else:
        schema |= shape.keywords or _enum(shape)
    if shape.variants:
        schema["oneOf"] = [{"title": " or ".join(variant.tags[:3])} | schema_of(variant) for variant in shape.variants]
    if shape.fields:
        schema["additionalProperties"] = False
        schema |= {"required": shape.required} if shape.required else {}
        schema["properties"] = {key: schema_of(field) for key, field in shape.fields.items()}
    if shape.keys and shape.members:
        is_numbered = all(key.removeprefix("-").isdecimal() and key.isascii() for key in shape.keys.column.values)
        names = shape.keys.keywords | ({"pattern": "^-?[0-9]+$"} if is_numbered else {})
        schema |= {"propertyNames": names} if names else {}
        schema["additionalProperties"] = schema_of(shape.members)
    if shape.positions:
        schema |= {"prefixItems": list(map(schema_of, shape.positions)), "items": False}
    if shape.elements:
        schema["items"] = schema_of(shape.elements)
    elif "x-ref" in schema and "array" in types and not shape.positions:  # one id or a list, and every list is empty
        schema["items"] = shape.keywords
    return schema


def _enum(shape: Shape) -> dict[str, Json]:
    """Only a few short words, each seen again and again. A value seen once means that more may come."""
    if shape.column.types != {str} or len(shape.column.values) < 30:
        return {}
    uses = Counter(shape.column.values)
    is_closed = 2 <= len(uses) <= min(16, len(shape.column.values) // 10) and min(uses.values()) >= 3
    return {"enum": sorted(uses)} if is_closed and all(len(text) <= 30 and " " not in text for text in uses) else {}


def as_text(value: Json, indent: str = "", used: int = 0) -> str:
    """Whatever fits on a line stays on one."""
    flat = printable(as_json(value))
    if not isinstance(value, dict | list) or used + len(flat) <= _WIDTH:
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + as_text(element, inner, len(inner)) for element in value) + f"\n{indent}]"
    leads = {key: f"{inner}{as_text(key)}: " for key in value}
    return (
        "{\n"
        + ",\n".join(lead + as_text(value[key], inner, len(lead)) for key, lead in leads.items())
        + f"\n{indent}}}"
    )
