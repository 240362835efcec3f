"""Holds white space that must wait for what follows it. A small compressed file can have gigabytes of it."""

import zlib
from collections.abc import Iterator


class Blanks:
    def __init__(self) -> None:
        self._packed: list[bytes] = []

    def __len__(self) -> int:
        return len(self._packed)

    def hold(self, chunk: str) -> None:
        self._packed.append(zlib.compress(chunk.encode(), 4))

    def release(self) -> Iterator[str]:
        packed, self._packed = self._packed, []
        return (zlib.decompress(chunk).decode() for chunk in packed)
