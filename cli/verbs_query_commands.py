"""The `verbs` commands that read a store."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

import typer

from substrindex.arguments import PLENTY, one_of

from .output import CsvFlag, JsonFlag, bold, keep_private, note, print_json, print_records, printable, spaced
from .reviews import DecisionsOption, Review, ReviewOption
from .verbs_build_commands import DEFAULT_STORE, LexiconEncodingOption

if TYPE_CHECKING:
    from substrindex.verbs import Answer
    from substrindex.verbs.options import Method

StoreOption = Annotated[Path, typer.Option("--input", "-i", metavar="FILE", help="The verb store.")]
LexiconOption = Annotated[
    list[Path], typer.Option(metavar="FILE", help="A table of verb, level1, level2, ... Repeatable.")
]
MethodOption = Annotated[str, typer.Option(metavar="NAME", help="cocluster or plsi.")]
SizeOption = Annotated[
    int | None, typer.Option(metavar="N", help="With --method plsi: each verb with its nearest, N in all.")
]
LevelOption = Annotated[
    int | None, typer.Option(metavar="N", help="Use the top N levels of the classes. All by default.")
]
FirstOption = Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the best N clusters.")]

_SHOWN_NOUNS = 8
_SHOWN_IN_TABLE = 4
_SHOWN_SUGGESTIONS = 50


def query(
    strings: Annotated[
        list[str], typer.Argument(metavar="WORD...", help='Verbs, or nouns with their cases; "-" reads one a line.')
    ],
    store: StoreOption = DEFAULT_STORE,
    neighbors: Annotated[int, typer.Option("--neighbors", "-k", metavar="N", help="Nearest verbs, up to 20.")] = 10,
    as_json: JsonFlag = False,
) -> None:
    """Show a word's clusters with their nouns, and a verb's nearest verbs by PLSI.

    Example: substrindex verbs query 進行する 計画が
    """
    from substrindex import verbs
    from substrindex.corpus.readers.files import read_lines

    opened = verbs.open(store)
    words = (word for each in strings for word in ((line for _, line in read_lines("-")) if each == "-" else [each]))
    answers = (opened.query(word, k=neighbors) for word in words)
    if as_json:
        print_json(map(asdict, answers))
        return
    for number, answer in enumerate(answers):
        print("\n" * bool(number) + bold(printable(answer.string)))
        for label, text in _lines(answer):
            print(f"  {label:<13}{printable(text)}")


def _lines(answer: "Answer") -> Iterator[tuple[str, str]]:
    if answer.kind == "unknown":
        yield "unknown", "not in the table; give a verb in dictionary form, or a noun with its case"
        return
    yield "count", f"{answer.count:,}"
    yield "nouns" if answer.kind == "verb" else "verbs", spaced(partner.string for partner in answer.partners)
    if answer.spellings:
        yield "spellings?", spaced(answer.spellings)
    for sense in answer.clusters:
        yield f"cluster {sense.id}", f"{spaced(sense.verbs)}  ({sense.score:.2f})"
        yield "", spaced(sense.nouns[:_SHOWN_NOUNS])
        yield from (("", f"「{example}」") for example in sense.examples)
    if not answer.clusters:
        yield "clusters", "none"
    if not any(sense.examples for sense in answer.clusters):
        yield from (("example", example) for example in answer.examples)
    if answer.kind == "verb":
        yield "nearest", spaced(neighbor.verb for neighbor in answer.neighbors) or "too little evidence"


def export(
    store: StoreOption = DEFAULT_STORE,
    method: MethodOption = "cocluster",
    size: SizeOption = None,
    first: FirstOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Print the clusters, best first, as JSON Lines or CSV.

    Example: substrindex verbs export --method plsi --size 3 --csv > sets.csv
    """
    from substrindex import verbs

    clusters = islice(verbs.open(store).export(cast("Method", method), size=size), first and min(first, PLENTY))
    keep_private(store)
    print_records(map(vars, clusters), ("id", "score", "verbs", "nouns"), as_json=as_json or not as_csv, as_csv=as_csv)


def evaluate(
    lexicon: LexiconOption,
    store: StoreOption = DEFAULT_STORE,
    method: MethodOption = "cocluster",
    size: SizeOption = None,
    level: LevelOption = None,
    first: FirstOption = None,
    encoding: LexiconEncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the clusters against a lexicon: valid count, purity and coverage.

    Example: substrindex verbs evaluate --lexicon lexicon.tsv --first 20
    """
    from substrindex import verbs

    opened, classes = verbs.open(store), verbs.read_lexicon(*lexicon, encoding=encoding)
    record = asdict(opened.evaluate(classes, cast("Method", method), size=size, level=level, first=first))
    print_records([record], list(record), as_json=as_json)
    if opened.is_seeded:
        note("This store was built with --lexicon; scores against the same lexicon flatter it")


def suggest(
    lexicon: LexiconOption,
    asked: Annotated[list[str] | None, typer.Argument(metavar="[VERB]...", help="By default, every verb.")] = None,
    store: StoreOption = DEFAULT_STORE,
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only new-verb, new-sense, spelling or too-little-evidence.")
    ] = None,
    level: LevelOption = None,
    per_verb: Annotated[int, typer.Option(metavar="N", help="The most classes proposed for a verb.")] = 1,
    min_score: Annotated[
        float | None, typer.Option(metavar="X", help="Below this the evidence is too little. 1 by default.")
    ] = None,
    first: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help=f"Only the best N: {_SHOWN_SUGGESTIONS} in a table, else all."),
    ] = None,
    decisions: DecisionsOption = None,
    output: ReviewOption = None,
    encoding: LexiconEncodingOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Propose classes for verbs that a lexicon lacks, and senses that it misses, with the evidence.

    Example: substrindex verbs suggest --lexicon lexicon.tsv -o proposals.csv
    """
    from substrindex import verbs
    from substrindex.decisions import VERB_CLASSES
    from substrindex.verbs.records import SuggestionKind

    if kind is not None:
        one_of(kind, "--kind", get_args(SuggestionKind))
    opened, classes = verbs.open(store), verbs.read_lexicon(*lexicon, encoding=encoding)
    review = Review(VERB_CLASSES, decisions, output, encoding)
    found = list(
        opened.suggest(
            classes, asked or None, level=level, per_verb=per_verb, min_score=min_score, decisions=review.verdicts
        )
    )
    as_table = not (as_json or as_csv or output)
    first = first or (_SHOWN_SUGGESTIONS if as_table and not asked else None)
    chosen = [vars(each) for each in found if kind in (None, each.kind)]
    columns = ("verb", "kind", "score", "class", "spelling_of", "fellows", "nouns", "examples")
    records = chosen[:first] if as_json else [_flat(record, as_table) for record in chosen[:first]]
    filled = [column for column in columns if not as_table or any(record[column] for record in records)]
    review.show(records, filled or columns, store, as_json, as_csv)
    tallied = ", ".join(f"{count:,} {name}" for name, count in Counter(each.kind for each in found).items())
    more = f"; {len(records)} shown, see --first and --kind" if len(records) < len(chosen) else ""
    note((tallied or "Nothing to propose") + more)


def _flat(record: dict[str, Any], brief: bool) -> dict[str, Any]:
    flat = {**record, "class": " > ".join(record["class_path"])}
    if brief:
        flat |= {name: record[name][:_SHOWN_IN_TABLE] for name in ("fellows", "nouns")}
        flat["examples"] = record["examples"][:1]
    return flat
