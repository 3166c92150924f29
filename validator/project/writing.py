"""Replaces a file so that a reader never sees a part of it."""

import contextlib
import os
import shutil
from pathlib import Path

from validator.model.errors import ToolError


def write_atomically(path: str, content: bytes, expected: bytes | None = None) -> bool:
    """A reader sees the old file or the new one, never a part. A link stays a link, and the file keeps its mode.

    False, with nothing written, if the file no longer holds what was `expected`.
    """
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".gamedata-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device, such as /dev/stdout
            with open(path, "wb") as stream:
                stream.write(content)
            return True
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            shutil.copymode(target, temporary)
        if expected is not None and not (os.path.isfile(target) and Path(target).read_bytes() == expected):
            return False
        os.replace(temporary, target)
        return True
    except OSError as error:
        raise ToolError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
