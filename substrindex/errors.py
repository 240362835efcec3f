"""The errors that substrindex raises on purpose. Each message is one line: the cause, then the remedy."""

import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Item = TypeVar("Item")


class SubstrindexError(Exception):
    """The base of every error below."""


class InputError(SubstrindexError):
    """A corpus, table or list cannot be read, or holds nothing to work on."""


class OptionError(SubstrindexError, ValueError):
    """An option or argument has a value that cannot be met."""


class StoreError(SubstrindexError):
    """A stored file is missing, foreign, damaged or newer, or cannot be written."""


class LimitError(SubstrindexError):
    """The work would pass a stated limit, or the machine's memory or disk."""


class SchedulerError(SubstrindexError):
    """A Dask scheduler or its workers cannot be reached, or cannot do the work."""


@contextmanager
def callers_code() -> Iterator[None]:
    """Marks the errors of a caller's own generator or callback, so that they are not taken for a fault of the file."""
    try:
        yield
    except Exception as error:
        vars(error)["_is_callers"] = True
        raise


def callers_items(items: Iterable[Item]) -> Iterator[Item]:
    with callers_code():
        yield from items


def is_callers(error: BaseException) -> bool:
    return "_is_callers" in vars(error)


def missing_extra(feature: str, extra: str) -> SubstrindexError:
    """The error to raise from the ImportError of an optional package.

    The command names this interpreter and the extra's own packages, so it needs no source folder or active environment.
    """
    from importlib.metadata import requires

    declared = (requirement.partition(";") for requirement in requires("substrindex") or ())
    packages = [package.strip() for package, _, condition in declared if f'extra == "{extra}"' in condition]
    # An editable install knows only the extras that its checkout had when it was installed.
    checkout = ["--editable", f"{Path(__file__).parent.parent}[{extra}]"]
    command = shlex.join([sys.executable, "-m", "pip", "install", *(packages or checkout)])
    return SubstrindexError(f"{feature} needs the {extra} extra; run: {command}")
