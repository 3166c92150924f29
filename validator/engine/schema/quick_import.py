"""Imports jsonschema-rs in half the time. Only for a process that is all ours, since it changes `sys.modules`."""

import sys
from types import ModuleType


def import_jsonschema_rs() -> None:
    """It imports `email.utils` only to parse its own build date. Lending it a stand-in saves a tenth of a boot."""
    stand_in = ModuleType("email.utils")
    stand_in.parsedate_to_datetime = str  # type: ignore[attr-defined]
    sys.modules.setdefault("email.utils", stand_in)
    try:
        import jsonschema_rs  # noqa: F401, PLC0415
    finally:
        if sys.modules["email.utils"] is stand_in:
            del sys.modules["email.utils"]
