"""Tables and Parquet: a row is a document, and the header names its fields."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.fields import Fields, RecordError, folded
from substrindex.corpus.readers.files import StrPath, name_of, open_seekable
from substrindex.corpus.readers.headers import TOP_ROWS, HeaderError, find_header, is_column_number, is_total
from substrindex.corpus.readers.source import Reading, Source
from substrindex.corpus.readers.tables import Row, sheet_rows
from substrindex.errors import InputError, missing_extra

_PARQUET_BATCH_ROWS = 256
_PARQUET_BUFFER = 1 << 20


def read_table(source: Source, usual_separator: str) -> Iterator[Document]:
    headings = {folded(name) for name in source.fields.wanted if not is_column_number(name)}
    rows = sheet_rows(source.path, source.lines(), headings=headings, usual_separator=usual_separator)
    return table_documents(source.path, rows, source.fields)


def table_documents(
    path: StrPath, rows: Iterator[tuple[int, Row]], fields: Fields, *, is_sheet: bool = False
) -> Iterator[Document]:
    """The cells of a sheet cannot slip out of their columns, so there a row may have any number of them."""
    if not (top := list(islice(rows, TOP_ROWS))):
        return
    top_cells = [cells for _, (_, cells) in top]
    if is_sheet:
        width = max(at for cells in top_cells for at, cell in enumerate(cells, 1) if cell.strip())
        top_cells = [(cells + [""] * width)[:width] for cells in top_cells]
    number = top[0][1][0]
    try:
        header, above_data = find_header(top_cells, fields.wanted)
        number = top[max(above_data - 1, 0)][1][0]
        first_text_column = min(map(header.index, fields.layout(tuple(header)).texts))
        has_header = header in top_cells[:above_data]
        # Joining files with `cat` repeats the header.
        repeats = top_cells[top_cells.index(header) : above_data] if has_header and len(header) > 1 else []
        for row, (number, cells) in chain(top[above_data:], rows):  # noqa: B007
            # Programs drop empty cells from the end of a row, or add some. Any other misfit would lose text.
            if not is_sheet and (len(cells) <= first_text_column or any(map(str.strip, cells[len(header) :]))):
                raise RecordError(
                    f"the {'header' if has_header else 'table'} has {len(header)} cells and this row {len(cells)}; "
                    "repair the row, and quote any cell that holds a separator or a line break"
                )
            if cells not in repeats:
                document = fields.document(dict(zip_longest(header, cells[: len(header)])))
                document.row = row
                if document.text or not is_total(cells):
                    yield document
    except RecordError as error:
        number = top[error.row][1][0] if isinstance(error, HeaderError) else number
        raise InputError(f"{name_of(path)}, {'row' if is_sheet else 'line'} {number}: {error}") from None


def read_parquet(path: StrPath, reading: Reading) -> Iterator[Document]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Reading Parquet", "parquet") from None

    fields, rows_read = reading.fields, 0
    with open_seekable(path) as stream:
        try:
            # By default pyarrow loads the chosen columns whole.
            table = pyarrow.parquet.ParquetFile(stream, pre_buffer=False, buffer_size=_PARQUET_BUFFER)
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
