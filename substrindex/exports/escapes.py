"""The one escape of every format that has no quoting of its own: percent-encoding, of as little as possible."""

import re
from functools import cache
from urllib.parse import quote, unquote

# What some reader splits at or trims, what a terminal acts on, and a percent sign that would look like an escape.
_ESCAPED = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]|%(?=[0-9A-Fa-f]{2})")
_quote = cache(quote)


def escape(string: str) -> str:
    """`New York` as `New%20York`. `100%` stays as it is."""
    return _ESCAPED.sub(lambda match: _quote(match[0]), string)


def unescape(string: str) -> str:
    """The string that `escape` was given."""
    return unquote(string)
