"""The `build` command."""

import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import substrindex

from .input_options import reads_corpus
from .options import DEFAULT_INDEX, MemoryOption, SchedulerOption, ThreadsOption, open_index
from .output import JsonFlag, counted, print_json, say
from .progress import showing_progress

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

    started = time.perf_counter()
    texts = substrindex.read(*corpus, **reading) if corpus else substrindex.read(*sample_files())
    if output is None:
        _refuse_to_replace(DEFAULT_INDEX)
    with showing_progress() as progress:
        index = substrindex.build(
            texts,
            output or DEFAULT_INDEX,
            view=view,
            clusters=clusters,
            rank=rank,
            min_count=min_count,
            min_length=min_length,
            max_length=max_length,
            unit=unit,
            normalize=normalize,
            paper=paper,
            dedupe=dedupe,
            seed=seed,
            threads=threads,
            memory=memory,
            scheduler=scheduler,
            progress=progress,
        )
    summarise(index, texts, "Built", time.perf_counter() - started, as_json)


def _refuse_to_replace(path: Path) -> None:
    from substrindex.store import holds

    if holds(path, "index") and not open_index(path).info().sample:
        raise substrindex.StoreError(
            f"{path}: it is an index of your own; choose another name with -o, or replace it with -o {path}"
        )


def summarise(index: "substrindex.Index", texts: "Corpus", verb: str, seconds: float, as_json: bool) -> None:
    info = index.info()
    fields = {"fields_indexed": texts.fields_indexed, "fields_left_out": texts.fields_left_out}
    if as_json:
        print_json([info.as_dict() | fields | {"seconds": round(seconds, 2)}])
        return
    views = ", ".join(
        f"{name} ({view['clusters']:,} clusters, rank {view['rank']})" for name, view in info.views.items()
    )
    say(f"{verb} {info.path} ({info.bytes / 1e6:,.1f} MB) in {seconds:.1f} s")
    say(f"  {info.characters:,} characters in {counted(info.documents, 'document')}")
    say(f"  {info.groups:,} groups, {info.phrases:,} of them whole phrases")
    say(f"  views: {views}")
    if texts.fields_indexed:
        left_out = ", ".join(texts.fields_left_out) or "none"
        say(f"  fields indexed: {', '.join(texts.fields_indexed)}; left out: {left_out}")
    example = "徳川家康" if info.sample else next((term.string for term in index.terms(1)), None)
    command = ["clusters"] if example is None else ["query", example]
    place = [] if Path(info.path) == DEFAULT_INDEX else ["-i", info.path]
    say("Next: substrindex " + " ".join(word if word.isalnum() else shlex.quote(word) for word in command + place))
