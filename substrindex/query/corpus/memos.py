"""Keeps what is worked out from a whole index for the calls that follow."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from substrindex.query.stored_text import StoredText

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_MOST = 8


def remembered(
    function: Callable[Concatenate[StoredText, Parameters], Result],
) -> Callable[Concatenate[StoredText, Parameters], Result]:
    """The latest few results stay with the text. None may refer to it, or closing the index would not free its file."""

    @wraps(function)
    def remembering(text: StoredText, /, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        results: dict[Any, Result] = text.memos.get(function, {})
        key = (*arguments, *keywords.items())
        if key not in results:  # A new dictionary, since other threads may be reading the old.
            results = dict([*list(results.items())[1 - _MOST :], (key, function(text, *arguments, **keywords))])
            text.memos[function] = results
        return results[key]

    return remembering
