"""The limit on what an archive or an office file may expand to."""

import io
from typing import IO, Any

from substrindex.errors import InputError

MOST_TIMES, ALWAYS_ALLOWED = 100, 16 << 20
"""Text compresses to a third or so, and office files to a twentieth."""
MOST_HELD = 512 << 20
"""Bytes, of a file that must be in memory to be read."""


class Allowance:
    """What is left of the limit. A file inside an archive draws on the archive's allowance too."""

    def __init__(self, name: str, size: int, remedy: str, outer: "Allowance | None" = None) -> None:
        self._name, self._remedy, self._outer = name, remedy, outer
        self._left = max(MOST_TIMES * size, ALWAYS_ALLOWED)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise InputError(
                f"{self._name}: it expands past the limit of {MOST_TIMES} times its size, or {ALWAYS_ALLOWED >> 20} MB"
                f" if that is more; if you trust it, {self._remedy}"
            )
        if self._outer:
            self._outer.spend(size)


class Metered(io.RawIOBase):
    """A stream whose size nothing declares."""

    def __init__(self, stream: IO[bytes] | io.RawIOBase, allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer)) or b""
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)
