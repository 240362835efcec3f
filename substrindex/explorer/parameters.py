"""A request's parameters, each checked against its limit as it is read."""

from typing import Any
from urllib.parse import parse_qs

from substrindex.arguments import whole_number
from substrindex.errors import LimitError, OptionError

Json = dict[str, Any]

LONGEST_STRING = 1000
LONGEST_TEXT = 10_000
MOST_STRINGS = 500
MOST_BYTES = 1 << 18
"""Of a query string or a body. The longest text fits, at the twelve bytes that escaping makes of an emoji."""
MOST_UPLOADED_BYTES = 1 << 26
_PLENTY = 1 << 62


class Parameters:
    def __init__(self, encoded: bytes, upload: bytes = b"") -> None:
        self.upload = upload
        """A body that is no form: a file, or the user's decisions."""
        try:
            self._values = parse_qs(
                encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=2 * MOST_STRINGS + 10
            )
        except UnicodeError:
            raise OptionError("the parameters are not UTF-8; encode them as a browser does a form") from None
        except ValueError:
            raise LimitError(f"too many parameters; give at most {MOST_STRINGS} strings in a list") from None

    def strings(self, name: str, longest: int = LONGEST_TEXT) -> list[str]:
        """Every value of a repeated parameter. Together they have at most `longest` characters."""
        values = self._values.get(name, [])
        if len(values) > MOST_STRINGS:
            raise LimitError(f"{name} is given {len(values):,} times; give at most {MOST_STRINGS}")
        if (length := sum(map(len, values))) > longest:
            raise LimitError(f"{name} has {length:,} characters; give at most {longest:,}")
        return values

    def string(self, name: str, longest: int = LONGEST_STRING) -> str:
        values = self.strings(name, longest)
        if len(values) != 1:
            raise OptionError(f"{name} is given {len(values)} times; give it once")
        return values[0]

    def choice(self, name: str) -> str | None:
        """A name that the library checks. None, for its default, if the parameter is absent or empty."""
        return (self.string(name, 100) or None) if name in self._values else None

    def optional_string(self, name: str) -> str | None:
        return (self.string(name) or None) if name in self._values else None

    def flag(self, name: str) -> bool:
        return bool(self.number(name, 0, 0, 1))

    def where(self) -> list[str] | None:
        return self.strings("where") or None

    def optional_number(self, name: str, low: int, high: int | None = None) -> int | None:
        value = self.choice(name)
        if value is None:
            return None
        # Nothing has more of anything, and numpy takes no number beyond its own.
        return min(whole_number(int(value) if value.isdecimal() else value, name, low, high), _PLENTY)

    def number(self, name: str, default: int, low: int, high: int | None = None) -> int:
        value = self.optional_number(name, low, high)
        return default if value is None else value
