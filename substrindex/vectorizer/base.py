"""What the vectorizers share: finding their index, and going to another machine as a pickle or as one file."""

import os
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from substrindex.errors import OptionError, StoreError
from substrindex.exports.pipeline import write_to
from substrindex.index.addition import save_model_history
from substrindex.index.fitted import Fitted, load_fitted, save_fitted
from substrindex.query.index import Index
from substrindex.store.targets import source_paths
from substrindex.store.writer import writing

IndexSource = Index | str | os.PathLike[str]


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """One that is fitted on a model holds it as `model_`, and needs no file from then on."""

    index: IndexSource
    model_: Index | None

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the fitted vectorizer with its model as one HDF5 file, which `load` reads and which runs no code.

        force: replace a file that is not an unedited saved vectorizer.
        """
        check_is_fitted(self)
        model = getattr(self, "model_", None)
        if model is None:
            raise OptionError(
                "this vectorizer reads the corpus for rare phrases, so its file would hold all of that;"
                " fit it on a model, from `substrindex export --to model`"
            )
        state = {name: value for name, value in vars(self).items() if name not in ("index", "model_")}
        arrays = {name: value for name, value in state.items() if name.endswith("_") and isinstance(value, np.ndarray)}
        values = {name: _plain(value) for name, value in state.items() if name not in arrays and name[0] != "_"}
        sources = source_paths([self.index.path if isinstance(self.index, Index) else self.index])
        with TemporaryDirectory() as folder, model.store.steady():
            model.store.check_all()
            with writing(new := Path(folder, "vectorizer.h5"), "index") as out:
                save_fitted(out, Fitted(type(self).__name__, values, arrays), model.store)
                save_model_history(out, model.store)
            write_to(path, {"": lambda file: file.writelines([new.read_bytes()])}, "vectorizer", sources, force)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The vectorizer that `save` wrote, fitted as it was."""
        model = Index(path)
        with model.store.steady():
            fitted = load_fitted(model.store)
        if not fitted or fitted.kind != cls.__name__:
            remedy = f"load it with {fitted.kind}.load" if fitted else f"fit {cls.__name__}({str(path)!r}) and save it"
            raise StoreError(f"{path}: it holds no {cls.__name__}; {remedy}")
        vectorizer = cls(model.path)
        vectorizer.__dict__ |= fitted.values | fitted.arrays | {"model_": model}
        return vectorizer

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = dict(super().__getstate__())
        if isinstance(self.index, Index):
            state["index"] = _AsPath(self.index)
        if state.get("model_"):
            state["model_"] = _AsBytes(state["model_"])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({name: each.index if isinstance(each, _AsPath) else each for name, each in state.items()})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def opened(index: IndexSource) -> Index:
    if isinstance(index, Index):
        return index
    if not isinstance(index, str | os.PathLike):
        raise OptionError(f"index is {type(index).__name__}; give an index's path, or an opened index")
    path = Path(index).absolute()
    if not path.exists():
        return Index(path)  # For its error.
    status = path.stat()
    return _open_once(path, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache(2)
def _open_once(path: Path, *version: int) -> Index:
    """Opening takes longer than a short text does, and clones and unpickled copies would each do it."""
    return Index(path)


def _plain(value: Any) -> Any:
    """A parameter as JSON can hold it."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple | range) else value


class _AsPath:
    """Pickles an index as its path, which is not looked at until it is needed. A copy shares the index."""

    def __init__(self, index: Index) -> None:
        self.index = index

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self.index.path),)

    def __deepcopy__(self, _: object) -> Index:
        return deepcopy(self.index)


class _AsBytes(_AsPath):
    """Pickles a model whole."""

    def __reduce__(self) -> tuple[Any, ...]:
        with self.index.store.steady():
            return open_bytes, (self.index.store.as_bytes(),)


def open_bytes(model: bytes) -> Index:
    """Saved vectorizers name this function."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "model.h5")).write_bytes(model)
        return Index(path)
