"""An attribute's value as people type it: a number, a date or text. Each value is judged on its own."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

NUMBER, DATE, TEXT = range(3)

Value = int | float | str

_EXACT = 2**53
_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)[¥$€£₩฿★]? ?(?P<digits>(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:\.\d*)?(?:[eE][-+]\d{1,3})?|\.\d+)"
    r" ?(?:[%円元点歳才岁代원점세]|บาท|stars?)?"
)
_ZONE = r"(?:Z|[A-Z]{3}|(?:GMT)?[-+][\d:]+)"
_TIME = rf"(?:[T ]*(\d\d?)[:時](\d\d?)(?:[:分](\d\d?)?(?:[.,]\d+|秒)?)? ?([AaPp][Mm])? ?{_ZONE}?)?"
_WEEKDAY = r"(?: ?\(\w+\))?"
_DATES = [
    re.compile(rf"(\d{{4}})[-/](\d\d?)(?:[-/](\d\d?){_WEEKDAY}{_TIME})?"),
    re.compile(rf"(\d{{4}})\. ?(\d\d?)\. ?(\d\d?)\.?{_WEEKDAY}{_TIME}"),
    re.compile(rf"(\d{{4}}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일]{_WEEKDAY}{_TIME})?)?"),
]
_YEARS_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERA = re.compile(rf"({'|'.join(_YEARS_BEFORE_ERA)})(\d\d?|元)(?=年)")
_START_OF_YEAR = (1, 1, 1, 0, 0, 0)


def folded_value(text: str) -> str:
    """Less width, composition and padding. Case stays, since codes and ids may differ in nothing else."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def as_typed(value: Any) -> str:
    """A value of any reader, as a cell of a CSV file would have it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if hasattr(value, "tolist"):  # numpy's own way of printing keeps a float32 short, and a datetime64 a date.
        return str(value) if value.ndim == 0 and value.dtype.kind in "fM" else as_typed(value.tolist())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        items = [as_typed(item) for item in value if item is not None]
        return ", ".join(sorted(items) if isinstance(value, set | frozenset) else items)
    return str(value)


def kind_and_key(text: str) -> tuple[int, float]:
    """The key orders the values of a kind: a number itself, a date as YYYYMMDDhhmmss, and 0 for text."""
    text = folded_value(text)
    if (number := number_in(text)) is not None:
        return NUMBER, number
    period = period_in(text)
    return (TEXT, 0) if period is None else (DATE, period[0])


def number_in(text: str) -> float | None:
    """A number too long to be held exactly is an id, and so text."""
    if not (match := _NUMBER.fullmatch(text)):
        return None
    number = float(match["digits"].replace(",", "").replace(" ", ""))
    if not math.isfinite(number) or (number >= _EXACT and "e" not in match["digits"].lower()):
        return None
    return number if match["sign"] in ("", "+") else -number


def period_in(text: str) -> tuple[int, int] | None:
    """The key of a date, and one above every key within its year, month, day, minute or second.

    The year comes first, since nothing in 1/2/2020 says which is the month. A time zone is not applied.
    """
    if era := _ERA.match(text):
        text = f"{_YEARS_BEFORE_ERA[era[1]] + int(era[2].replace('元', '1'))}{text[era.end() :]}"
    if not (match := next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)):
        return None
    *written, half = match.groups()
    parts = [int(part) for part in written if part]
    if half:
        parts[3] = parts[3] % 12 + 12 * (half.lower() == "pm")
    whole: list[Any] = [*parts, *_START_OF_YEAR[len(parts) :]]
    try:
        datetime.datetime(*whole)
    except ValueError:
        return None
    key, step = int("".join(f"{part:02}" for part in whole)), 100 ** (len(whole) - len(parts))
    return key, key // step * step + step


def as_value(text: str, kind: int, key: float) -> Value:
    """A plain number as a number. All else as it was typed, which keeps the zeros of 007 and the unit of 30%."""
    digits = folded_value(text).lstrip("+-−") if kind == NUMBER else ""
    if not re.fullmatch(r"(?!0\d)[\d.][-+\d., eE]*", digits):
        return text
    return int(key) if key.is_integer() and abs(key) < _EXACT else key
