"""Digests of the files that an index was read from, by which `add` knows a file again."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

SHORT = 128
"""Two people can well write the same so many bytes or symbols, so they alone do not identify a file."""


def digests_of(files: Iterable[Path]) -> dict[Path, int]:
    """Of each file's bytes, and of a short one's place too. Pipes have none."""
    from xxhash import xxh3_64

    digests = {}
    for path in files:
        if path != Path("-") and path.is_file():
            with suppress(OSError), path.open("rb") as file:  # The reader of its format says what is wrong.
                digest = xxh3_64(file_digest(file, xxh3_64).digest())
                if file.tell() < SHORT:
                    digest.update(os.fsencode(path.resolve()))
                digests[path] = digest.intdigest()
    return digests
