"""Decompresses every stream of a file. The `open` of bz2 and lzma stops without a word at a later one that is bad."""

import io
import sys
from collections.abc import Callable
from importlib import import_module
from typing import IO, Any

# The zstandard package takes a cut file for a whole one; the standard library's module and its backport do not.
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
MODULES = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD, ".zstd": _ZSTD}
MODULES |= {".tgz": "gzip", ".tbz": "bz2", ".tbz2": "bz2", ".txz": "lzma"}

_BLOCK = 1 << 16
_LONGEST_WINDOW_BITS = 31  # As `zstd --long=31` writes.


class DamageError(Exception):
    """The bytes are not what their wrapping says."""


def decompressed(packed: IO[bytes], suffix: str) -> io.RawIOBase:
    module = import_module(MODULES[suffix])
    if module.__name__ == "gzip":
        return module.open(packed)  # type: ignore[no-any-return]
    if module.__name__ == "bz2":
        return _Streams(packed, module.BZ2Decompressor, OSError)
    if module.__name__ == "lzma":
        return _Streams(packed, module.LZMADecompressor, module.LZMAError)
    options = {module.DecompressionParameter.window_log_max: _LONGEST_WINDOW_BITS}
    return _Streams(packed, lambda: module.ZstdDecompressor(options=options), module.ZstdError)


class _Streams(io.RawIOBase):
    def __init__(self, packed: IO[bytes], begin: Callable[[], Any], error: type[Exception]) -> None:
        self._packed, self._begin, self._error = packed, begin, error
        self._stream = begin()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unpacked = b""
        while not unpacked:
            data = b""
            if self._stream.eof:
                if not (data := self._after_padding(self._stream.unused_data)):
                    return 0
                self._stream = self._begin()
            elif self._stream.needs_input and not (data := self._packed.read(_BLOCK)):
                raise DamageError("it ends inside a stream")
            try:
                unpacked = self._stream.decompress(data, len(buffer))
            except self._error as error:
                raise DamageError(error) from error
        buffer[: len(unpacked)] = unpacked
        return len(unpacked)

    def _after_padding(self, data: bytes) -> bytes:
        while not (start := data.lstrip(b"\0")):
            if not (data := self._packed.read(_BLOCK)):
                break
        return start
