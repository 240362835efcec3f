"""The lists that a user decides on, and their decisions files. The browser keeps the decisions; this only converts."""

import io
import json
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from substrindex.arguments import one_of
from substrindex.corpus.readers.files import error_at, numbered
from substrindex.corpus.readers.tables import split_rows
from substrindex.errors import InputError, OptionError
from substrindex.explorer.parameters import Json, Parameters
from substrindex.explorer.tables import Csv
from substrindex.spreadsheet import unguard

_FIGURES = {"score", "similarity", "count", "documents", "cluster"}
_FIGURE = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


@dataclass(frozen=True)
class Review:
    key: tuple[str, ...]
    """The columns that say what was decided on."""
    columns: tuple[str, ...]
    """Those of the command's `--csv`."""

    def key_of(self, row: Json) -> tuple[str, ...]:
        return tuple(str(row.get(name, "")) for name in self.key)


REVIEWS = {
    "terms": Review(("string",), ("string", "score", "count", "documents", "cluster", "example")),
    "seeds": Review(("string",), ("string", "similarity", "count")),
    "verbs": Review(
        ("verb", "class"), ("verb", "kind", "score", "class", "spelling_of", "fellows", "nouns", "examples")
    ),
}


def described(name: str, *paths: Path) -> Json:
    """A review as the page needs it. It is kept under its files' paths, so it outlasts `add` and a rebuild."""
    owner = sha256(b"\0".join(sorted(bytes(path.resolve()) for path in paths))).hexdigest()[:16]
    return {name: vars(REVIEWS[name]) | {"owner": owner}}


def decisions_file(asked: Parameters) -> Csv:
    return Csv((*_review(asked).columns, "decision"), decided_rows(asked))


def decisions(asked: Parameters) -> Json:
    review = _review(asked)
    rows = read_upload(Path(asked.string("name")).name or "the file", asked.upload, review)
    return {"decisions": [{name: _typed(name, cell) for name, cell in row.items()} for row in rows]}


def with_decisions(table: Csv, asked: Parameters) -> Csv:
    """A whole table as a decisions file, with the undecided rows blank."""
    review = _review(asked)
    marks = {review.key_of(row): row["decision"] for row in decided_rows(asked)}
    return Csv((*table.columns, "decision"), (row | {"decision": marks.get(review.key_of(row))} for row in table.rows))


def decided_rows(asked: Parameters) -> list[Json]:
    try:
        rows: list[Json] = json.loads(asked.upload or b"[]")
        if isinstance(rows, list) and all(row["decision"] in ("y", "n") for row in rows):
            return rows
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise OptionError('the body holds no decisions; send a JSON list of rows, each with a "decision" of y or n')


def read_upload(name: str, content: bytes, review: Review) -> list[dict[str, str]]:
    try:
        lines = numbered(io.StringIO(content.decode("utf-8-sig"), newline=None))
    except UnicodeError:
        raise InputError(f"{name}: not UTF-8 text; save it as CSV UTF-8") from None
    rows = split_rows(name, lines, headings=["decision"])
    header = [cell.strip().casefold() for cell in next(rows, (1, []))[1]]
    if missing := [column for column in (*review.key, "decision") if column not in header]:
        raise InputError(f"{name}: no column is named {missing[0]}; load a decisions file of this list")
    decided = []
    for number, cells in rows:
        row = dict.fromkeys(header, "") | dict(zip(header, map(unguard, cells), strict=False))
        row["decision"] = row["decision"].strip().lower()
        if row["decision"] not in ("y", "n", ""):
            raise error_at(name, number, f"the decision is {row['decision']!r}; write y or n, or leave it blank")
        if row["decision"]:
            decided.append(row)
    return decided


def _review(asked: Parameters) -> Review:
    one_of(name := asked.string("review"), "review", REVIEWS)
    return REVIEWS[name]


def _typed(column: str, cell: str) -> object:
    """A figure goes back out as a figure, where text that looks like one would get an apostrophe."""
    return json.loads(cell) if column in _FIGURES and _FIGURE.fullmatch(cell) else cell
