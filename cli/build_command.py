"""The `build` command."""

import shlex
import stat
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import substrindex

from .changes import changing, reporting_change
from .corpus_output import in_words
from .input_options import reads_corpus
from .options import DEFAULT_INDEX, MemoryOption, SchedulerOption, ThreadsOption
from .output import JsonFlag, counted, note, print_json, say

if TYPE_CHECKING:
    from substrindex.corpus.readers.corpus import Corpus

_BY_SIZE = "By default it follows the corpus size."


@reads_corpus
def build(
    corpus: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[CORPUS]...", help="Files or folders; - is stdin. With none, the bundled sample."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help=f"The index to write.  [default: {DEFAULT_INDEX}]"),
    ] = None,
    view: Annotated[
        list[str] | None,
        typer.Option(
            "--view",
            metavar="NAME",
            help="blend, adjacent, sentence or document. Repeatable; by default the first two.",
        ),
    ] = None,
    clusters: Annotated[int | None, typer.Option(metavar="K", help=f"Clusters in each view. {_BY_SIZE}")] = None,
    rank: Annotated[int | None, typer.Option(metavar="R", help=f"Dimensions of a vector. {_BY_SIZE}")] = None,
    min_count: Annotated[
        int | None, typer.Option(metavar="N", help=f"The least count of a stored group. {_BY_SIZE}")
    ] = None,
    min_length: Annotated[
        int | None, typer.Option(metavar="N", help="The least length of a stored group's representative.  [default: 1]")
    ] = None,
    max_length: Annotated[int, typer.Option(metavar="N", help="The greatest length of a stored string.")] = 32,
    unit: Annotated[
        str, typer.Option(metavar="char|word", help="What a symbol is. Words are split at spaces.")
    ] = "char",
    normalize: Annotated[
        str, typer.Option(metavar="nfkc|nfkc-casefold|none", help="Applied to the corpus and to queries alike.")
    ] = "nfkc",
    words: Annotated[
        list[Path] | None,
        typer.Option("--words", metavar="FILE", help="A list or dictionary of words to keep whole. Repeatable."),
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Use the published recipe.")] = False,
    dedupe: Annotated[bool, typer.Option("--dedupe", help="Count each distinct document once.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="The same input, options and seed give the same index.")] = 0,
    threads: ThreadsOption = None,
    memory: MemoryOption = None,
    scheduler: SchedulerOption = None,
    *,
    reading: dict[str, Any],
    as_json: JsonFlag = False,
) -> None:
    """Group, embed and cluster all substrings of a corpus, and write one index file.

    Example: substrindex build wiki.jsonl.xz -o wiki.h5
    """
    from substrindex.corpus.readers.sample import sample_files
    from substrindex.corpus.readers.word_lists import read_words, words_report

    started = time.perf_counter()
    texts = substrindex.read(*corpus, **reading) if corpus else substrindex.read(*sample_files())
    word_lists = {path: read_words(path, reading["encoding"]) for path in words or ()}
    with changing() as progress:
        index = substrindex.build(
            texts,
            output or DEFAULT_INDEX,
            replace=output is not None,
            view=view,
            clusters=clusters,
            rank=rank,
            min_count=min_count,
            min_length=min_length,
            max_length=max_length,
            unit=unit,
            normalize=normalize,
            words=[word for listed in word_lists.values() for word in listed],
            paper=paper,
            dedupe=dedupe,
            seed=seed,
            threads=threads,
            memory=memory,
            scheduler=scheduler,
            progress=progress,
        )
    with reporting_change():
        for path, listed in word_lists.items():
            note(words_report(path, listed, dict(zip(listed, index.counts(listed).tolist(), strict=True)).__getitem__))
        summarise(index, texts, "Built", time.perf_counter() - started, as_json)


def summarise(index: "substrindex.Index", texts: "Corpus", verb: str, seconds: float, as_json: bool) -> None:
    info = index.info()
    fields: dict[str, object] = {"fields_indexed": texts.fields_indexed, "fields_left_out": texts.fields_left_out}
    if index.addition:
        fields["addition"] = vars(index.addition)
    if as_json:
        print_json([info.as_dict() | fields | {"seconds": round(seconds, 2)}])
        return
    views = ", ".join(
        f"{name} ({view['clusters']:,} clusters, rank {view['rank']})" for name, view in info.views.items()
    )
    say(f"{verb} {info.path} ({info.bytes / 1e6:,.1f} MB) in {seconds:.1f} s")
    source = " of the bundled sample, since no corpus was named" if info.sample else ""
    say(f"  {info.characters:,} characters in {counted(info.documents, 'document')}{source}")
    say(f"  {info.groups:,} groups, {info.phrases:,} of them whole phrases")
    say(f"  views: {views}")
    if not (mode := index.path.stat().st_mode) & stat.S_IROTH:
        say(f"  it holds the text, and only its owner{' and group' if mode & stat.S_IRGRP else ''} may read it")
    if texts.fields_indexed:
        left_out = ", ".join(texts.fields_left_out) or "none"
        say(f"  fields indexed: {', '.join(texts.fields_indexed)}; left out: {left_out}")
    for attribute in index.attributes():
        say(f"  attribute {in_words(attribute)}")
    if not info.attributes and {name.casefold() for name in texts.fields_left_out} - {"id", "title"}:
        say("  to select or compare by a field that was left out, build with --attribute FIELD")
    example = "徳川家康" if info.sample else next((term.string for term in index.terms(1)), None)
    command = ["clusters"] if example is None else ["query", example]
    place = [] if Path(info.path) == DEFAULT_INDEX else ["-i", info.path]
    say("Next: substrindex " + " ".join(word if word.isalnum() else shlex.quote(word) for word in command + place))
