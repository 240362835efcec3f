"""An opened file, on which the calls of every job stand."""

import os
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from substrindex.errors import OptionError, StoreError, SubstrindexError, is_callers
from substrindex.index.addition import load_builds
from substrindex.index.settings import is_model
from substrindex.query.model_text import ModelText
from substrindex.query.model_view import ModelView
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.store import Store
from substrindex.store.reader import checksum

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Opened = TypeVar("Opened", bound="Handle")

_CALLS_OF_A_MODEL = (
    *("segment", "segment_many", "annotate", "annotate_many", "class_features", "vectors", "cluster_ids", "origins"),
    *("neighbors", "expand", "clusters", "members", "cluster_paths", "cluster_map", "info", "attributes", "warm_up"),
)
"""Every other method of an index needs the text."""


class Handle:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        store = Store(path, "index")
        self.path = Path(path).absolute()
        self.build_id = store.build_id
        self.is_model = is_model(store)
        """Whether the file is an export `--to model`, which has no text."""
        text = ModelText(store) if self.is_model else StoredText(store)
        view_type = ModelView if self.is_model else StoredView
        views: dict[str | None, StoredView] = {name: view_type(text, name) for name in text.settings.views}
        self.views: tuple[str, ...] = tuple(text.settings.views)
        self._open: dict[str | None, StoredView] | None = views | {None: views[self.views[0]]}
        self._store: Store | None = store
        with store.steady():  # Every answer stands on all of these.
            store.check(*(array for view in views.values() for array in (view.centroids, view.splits)))

    @cached_property
    def classes_id(self) -> str:
        """The same for two indexes whose class numbers mean the same. `add` keeps it, and another fit changes it."""
        views = list(map(self.stored_view, self.views))
        parts = (view.text.store.checksum_of(array) for view in views for array in (view.centroids, view.splits))
        return checksum([" ".join([*self.views, *parts]).encode()])

    def descends_from(self, build_id: str) -> bool:
        """Whether this is the index with that `build_id`, or that index after additions."""
        return build_id in load_builds(self.store)

    @property
    def store(self) -> Store:
        """The file, for the package's own modules."""
        if self._store is None:
            raise self._closed()
        return self._store

    def _closed(self) -> StoreError:
        return StoreError(f"{self.path}: the index is closed; open it again")

    def close(self) -> None:
        """Let go of the file. Calls that are under way in other threads finish first."""
        self._open = self._store = None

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
            raise self._closed()
        if view not in self._open:
            raise OptionError(
                f"{self.path.name} has no view {view!r}; choose from {', '.join(self.views)}, or build it with --view"
            )
        return self._open[view]

    def verify(self) -> None:
        """Read the whole file, and raise StoreError if any byte has changed since it was written."""
        with self.store.steady():
            self.store.verify()


def guarded(
    method: Callable[Concatenate[Opened, Parameters], Result],
) -> Callable[Concatenate[Opened, Parameters], Result]:
    """Answer from the file as it was opened, or not at all.

    When a stored number makes no sense, say that the file is damaged. A whole file lets the error through.
    """
    quiet = np.errstate(all="ignore")(method)  # Results are checked instead: some BLAS builds warn of nothing.
    needs_text = "." in method.__qualname__ and method.__name__ not in _CALLS_OF_A_MODEL

    @wraps(method)
    def checked(index: Opened, /, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        if needs_text and index.is_model:
            raise OptionError(
                f"{method.__name__} needs the text, and {index.path.name} is a model, which has none; use the index"
                " that it was exported from, or segment, annotate, expand, neighbors, vectors or clusters"
            )
        store = index.store
        lease = store.watch.lease or store.hold()  # `Store.steady` would double the time of a lookup.
        try:
            return quiet(index, *args, **kwargs)
        except SubstrindexError:
            raise
        except (LookupError, ValueError, ArithmeticError, MemoryError) as error:
            if not is_callers(error):
                store.confirm()
                store.verify()
            raise
        finally:
            is_fresh = lease is not None and lease is store.watch.lease
            del lease  # A traceback would keep it.
            if not is_fresh:
                store.confirm()

    return checked
