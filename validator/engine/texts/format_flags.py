"""The syntaxes of an entry in a `.po`, which may have flags such as `c-format` and `no-python-format`."""

from functools import cache

from validator.engine.texts.settings import BRACE_SYNTAXES, PERCENT_SYNTAXES

_SYNTAXES = {"c-format": "printf", "python-format": "python", "python-brace-format": "python-brace"}
FORMAT_FLAGS = frozenset([*_SYNTAXES, *(f"no-{flag}" for flag in _SYNTAXES)])


@cache
def flagged_syntaxes(declared: tuple[str, ...], flags: frozenset[str]) -> tuple[str, ...]:
    """A formatter that has no flag of its own, such as Godot's, stays: tools give its texts the flags of another."""
    if "python" in declared:
        flags -= {"no-c-format"}  # that says nothing of Python's `%`
    for family, replaceable, own_flags in (
        (PERCENT_SYNTAXES, ("printf", "python"), ("c-format", "python-format")),
        (BRACE_SYNTAXES, ("{name}",), ("python-brace-format",)),
    ):
        chosen = [_SYNTAXES[flag] for flag in own_flags if flag in flags]
        is_denied = any(f"no-{flag}" in flags for flag in own_flags)
        stays = any(name in chosen or (name in family and name not in replaceable) for name in declared)
        if (chosen or is_denied) and not stays:
            declared = (*(name for name in declared if name not in replaceable), *chosen[:1])
    return declared
