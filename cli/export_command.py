"""The `export` command."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from substrindex.errors import OptionError

from .input_options import EncodingOption
from .options import DEFAULT_INDEX, CutOption, IndexOption, open_index
from .output import keep_private, note, print_json


def export(
    to: Annotated[
        str,
        typer.Option(metavar="FORMAT", help="brown, mkcls, srilm, word2vec, word2vec-binary, projector, csv or model."),
    ] = "csv",
    index: IndexOption = DEFAULT_INDEX,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default stdout. For projector, a folder."),
    ] = None,
    vocabulary: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List these words: one a line, or WORD<TAB>COUNT; - is stdin."),
    ] = None,
    view: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="By default adjacent for brown, mkcls and srilm, else the index's first."),
    ] = None,
    clusters: CutOption = None,
    encoding: EncodingOption = None,
    min_count: Annotated[
        int | None,
        typer.Option(metavar="N", help="Keep out of a model all strings seen fewer times, even as hashes."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that is not an unedited export in this format.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write the entries as JSON Lines, or with -o the summary.")
    ] = False,
) -> None:
    """Write classes or vectors in a format that another tool reads, or a model without the corpus.

    Example: substrindex export --to mkcls --clusters 64 -o classes.tsv
    """
    from substrindex.corpus.readers.word_lists import words_report
    from substrindex.exports import pipeline
    from substrindex.exports.listing import ExportedModel
    from substrindex.exports.vocabulary import read_vocabulary

    is_model = to == pipeline.MODEL
    format_, opened = None if is_model else pipeline.format_named(to), open_index(index)
    output = None if output == Path("-") else output
    if output is None:
        if is_model and (as_json or sys.stdout.isatty()):
            raise OptionError("a model is a file; name one with -o")
        keep_private(index, vocabulary)
    listed = read_vocabulary(vocabulary, encoding)._replace(path=vocabulary) if vocabulary else None
    chosen: dict[str, Any] = {"view": view, "clusters": clusters, "vocabulary": listed, "encoding": encoding}
    if format_ and as_json and output is None and min_count is None:
        listing = pipeline.listing_for(opened, to, **chosen)
        print_json(listing.records(format_.has_vectors))
        exported = listing.summary([])
    else:
        if format_ and format_.binary and output is None and sys.stdout.isatty():
            raise OptionError(f"{to} is not for a terminal; name a file with -o")
        out = output or sys.stdout.buffer
        exported = pipeline.export(opened, out, to=to, min_count=min_count, force=force, **chosen)
        if as_json:
            print_json([exported.as_dict()])
    sys.stdout.flush()  # The tally comes last, and only if all was written.
    if vocabulary and listed and not opened.is_model:
        counts = dict(zip(listed.words, opened.counts(listed.words).tolist(), strict=True))
        note(words_report(vocabulary, listed.words, counts.__getitem__))
    place = f" to {' and '.join(exported.files)}" if exported.files else ""
    if isinstance(exported, ExportedModel):
        note(
            f"Exported a model of {exported.strings:,} strings{place} ({exported.bytes / 1e6:,.1f} MB). It holds no"
            f" document, no string seen fewer than {exported.least_spelled:,} times,"
            f" and no hash of one seen fewer than {exported.least_hashed:,}"
        )
        return
    origins = ", ".join(f"{count:,} {origin}" for origin, count in exported.origins.items())
    note(f"Exported {exported.strings:,} strings in {exported.classes:,} classes of {exported.view}{place}: {origins}")
