"""`verbs extract` and `verbs build`: from sentences to a table, and from a table to a store."""

import csv
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .changes import changing, reporting_change
from .input_options import EncodingOption, TextFieldOption
from .options import ThreadsOption
from .output import CsvFlag, JsonFlag, keep_private, note, print_json, print_records, printable, write_utf8
from .progress import showing_progress

if TYPE_CHECKING:
    from substrindex.verbs import Summary

DEFAULT_STORE = Path("verbs.h5")
LexiconEncodingOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The encoding of the lexicon. UTF-8 by default.")
]


def _setting(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def extract(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help='Files or folders; "-" is stdin.')],
    input_format: Annotated[
        str | None,
        _setting("NAME", "knp, cabocha, conllu, or a format of raw text. By default the suffix or first lines tell."),
    ] = None,
    encoding: EncodingOption = None,
    text_field: TextFieldOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """Count verbs with their case-marked nouns, and print the table.

    Reads the output of KNP, CaboCha or a CoNLL-U parser. Raw text needs the ginza extra.

    Example: substrindex verbs extract parsed.knp > table.tsv
    """
    from substrindex import verbs
    from substrindex.spreadsheet import guard
    from substrindex.verbs.table import HEADER

    with showing_progress() as progress:
        triples = verbs.extract(
            *files, input_format=input_format, encoding=encoding, text_field=text_field, progress=progress
        )
    keep_private(*triples.files)
    rows = ([*triple[:4], *(*triple.examples, "", "")[:2]] for triple in triples)
    if as_json:
        records = (dict(zip((*HEADER[:4], "examples"), triple, strict=True)) for triple in triples)
        print_records(records, HEADER, as_json=True, as_csv=as_csv)
    elif as_csv:
        print_records((dict(zip(HEADER, row, strict=True)) for row in rows), HEADER, as_json=False, as_csv=True)
    else:
        write_utf8()
        shown = printable if sys.stdout.isatty() else str
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        writer.writerow(HEADER)
        writer.writerows([shown(str(guard(cell))) for cell in row] for row in rows)
    note(f"{len(triples):,} triples, of {len({triple.verb for triple in triples}):,} verbs")


def build(
    table: Annotated[
        Path | None, typer.Argument(help='Verb, case, noun and count; "-" is stdin. By default the bundled sample.')
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=f"The store. {DEFAULT_STORE} by default.")
    ] = None,
    lexicon: Annotated[list[Path] | None, _setting("FILE", "Known classes, which seed candidates. Repeatable.")] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Start from the published settings.")] = False,
    candidates: Annotated[str | None, _setting("NAME", "neighbors (default), or links: Aizawa's method.")] = None,
    weighting: Annotated[str | None, _setting("NAME", "For co-clustering: counts, log (default) or binary.")] = None,
    min_count: Annotated[int | None, _setting("N", "Drop pairs seen less often. 1 by default.")] = None,
    min_nouns: Annotated[int | None, _setting("N", "Compare no verb with fewer nouns. 4 by default.")] = None,
    max_verb_links: Annotated[int | None, _setting("N", "Leave out verbs with more nouns. 0 (default): none.")] = None,
    max_noun_links: Annotated[int | None, _setting("N", "Leave out nouns with more verbs. 1000 by default.")] = None,
    max_members: Annotated[int | None, _setting("N", "The most verbs, and nouns, a cluster. 50 by default.")] = None,
    min_score: Annotated[float | None, _setting("X", "Lower gives more clusters, less pure. 1.3 by default.")] = None,
    discount: Annotated[float | None, _setting("X", "The discount of Aizawa's gain. 0.9 by default.")] = None,
    classes: Annotated[int | None, _setting("N", "PLSI's latent classes. 100 by default.")] = None,
    beta: Annotated[float | None, _setting("X", "PLSI's tempering; 1 is plain EM. 0.75 by default.")] = None,
    rounds: Annotated[int | None, _setting("N", "Rounds of EM. 50 by default.")] = None,
    runs: Annotated[int | None, _setting("N", "PLSI runs to combine. 3 by default.")] = None,
    plsi_weighting: Annotated[str | None, _setting("NAME", "For PLSI: counts, log (default) or binary.")] = None,
    seed: Annotated[int | None, _setting("N", "The seed of PLSI's random starts. 0 by default.")] = None,
    threads: ThreadsOption = None,
    encoding: EncodingOption = None,
    lexicon_encoding: LexiconEncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Cluster the verbs of a table, by co-clustering and by PLSI.

    Example: substrindex verbs build table.tsv -o verbs.h5
    """
    arguments = dict(locals())
    from substrindex import verbs

    chosen = {name: arguments[name] for name in asdict(verbs.Options())}
    known = verbs.read_lexicon(*lexicon, encoding=lexicon_encoding) if lexicon else None
    path = output or DEFAULT_STORE
    with changing() as progress:
        summary = verbs.build(
            table,
            path,
            encoding=encoding,
            lexicon=known,
            paper=paper,
            replace=output is not None,
            threads=threads,
            progress=progress,
            **chosen,
        )
    with reporting_change():
        _summarise(summary, path, as_json)
    if table is None:
        note("Built from the bundled sample. Try: substrindex verbs query 進行する" + (" -i FILE" if output else ""))


def _summarise(summary: "Summary", path: Path, as_json: bool) -> None:
    if as_json:
        print_json([{"path": str(path), **asdict(summary)}])
        return
    print(
        f"{printable(str(path))}: {summary.verbs:,} verbs, {summary.nouns:,} nouns, {summary.pairs:,} pairs;"
        f" {summary.clusters:,} co-clusters, {summary.plsi_clusters:,} PLSI clusters"
    )
    if not summary.clusters:
        note("No verbs share enough nouns; use a larger table, or without --paper a lower --min-score")
