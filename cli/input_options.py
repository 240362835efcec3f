"""The options of every command that reads a corpus. They are the keywords of `substrindex.read`."""

from typing import Annotated

import typer

from substrindex.corpus.readers.formats import FORMATS
from substrindex.corpus.readers.plain import DOCUMENT_SPLITS

_PANEL = "Reading"

InputFormatOption = Annotated[
    str | None,
    typer.Option(
        "--input-format",
        metavar="NAME",
        help=f"One of {', '.join(FORMATS)}. By default each file's suffix or first line tells.",
        rich_help_panel=_PANEL,
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of the files, such as shift_jis, euc-jp or utf-16. UTF-8 by default.",
        rich_help_panel=_PANEL,
    ),
]
TextFieldOption = Annotated[
    list[str] | None,
    typer.Option(
        "--text-field",
        metavar="NAME",
        help="The field or column that holds the text, if it is not named text. Repeat it to join several.",
        rich_help_panel=_PANEL,
    ),
]
AttributeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--attribute",
        metavar="FIELD",
        help="A field or column to keep with each document, such as year; or file, or folder. Repeatable.",
        rich_help_panel=_PANEL,
    ),
]
DocumentsOption = Annotated[
    str,
    typer.Option(
        "--documents",
        metavar="SPLIT",
        help=f"What ends a document of plain text: {', '.join(DOCUMENT_SPLITS)}.",
        rich_help_panel=_PANEL,
    ),
]
