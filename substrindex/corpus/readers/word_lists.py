"""The words of a dictionary."""

from substrindex.corpus.readers.files import StrPath, read_lines, suffix_of
from substrindex.corpus.readers.tables import split_rows
from substrindex.spreadsheet import unguard

WORD_HEADINGS = ("word", "words", "token", "string", "term", "単語", "語")
ROWS_ABOVE_HEADER = 20


def read_words(path: StrPath, encoding: str | None = None) -> list[str]:
    """A word a line, or a table such as a MeCab dictionary: its column with a word heading, or else its first."""
    lines = read_lines(path, encoding)
    if suffix_of(path) == ".csv":
        rows = [
            [unguard(cell.strip()) for cell in cells] for _, cells in split_rows(path, lines, headings=WORD_HEADINGS)
        ]
    else:
        rows = [[unquoted(cell.strip()) for cell in line.split("\t")] for _, line in lines]
    top = (row for row in rows[:ROWS_ABOVE_HEADER] if len(row) > 1)
    column = next((at for row in top for at, cell in enumerate(row) if cell.casefold() in WORD_HEADINGS), None)
    if column is None:
        return [next(filter(None, row), "") for row in rows]
    return [row[column] for row in rows if column < len(row)]


def unquoted(cell: str) -> str:
    """A cell of a tab-separated file, without the quotes that R and spreadsheets put around it."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell
