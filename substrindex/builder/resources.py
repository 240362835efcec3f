"""What a build runs on: its threads, its share of memory, and its disk."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from substrindex.corpus.text import Text
from substrindex.errors import LimitError
from substrindex.options import LEAST_MEMORY, Options
from substrindex.runtime.limits import available_cores, total_memory
from substrindex.runtime.space import Space, readable_size
from substrindex.runtime.workers import Progress, Workers, start_workers

_PROGRAM_BYTES, _THREAD_BYTES = 320 << 20, 48 << 20
"""For Python with its libraries and the compiler, and for the blocks that one thread has under way."""
_RESIDENT_SHARE = 0.25
_FILE_SYMBOL_BYTES, _FILE_GROUP_BYTES = 8, 100
"""In the index, apart from the vectors. They err on the low side."""


@contextmanager
def start_build(options: Options, folder: Path, progress: Progress) -> Iterator[Workers]:
    """Workers that keep to the options' memory limit, with their scratch files in `folder`."""
    usable = int(options.memory or default_memory()) - _PROGRAM_BYTES
    threads = min(options.threads or available_cores(), usable // (4 * _THREAD_BYTES))
    usable -= threads * _THREAD_BYTES
    # Other machines see only what is in files.
    resident = 0 if options.scheduler else _RESIDENT_SHARE * usable
    space = Space(resident, (1 - _RESIDENT_SHARE) * usable, folder)
    with ExitStack() as stack:
        remote = None
        if options.scheduler:
            from substrindex.runtime.dask_cluster import connect

            remote = stack.enter_context(connect(options.scheduler, space, folder, progress))
        yield stack.enter_context(start_workers(threads, progress, space, remote))


def default_memory() -> int:
    """Half, which leaves the rest for the mapped files and for other programs. A small container gives more."""
    available = total_memory()
    return max(available // 2, min(available * 3 // 4, 2 << 30), LEAST_MEMORY)


def reserve_for_text(text: Text, space: Space) -> None:
    """For the small tables with a row for each document, distinct symbol, or few hundred symbols."""
    size = 40 * len(text.ids) + 200 * len(text.alphabet) + len(text.symbols) // 8
    space.reserve(size, f"{len(text.ids):,} documents of {text.characters:,} characters")


def check_room(symbols: int, groups: int, options: Options, folder: Path) -> None:
    """Refuse an index that cannot fit on its disk, before it has taken long. `groups` is 0 while it is not known."""
    vectors = groups * options.wanted_rank(groups) * len(options.views) // 3
    size = _FILE_SYMBOL_BYTES * symbols + _FILE_GROUP_BYTES * groups + vectors
    # What this build has written so far is no longer free, and will not be needed twice.
    free = shutil.disk_usage(folder).free + sum(path.stat().st_blocks * 512 for path in folder.glob("new"))
    if size > free:
        raise LimitError(
            f"{folder.parent.parent}: the index needs about {readable_size(size)}, and {readable_size(free)} is free;"
            f" make room, or build on another disk{', or with a higher --min-count' if groups else ''}"
        )
