"""The options of every command that reads a corpus. They are the keywords of `substrindex.read`."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Annotated, Any

import typer

from substrindex.corpus.readers.choices import DOCUMENT_SPLITS, FORMAT_NAMES

_PANEL = "Reading"

InputFormatOption = Annotated[
    str | None,
    typer.Option(
        "--input-format",
        metavar="NAME",
        help=f"One of {', '.join(FORMAT_NAMES)}. By default each file's suffix or first line tells.",
        rich_help_panel=_PANEL,
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of the files, such as shift_jis, gb18030, cp949 or utf-16. UTF-8 by default.",
        rich_help_panel=_PANEL,
    ),
]
TextFieldOption = Annotated[
    list[str] | None,
    typer.Option(
        "--text-field",
        metavar="NAME",
        help="The field that holds the text, if it is not named text: a name, a dotted path such as posts.body,"
        " or a column's number in a table with no header. Repeat it to join several.",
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
SheetOption = Annotated[
    str | None,
    typer.Option(
        "--sheet",
        metavar="NAME",
        help="The sheet of a workbook that has several, by name or number.",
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

_OPTIONS = {
    "input_format": (InputFormatOption, None),
    "encoding": (EncodingOption, None),
    "text_field": (TextFieldOption, None),
    "documents": (DocumentsOption, "file"),
    "sheet": (SheetOption, None),
    "attribute": (AttributeOption, None),
}


def reads_corpus(command: Callable[..., None], without: tuple[str, ...] = ()) -> Callable[..., None]:
    """Puts the options in the place of the command's keyword-only parameter `reading`, which gets their values."""
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, (annotation, default) in _OPTIONS.items()
        if name not in without
    ]

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        reading = {option.name: arguments.pop(option.name) for option in options}
        command(**arguments, reading=reading)

    own = inspect.signature(command).parameters.values()
    parameters = [each for parameter in own for each in (options if parameter.name == "reading" else [parameter])]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


reads_texts = partial(reads_corpus, without=("attribute",))
"""For a command that keeps no documents."""
