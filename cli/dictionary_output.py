"""The `--to` of `terms` and `variants`: where a user dictionary or synonym file goes, and what is said of it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from substrindex.arguments import one_of
from substrindex.errors import OptionError

from .output import counted, keep_private, note, spaced, write_utf8

if TYPE_CHECKING:
    from substrindex.exports.user_dictionary import DictionaryFile

DictionaryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--dictionary",
        metavar="PATH",
        help="The tokenizer's dictionary, such as ipadic or a folder, or a user dictionary. Repeatable.",
    ),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="The file for --to. Without that, a review as CSV, or one to add a round to.",
    ),
]
ForceFlag = Annotated[bool, typer.Option("--force", help="Let --to replace a file that it did not write as it is.")]

_NAMED = 10


def check_output(to: str | None, other_format: bool, *more_formats: str) -> None:
    if to is None:
        return
    from substrindex.exports.dictionary_formats import DICTIONARY_FORMATS

    one_of(to, "--to", [*more_formats, *DICTIONARY_FORMATS])
    if other_format:
        raise OptionError("--to excludes --json and --csv; choose one")


def deliver(file: "DictionaryFile", to: str, output: Path | None, sources: list[Path], force: bool) -> None:
    from substrindex.exports.dictionary_files import write_text

    for reason, words in file.left_out.items():
        note(
            f"Left out {counted(len(words), 'word')} {reason}: {spaced(words[:_NAMED])}{' ...' * (len(words) > _NAMED)}"
        )
    if not file.lines:
        raise OptionError(f"there is nothing to write for {to}; list or accept more")
    if output is None or output == Path("-"):
        keep_private(*sources)
        write_utf8()
        sys.stdout.write(file.text)
        sys.stdout.flush()  # The tally comes last, and only if all was written.
    else:
        write_text(output, file.text, to, sources, force=force)
    asked = f", having asked {file.tokenizer}" if file.tokenizer else ""
    note(f"Wrote {counted(len(file.lines), 'line')} for {to}{asked}")
