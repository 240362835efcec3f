"""Checks of an option or argument, whose errors name it as the user wrote it."""

from collections.abc import Collection
from numbers import Integral

from substrindex.errors import OptionError

PLENTY = 1 << 40
"""More than there is of anything, and still far from overflowing."""


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def whole_number(value: object, name: str, low: int, high: int | None = None) -> int:
    """With no `high`, a number above PLENTY asks for all that there is, as PLENTY does."""
    number = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None
    if number is None or number < low or (high is not None and number > high):
        allowed = f"of {low} or more" if high is None else f"from {low} to {high:,}"
        raise OptionError(f"{name} is {value!r}; give a whole number {allowed}")
    return min(number, PLENTY) if high is None else number


def one_of(value: object, name: str, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise OptionError(f"{name} cannot be {value!r}; choose from {', '.join(allowed)}")
