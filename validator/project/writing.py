import contextlib
import os
import shutil

from validator.model.errors import ToolError


def write_atomically(path: str, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part. A link stays a link, and the file keeps its mode."""
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".gamedata-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device, such as /dev/stdout
            with open(path, "wb") as stream:
                stream.write(content)
            return
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            shutil.copymode(target, temporary)
        os.replace(temporary, target)
    except OSError as error:
        raise ToolError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
