"""An opened file, on which the calls of every job stand."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from substrindex.errors import OptionError, StoreError, SubstrindexError
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.store import Store

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Opened = TypeVar("Opened", bound="Handle")


class Handle:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        store = Store(path, "index")
        self.path = Path(path).absolute()
        self.build_id = store.build_id
        text = StoredText(store)
        views: dict[str | None, StoredView] = {name: StoredView(text, name) for name in text.settings.views}
        self.views: tuple[str, ...] = tuple(text.settings.views)
        self._open: dict[str | None, StoredView] | None = views | {None: views[self.views[0]]}

    def close(self) -> None:
        """Let go of the file. Calls that are under way in other threads finish first."""
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __deepcopy__(self, _: object) -> Self:
        twin = object.__new__(type(self))  # Nothing in an index changes, so a copy shares its pages.
        vars(twin).update(vars(self))
        return twin

    def __repr__(self) -> str:
        return f"substrindex.open({str(self.path)!r})"

    def stored_view(self, view: str | None = None) -> StoredView:
        """The arrays behind a view, for the package's own modules."""
        if self._open is None:
            raise StoreError(f"{self.path}: the index is closed; open it again")
        if view not in self._open:
            raise OptionError(
                f"{self.path.name} has no view {view!r}; choose from {', '.join(self.views)}, or build it with --view"
            )
        return self._open[view]

    def verify(self) -> None:
        """Read the whole file, and raise StoreError if any byte has changed since it was written."""
        self.stored_view().text.store.verify()


def guarded(
    method: Callable[Concatenate[Opened, Parameters], Result],
) -> Callable[Concatenate[Opened, Parameters], Result]:
    """When a stored number makes no sense, say that the file is damaged. A whole file lets the error through."""
    quiet = np.errstate(all="ignore")(method)  # Results are checked instead: some BLAS builds warn of nothing.

    @wraps(method)
    def checked(index: Opened, /, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return quiet(index, *args, **kwargs)
        except SubstrindexError:
            raise
        except (LookupError, ValueError, ArithmeticError, MemoryError):
            index.verify()
            raise

    return checked
