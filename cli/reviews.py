"""The review loop that `terms`, `variants`, `expand` and `verbs suggest` share."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

from substrindex.errors import InputError, OptionError

from .output import counted, keep_private, note, print_records, spaced

DecisionsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--decisions", metavar="FILE", help="This list's CSV, with y or n under `decision`. Repeatable; the last wins."
    ),
]
ReviewOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write a review as CSV, or add a round to the one in FILE."),
]

_FIGURE = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_FIGURES = (
    "score",
    "similarity",
    "keyness",
    "log_ratio",
    "count",
    "variant_count",
    "elsewhere",
    "documents",
    "cluster",
)
_CORRECTED = ("pos", "reading", "decision")
"""Columns that the user may have written in, and that a new round leaves alone."""


class Review:
    """The rounds so far. The file that is to be written, if it has rows, is the latest."""

    def __init__(
        self, key: tuple[str, ...], paths: list[Path] | None, output: Path | None, encoding: str | None
    ) -> None:
        from substrindex.decisions import latest, read_review, verdicts_of

        self._key, self.paths = key, paths or []
        self._output = None if output == Path("-") else output
        files = [(path, read_review(path, key, encoding)) for path in self.paths]
        self._kept = []
        if self._output and self._output.is_file() and self._output.stat().st_size:
            if self._output.suffix.lower() != ".csv":
                raise OptionError(f"{output}: a round is added only to a .csv file; choose another name with -o")
            self._kept = read_review(self._output, key, encoding)
            files = [each for each in files if each[0].resolve() != self._output.resolve()]
            files.append((self._output, self._kept))
        for path, rows in files:
            marks = [row.accepted for row in rows]
            note(f"{path}: {marks.count(True):,} accepted, {marks.count(False):,} rejected, {marks.count(None):,} open")
        self.decided = latest((row for _, rows in files for row in rows), key)
        self.verdicts = verdicts_of(self.decided, key)

    def accepted_rows(self) -> list[dict[str, str]]:
        if rows := [row.cells for row in self.decided if row.accepted]:
            return rows
        raise InputError(f"{self.paths[-1]}: no row is accepted; put y under `decision` for those to write")

    def show(
        self, records: Iterable[Mapping[str, Any]], columns: Sequence[str], source: Path, as_json: bool, as_csv: bool
    ) -> None:
        """Print the new round, or write it. `source` is the file that it quotes."""
        if self._output and as_json:
            raise OptionError("-o writes a review as CSV; drop --json, or send it to a file with >")
        if self._output:
            self._write(self._output, records, [*columns, "decision"], source)
            return
        keep_private(source)
        if as_csv and not as_json:
            records, columns = ({**record, "decision": ""} for record in records), [*columns, "decision"]
        print_records(records, columns, as_json=as_json, as_csv=as_csv)

    def _write(self, path: Path, records: Iterable[Mapping[str, Any]], columns: list[str], source: Path) -> None:
        """The new round goes on top. No row that the file had is dropped, nor any column of the user's."""
        from substrindex.decisions import identity
        from substrindex.exports.dictionary_files import write_text
        from substrindex.spreadsheet import write_csv

        old = [{name: _typed(name, cell) for name, cell in row.cells.items()} for row in self._kept]
        places = {identity(row, self._key): at for at, row in enumerate(old)}
        rows, listed_again = [], set()
        for record in records:
            row = {name: _joined(record[name]) for name in columns[:-1]}
            if (at := places.get(identity(row, self._key))) is not None:
                listed_again.add(at)
                row = old[at] | row | {name: old[at][name] for name in _CORRECTED if old[at].get(name)}
            rows.append(row)
        listed = len(rows)
        rows += [row for at, row in enumerate(old) if at not in listed_again]
        header = list(dict.fromkeys([*columns, *(name for row in old for name, cell in row.items() if cell != "")]))
        write_csv(text := io.StringIO(newline=""), header, ([row.get(name, "") for name in header] for row in rows))
        write_text(path, text.getvalue(), "review", [source], force=True)
        above = f", above {len(rows) - listed:,} from earlier rounds" if len(rows) > listed else ""
        note(f"Wrote {counted(listed, 'row')} to {path}{above}; put y or n under `decision`")


def _typed(column: str, cell: str) -> object:
    """A figure goes back as a figure, where text that looks like one would get an apostrophe."""
    return Decimal(cell) if column in _FIGURES and _FIGURE.fullmatch(cell) else cell


def _joined(value: object) -> object:
    return spaced(value) if isinstance(value, list | tuple) else value
