"""Turns a lack of memory into a MemoryError. Inside a native library it would abort the process with a backtrace."""

import mmap
from itertools import count

_SAMPLE_STRIDE = 97
# Roughly what parsing takes, in bytes: for each of the file's own, for each list or object, and for each member.
_PER_BYTE, _PER_CONTAINER, _PER_MEMBER = 3, 130, 45
_HEADROOM = 32 * 2**20
_SMALL = 16 * 2**10
_SMALL_FILES_PER_TRY = 32  # at most 24 times their size is well within the headroom

_small_files = count(1)


def require_room_to_parse(raw: bytes) -> None:
    """Asks the system for the memory and gives it back untouched, which costs a few microseconds."""
    if len(raw) < _SMALL and next(_small_files) % _SMALL_FILES_PER_TRY:
        return
    sample = raw[::_SAMPLE_STRIDE]
    structure = (sample.count(b"{") + sample.count(b"[")) * _PER_CONTAINER + sample.count(b",") * _PER_MEMBER
    try:
        mmap.mmap(-1, _HEADROOM + len(raw) * _PER_BYTE + structure * _SAMPLE_STRIDE).close()
    except OSError:
        raise MemoryError from None
