"""CSV, TSV and Parquet: a row is a document, and the header names its fields."""

import io
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.fields import Fields, RecordError, folded, no_such_field
from substrindex.corpus.readers.files import name_of, open_binary
from substrindex.corpus.readers.source import Source
from substrindex.corpus.readers.tables import Row, sheet_rows
from substrindex.errors import InputError, missing_extra

_MOST_TITLE_ROWS = 10
_PARQUET_BATCH_ROWS = 256
_PARQUET_BUFFER = 1 << 20


def read_table(source: Source, usual_separator: str) -> Iterator[Document]:
    headings = set(map(folded, source.fields.wanted))
    rows = sheet_rows(source.path, source.lines(), headings=headings, usual_separator=usual_separator)
    number, header = _find_header(source, rows, headings)
    if not header:
        return
    try:
        first_text_column = min(map(header.index, source.fields.layout(tuple(header)).texts))
        for row, (number, cells) in rows:
            # Programs drop empty cells from the end of a row, or add some. Any other misfit would lose text.
            if len(cells) <= first_text_column or any(map(str.strip, cells[len(header) :])):
                raise source.error(
                    number,
                    f"the header has {len(header)} cells and this row {len(cells)}; "
                    "repair the row, and quote any cell that holds a separator or a line break",
                )
            if cells != header or len(header) == 1:  # Joining files with `cat` repeats the header.
                document = source.fields.document(dict(zip_longest(header, cells[: len(header)])))
                document.row = row
                yield document
    except RecordError as error:
        raise source.error(number, error) from None


def _find_header(source: Source, rows: Iterator[tuple[int, Row]], headings: set[str]) -> Row:
    """The first row that names a text field. Those above it are titles. An empty file has no header."""
    above: list[Row] = []
    for _, row in islice(rows, _MOST_TITLE_ROWS + 1):
        if headings.intersection(map(folded, row[1])) and all(_filled(title) < max(2, _filled(row)) for title in above):
            return row
        above.append(row)
    if not above:
        return 1, []
    number, likeliest = max(above, key=_filled)
    raise source.error(number, no_such_field(source.fields.wanted, likeliest))


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def read_parquet(path: Path, fields: Fields) -> Iterator[Document]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Reading Parquet", "parquet") from None

    rows_read = 0
    with open_binary(path) as stream:
        try:
            # The table of contents is at the end, which a pipe cannot go back from.
            seekable = stream if stream.seekable() else io.BytesIO(stream.read())
            # By default pyarrow loads the chosen columns whole.
            table = pyarrow.parquet.ParquetFile(seekable, pre_buffer=False, buffer_size=_PARQUET_BUFFER)
            names = table.schema_arrow.names
            columns = None
            if set(map(folded, fields.wanted)) & set(map(folded, names)) and not fields.nesting.steps:
                texts, title, id_, attributes = fields.layout(tuple(names))
                columns = [name for name in names if name in (*texts, title, id_, *dict(attributes).values())]
            for batch in table.iter_batches(_PARQUET_BATCH_ROWS, columns=columns, use_threads=False):
                for record in batch.to_pylist():
                    for document in fields.documents(record):
                        document.row = rows_read + 1
                        yield document
                    rows_read += 1
        except RecordError as error:
            raise InputError(f"{name_of(path)}, row {rows_read + 1}: {error}") from None
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
            raise InputError(
                f"{name_of(path)}, row {rows_read + 1}: not Parquet, or damaged; "
                "copy it again, or name another --input-format"
            ) from error
