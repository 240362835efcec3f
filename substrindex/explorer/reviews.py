"""The lists that a user decides on, and their decisions files. The browser keeps the decisions; this only converts."""

import io
import json
import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path

from substrindex.arguments import one_of
from substrindex.corpus.readers.files import numbered
from substrindex.decisions import PAIRS, STRINGS, VERB_CLASSES, Key, identity, parse_decisions
from substrindex.errors import InputError, OptionError
from substrindex.explorer.parameters import Json, Parameters
from substrindex.explorer.tables import Csv

Verdicts = tuple[tuple[Key, bool], ...]

_FIGURES = {"score", "similarity", "count", "variant_count", "documents", "cluster"}
_FIGURE = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


@dataclass(frozen=True)
class Review:
    key: Key
    """The columns that say what was decided on."""
    columns: tuple[str, ...]
    """Those of the command's `--csv`."""

    def identity_of(self, row: Json) -> Key:
        return identity(row, self.key)


REVIEWS = {
    "terms": Review(STRINGS, ("string", "score", "count", "documents", "cluster", "example")),
    "variants": Review(PAIRS, ("string", "variant", "kind", "score", "count", "variant_count", "example")),
    "seeds": Review(STRINGS, ("string", "similarity", "count")),
    "verbs": Review(VERB_CLASSES, ("verb", "kind", "score", "class", "spelling_of", "fellows", "nouns", "examples")),
}


def described(name: str, *paths: Path, **more: object) -> Json:
    """A review as the page needs it. It is kept under its files' paths, so it outlasts `add` and a rebuild."""
    owner = sha256(b"\0".join(sorted(bytes(path.resolve()) for path in paths))).hexdigest()[:16]
    return {name: vars(REVIEWS[name]) | {"owner": owner} | more}


def decisions_file(asked: Parameters) -> Csv:
    return Csv((*_review(asked).columns, "decision"), decided_rows(asked, _review(asked)))


def decisions(asked: Parameters) -> Json:
    name = asked.string("name")
    try:
        lines = numbered(io.StringIO(asked.upload.decode("utf-8-sig"), newline=None))
    except UnicodeError:
        raise InputError(f"{name}: not UTF-8 text; save it as CSV UTF-8") from None
    rows = [
        {column: _typed(column, cell) for column, cell in cells.items()} | {"decision": "y" if accepted else "n"}
        for cells, accepted in parse_decisions(name, lines, _review(asked).key)
    ]
    return {"decisions": rows}


def with_decisions(table: Csv, asked: Parameters) -> Csv:
    """A whole table as a decisions file, with the undecided rows blank."""
    review = _review(asked)
    if not set(review.key) <= set(table.columns):
        raise OptionError("review names another kind of list than this table; drop it")
    decided = decided_rows(asked, review)
    if asked.flag("steer"):  # The decided rows are then not in the table. They go below it, as the commands put them.
        return Csv((*table.columns, "decision"), chain(table.rows, decided))
    marks = {review.identity_of(row): row["decision"] for row in decided}
    rows = (row | {"decision": marks.get(review.identity_of(row))} for row in table.rows)
    return Csv((*table.columns, "decision"), rows)


def steering(asked: Parameters, review: Review) -> Verdicts:
    """With `steer`, the body's decisions, as the items of the library's `decisions`."""
    rows = decided_rows(asked, review) if asked.flag("steer") else []
    return tuple((tuple(str(row[column]) for column in review.key), row["decision"] == "y") for row in rows)


def decided_rows(asked: Parameters, review: Review) -> list[Json]:
    try:
        rows: list[Json] = json.loads(asked.upload or b"[]")
        if isinstance(rows, list) and all(row["decision"] in ("y", "n") and review.identity_of(row) for row in rows):
            return rows
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise OptionError('the body holds no decisions; send a JSON list of rows, each with its "decision", y or n')


def _review(asked: Parameters) -> Review:
    one_of(name := asked.string("review"), "review", REVIEWS)
    return REVIEWS[name]


def _typed(column: str, cell: str) -> object:
    """A figure goes back out as a figure, where text that looks like one would get an apostrophe."""
    return json.loads(cell) if column in _FIGURES and _FIGURE.fullmatch(cell) else cell
