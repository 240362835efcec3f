"""The commands that study the corpus: `search`, `concordance`, `collocations`, `document` and `table`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from substrindex.errors import OptionError

from .corpus_output import attribute_columns, note_if_none_selected, note_if_pattern, print_lines, source_of
from .input_options import EncodingOption
from .options import DEFAULT_INDEX, CutOption, IndexOption, LimitOption, ViewOption, WhereOption, open_index
from .output import (
    CsvFlag,
    JsonFlag,
    counted,
    keep_private,
    note,
    print_records,
    printable,
    say,
    write_utf8,
)

if TYPE_CHECKING:
    from substrindex import Index
    from substrindex.query.corpus.records import DocumentTable

WidthOption = Annotated[int, typer.Option("--width", metavar="N", help="Symbols of context on each side.")]
SortOption = Annotated[
    str | None, typer.Option("--sort", metavar="left|right", help="Order the lines by the context on that side.")
]
StartOption = Annotated[
    int | None, typer.Option("--start", metavar="N", help="Skip N lines, and show a page in place of a sample.")
]
NearOption = Annotated[str | None, typer.Option("--near", metavar="STRING", help="Only lines with this string nearby.")]
WithinOption = Annotated[
    int | None,
    typer.Option("--within", metavar="N", help="How near, in symbols.  [default: 20 characters, or 8 words]"),
]
WholeFlag = Annotated[bool, typer.Option("--whole", help="Only where the string begins and ends as words do.")]

_LINES, _WIDTH = 20, 14
_ROWS_AT_ONCE = 1000


def concordance(
    string: Annotated[str, typer.Argument(metavar="STRING")],
    index: IndexOption = DEFAULT_INDEX,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            "-n",
            metavar="N",
            min=0,
            help="An even sample of N lines, or a page of them with --sort or --start; 0 for all."
            f"  [default: {_LINES}, and all with --csv]",
        ),
    ] = None,
    width: WidthOption = _WIDTH,
    where: WhereOption = None,
    sort: SortOption = None,
    start: StartOption = None,
    near: NearOption = None,
    within: WithinOption = None,
    whole: WholeFlag = False,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Show a string's occurrences in context, each with its document and its line or row.

    Example: substrindex concordance 関ヶ原 --sort right --near 家康
    """
    opened, limit = open_index(index), _LINES * (not as_csv) if limit is None else limit
    found = opened.concordance(
        string, limit or None, width=width, where=where, sort=sort, start=start, near=near, within=within, whole=whole
    )
    print_lines(opened, found, start or 0 if sort else start, as_json, as_csv)
    if not found.total:
        note_if_none_selected(opened, where)
        note_if_pattern(opened, string)


def search(
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="Quote it for the shell.")],
    index: IndexOption = DEFAULT_INDEX,
    limit: LimitOption = _LINES,
    where: WhereOption = None,
    similar: Annotated[int, typer.Option(metavar="K", help="How many neighbors a ~ takes in.")] = 20,
    view: ViewOption = None,
    lines: Annotated[
        bool, typer.Option("--concordance", help="Show the matches in context. The next five options are for this.")
    ] = False,
    width: Annotated[int | None, typer.Option(metavar="N", help=f"Symbols of context.  [default: {_WIDTH}]")] = None,
    sort: SortOption = None,
    start: StartOption = None,
    near: NearOption = None,
    within: WithinOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Count the strings that match a pattern.

    * is any word, {a|b} a choice, and ~a that phrase or one like it. A backslash makes any of them literal.

    Example: substrindex search '*寺を建立'
    """
    opened = open_index(index)
    asked: dict[str, Any] = {"where": where, "similar": similar, "view": view}
    layout: dict[str, Any] = {"width": width, "sort": sort, "start": start, "near": near, "within": within}
    if lines:
        layout["width"] = _WIDTH if width is None else width
        found = opened.matches(pattern, limit or None, **asked, **layout)
        print_lines(opened, found, start or 0 if sort else start, as_json, as_csv)
        return
    if given := [name for name, value in layout.items() if value is not None]:
        raise OptionError(f"--{given[0]} is for lines in context; add --concordance, or drop it")
    hits = opened.search(pattern, limit or None, **asked)
    slots = [f"slot {number + 1}" for number in range(len(hits[0].slots) if hits else 0)]
    records = (hit.as_dict() | ({} if as_json else dict(zip(slots, hit.slots, strict=True))) for hit in hits)
    if hits or as_json or as_csv:
        print_records(records, ["count", "string", *slots, "anywhere"], as_json=as_json, as_csv=as_csv)
    summary = f"{len(hits):,} of {counted(hits.total, 'string')}, in {hits.occurrences:,} matches"
    if as_json or as_csv:
        if len(hits) < hits.total:
            note(summary)
    else:
        say(summary + "; `anywhere` also counts inside longer words. --concordance shows the lines" * bool(hits))
    if not hits:
        if len(pattern.split()) > 1 and not opened.stored_view().text.is_spaced:
            note("a space in a pattern matches a space in the text; leave it out where the text has none")
        note_if_none_selected(opened, where)


def collocations(
    string: Annotated[str, typer.Argument(metavar="STRING")],
    index: IndexOption = DEFAULT_INDEX,
    limit: LimitOption = _LINES,
    side: Annotated[str, typer.Option(metavar="both|left|right", help="Where the words stand.")] = "both",
    window: Annotated[int, typer.Option(metavar="N", help="Words on each side, within the sentence.")] = 3,
    sort: Annotated[str, typer.Option(metavar="MEASURE", help="log-dice, log-likelihood, mi or count.")] = "log-dice",
    min_count: Annotated[int, typer.Option(metavar="N", help="Only words that stand there N times or more.")] = 2,
    where: WhereOption = None,
    whole: WholeFlag = False,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List the words that keep a string company, with logDice, log-likelihood and MI.

    Example: substrindex collocations 影響 --side right
    """
    opened = open_index(index)
    found = opened.collocations(
        string, limit or None, side=side, window=window, sort=sort, min_count=min_count, where=where, whole=whole
    )
    columns = ["string", "count", "left", "right", "frequency", "log_dice", "log_likelihood", "mi"]
    if found or as_json or as_csv:
        print_records((each.as_dict() for each in found), columns, as_json=as_json, as_csv=as_csv)
    summary = f"{len(found):,} of {counted(found.total, 'word')} near {counted(found.occurrences, 'occurrence')}"
    if not (as_json or as_csv):
        say(summary)
    elif len(found) < found.total:
        note(summary)
    if not found.occurrences:
        note_if_none_selected(opened, where)
        note_if_pattern(opened, string)
    _note_unnumbered_words(opened)


def _note_unnumbered_words(opened: "Index") -> None:
    from substrindex.words.sequence import RARE_WORD

    if opened.stored_view().text.words.counts[RARE_WORD]:
        note("this index does not tell its rare words apart, so they are left out; build it again to have them")


def document(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NUMBER-OR-ID]...", help="An id or title, or a number from 0. #3 is always the number 3."
        ),
    ] = None,
    index: IndexOption = DEFAULT_INDEX,
    where: WhereOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Show documents as they came, with their attributes.

    Example: substrindex document 3
    """
    opened = open_index(index)
    if bool(names) == bool(where):
        raise OptionError("give the numbers or ids of documents, or else --where")
    found = [opened.document(_number_or_id(opened, name)) for name in names] if names else opened.documents(where=where)
    keep_private(index)
    if as_json or as_csv:
        own = ["document", "id", "title", "file", "line", "row", "text"]
        columns = attribute_columns(opened, own)
        records = (
            vars(each) | ({} if as_json else {column: each.attributes.get(name) for name, column in columns.items()})
            for each in found
        )
        print_records(records, [*own, *columns.values()], as_json=as_json, as_csv=as_csv)
    else:
        for number, each in enumerate(found):
            labels = {"document": f"#{each.document}", "id": each.id, "title": each.title, "source": source_of(each)}
            for name, value in [*labels.items(), *each.attributes.items()]:
                if value != "":
                    print("\n" * (name == "document" and number > 0), end="")
                    say(f"{name:9} {value}")
            print("", *map(printable, each.text.removesuffix("\n").split("\n")), sep="\n")
    note_if_none_selected(opened, where)


def _number_or_id(opened: "Index", name: str) -> int | str:
    """Digits are an id if a document has that id, since ids are what the user's files show."""
    from substrindex.query.corpus.documents import with_label

    digits, ids = name.removeprefix("#"), opened.stored_view().text.ids
    if not digits.isdecimal() or len(digits) > len(str(2**63)):
        return name
    if digits != name or not len(found := with_label(ids, name)):
        return int(digits)
    if int(digits) < len(ids) and int(digits) not in found:
        note(f"{name} is taken as an id; for the document of that number, write '#{name}'")
    return name


def table(
    index: IndexOption = DEFAULT_INDEX,
    terms: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Count the strings of this word list, also inside longer words. Repeatable."),
    ] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", min=0, help="Count the N most frequent words; 0 for all.")
    ] = 200,
    classes: Annotated[bool, typer.Option("--classes", help="Count the words of each cluster.")] = False,
    clusters: CutOption = None,
    where: WhereOption = None,
    long: Annotated[bool, typer.Option("--long", help="A row for each count that is not 0.")] = False,
    view: ViewOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Write a document-by-term or document-by-class table as CSV, with the attributes.

    Example: substrindex table --clusters 50 > classes.csv
    """
    from substrindex.corpus.readers.word_lists import read_words, words_report
    from substrindex.spreadsheet import write_csv

    opened = open_index(index)
    lists = {path: read_words(path, encoding) for path in terms or ()}
    for path, words in lists.items():
        note(words_report(path, words, opened.count))
    strings = list(dict.fromkeys(word for words in lists.values() for word in words)) if lists else None
    found = opened.table(strings, k=limit or None, classes=classes, clusters=clusters, where=where, view=view)
    counts = ["class" if classes or clusters else "term", "count"] if long else found.columns
    # A word may be spelled as a label is, and R and pandas need distinct names.
    own = [name + "_" * (name in counts) for name in ("document", "id", "title", "symbols")]
    names = attribute_columns(opened, [*own, *counts])
    keep_private(index)
    write_utf8()
    write_csv(sys.stdout, [*own, *names.values(), *counts], _table_rows(opened, found, list(names), long))
    note_if_none_selected(opened, where)
    if not lists:
        _note_unnumbered_words(opened)


def _table_rows(opened: "Index", found: "DocumentTable", names: list[str], long: bool) -> Iterator[list[object]]:
    from substrindex.query.corpus.attributes import attributes_at
    from substrindex.runtime.workers import slices

    text = opened.stored_view().text
    for block in slices(len(found.documents), _ROWS_AT_ONCE):
        numbers, counts = found.documents[block], found.counts[block]
        with opened.store.steady():
            sizes = (text.documents[numbers + 1] - text.documents[numbers] - 1).tolist()
            labels = [
                [number, text.ids[number], text.titles[number], size, *map(attributes.get, names)]
                for number, size, attributes in zip(numbers.tolist(), sizes, attributes_at(text, numbers), strict=True)
            ]
        if long:
            cells = counts.tocoo()
            triples = zip(cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True)
            yield from ([*labels[row], found.columns[column], count] for row, column, count in triples)
        else:
            yield from ([*own, *row.tolist()] for own, row in zip(labels, counts.toarray(), strict=True))
