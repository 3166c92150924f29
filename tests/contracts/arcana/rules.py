"""How Cataclysm builds an entry on its `copy-from`."""

from validator.rules import combine


def copy_from(earlier, later):
    own = dict(later.items())
    extend, delete = own.pop("extend", {}), own.pop("delete", {})
    relative, proportional = own.pop("relative", {}), own.pop("proportional", {})
    entry = dict(earlier.items()) | own
    # An explicit value wins, and then `proportional`. An amount with a unit, such as "722 g", is left as it was.
    for key, factor in proportional.items():
        if key not in own and is_number(entry.get(key)) and is_number(factor):
            entry[key] = entry[key].value * factor.value
    for key, more in relative.items():
        if key not in own and key not in proportional and is_number(entry.get(key)) and is_number(more):
            entry[key] = entry[key].value + more.value
    for key, more in extend.items():
        entry[key] = [*entry.get(key, ()), *more]
    for key, unwanted in delete.items():
        if isinstance(unwanted.value, list):
            entry[key] = [element for element in entry.get(key, ()) if element.value not in unwanted]
        else:
            entry.pop(key, None)
    return entry


def is_number(value):
    return value is not None and type(value.value) in (int, float)


for table in ("items", "monsters", "scenarios", "professions", "materials", "vehicle_parts"):
    combine(table=table)(copy_from)
