"""The commands that read a running text: `segment` and `annotate`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from substrindex.errors import OptionError

from .input_options import reads_texts
from .options import DEFAULT_INDEX, CutOption, IndexOption, open_index
from .output import JsonFlag, print_json, printable, say, write_utf8

if TYPE_CHECKING:
    from substrindex import Index

    from .input_texts import Passage

_CHARACTERS_AT_ONCE = 1 << 20


FilesArgument = Annotated[
    list[Path] | None, typer.Argument(metavar="[FILE]...", help="Files or folders; by default stdin.")
]


@reads_texts
def segment(
    files: FilesArgument = None,
    index: IndexOption = DEFAULT_INDEX,
    text: Annotated[str | None, typer.Option("--text", "-t", metavar="TEXT", help="Split this, not a file.")] = None,
    *,
    reading: dict[str, Any],
    as_json: JsonFlag = False,
) -> None:
    """Split text into words: a line of spaced words for each line.

    Example: substrindex segment --text 徳川家康は江戸に幕府を開いた。
    """
    opened = open_index(index)
    for batch in _batches(files, text, reading):
        if as_json:
            split = zip(batch, opened.segment_many([passage.text for passage in batch]), strict=True)
            print_json(passage.place | {"text": passage.text, "words": words} for passage, words in split)
        elif batch:
            lines = map(" ".join, opened.segment_many("\n".join(passage.text for passage in batch).split("\n")))
            if sys.stdout.isatty():
                lines = map(printable, lines)
            else:  # For the next program, the words are as they came.
                write_utf8()
            print("\n".join(lines))
        sys.stdout.flush()


def _batches(files: list[Path] | None, text: str | None, reading: dict[str, Any]) -> "Iterator[list[Passage]]":
    from .input_texts import Passage, batches, read_passages

    if text is not None and files:
        raise OptionError("--text and files exclude each other; give one or the other")
    passages = read_passages(files or [Path("-")], reading) if text is None else iter([Passage({"line": 1}, text)])
    return batches(passages, _CHARACTERS_AT_ONCE)


@reads_texts
def annotate(
    files: FilesArgument = None,
    index: IndexOption = DEFAULT_INDEX,
    text: Annotated[str | None, typer.Option("--text", "-t", metavar="TEXT", help="Annotate this, not a file.")] = None,
    features: Annotated[
        bool, typer.Option("--features", help="Give CRF features for each character, or each token of spaced text.")
    ] = False,
    view: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default the index's first, and for features all.")
    ] = None,
    clusters: CutOption = None,
    *,
    reading: dict[str, Any],
    as_json: JsonFlag = False,
) -> None:
    """Find the phrases of a text and their clusters, a line or a document at a time.

    Example: substrindex annotate --text 徳川家康は江戸に幕府を開いた。
    """
    opened = open_index(index)
    opened.stored_view(view).checked_cut(clusters)  # A bad option is refused before any input is awaited.
    for batch in _batches(files, text, reading):
        if as_json:
            print_json(_records(opened, batch, view, clusters, features))
        elif features:
            _print_features(opened, batch, view, clusters)
        else:
            _print_phrases(opened, batch, view, clusters)
        sys.stdout.flush()


def _records(
    index: "Index", batch: "list[Passage]", view: str | None, clusters: int | None, with_features: bool
) -> Iterator[dict[str, Any]]:
    annotated = index.annotate_many([passage.text for passage in batch], view=view, clusters=clusters)
    for passage, found in zip(batch, annotated, strict=True):
        phrases = [
            {"start": start, "end": end, "string": string, "cluster": cluster} for start, end, string, cluster in found
        ]
        features = {"features": _features(index, passage.text, view, clusters)} if with_features else {}
        yield passage.place | {"text": passage.text, "phrases": phrases} | features


def _print_phrases(index: "Index", batch: "list[Passage]", view: str | None, clusters: int | None) -> None:
    """A line of output for each line of text. A document stands between its heading and a blank line."""
    gap = " " if _is_spaced(index) else "  "  # A character index's phrases may hold spaces.
    texts = [passage.text.split("\n") for passage in batch]
    annotated = index.annotate_many([line for lines in texts for line in lines], view=view, clusters=clusters)
    for (place, *_), lines in zip(batch, texts, strict=True):
        if "document" in place:
            say(f"# {place['title'] or place['id'] or place['document']}")
        for _line in lines:
            say(gap.join([f"{string}/{cluster}" for _, _, string, cluster in next(annotated)]))
        if "document" in place:
            print()


def _print_features(index: "Index", batch: "list[Passage]", view: str | None, clusters: int | None) -> None:
    """CRFsuite's layout, with the character or token where the label goes."""
    for passage in batch:
        symbols = passage.text.split() if _is_spaced(index) else passage.text
        for symbol, features in zip(symbols, _features(index, passage.text, view, clusters), strict=True):
            print("\t".join([printable(symbol), *map("=".join, features.items())]))
        print()


def _features(index: "Index", text: str, view: str | None, clusters: int | None) -> list[dict[str, str]]:
    from substrindex.query.text.calls import GRANULARITIES

    return index.class_features(text, view=view, clusters=clusters or GRANULARITIES)


def _is_spaced(index: "Index") -> bool:
    return index.stored_view().text.is_spaced
