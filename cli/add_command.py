"""The `add` command."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

import substrindex

from .build_command import summarise
from .changes import UNCHANGED, changing, reporting_change
from .input_options import reads_corpus
from .options import DEFAULT_INDEX, MemoryOption, SchedulerOption, ThreadsOption
from .output import JsonFlag, counted, say


@reads_corpus
def add(
    corpus: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Files or folders; - is stdin.")],
    index: Annotated[Path, typer.Option("--index", "-i", metavar="FILE", help="The index to add to.")] = DEFAULT_INDEX,
    threads: ThreadsOption = None,
    memory: MemoryOption = None,
    scheduler: SchedulerOption = None,
    *,
    reading: dict[str, Any],
    as_json: JsonFlag = False,
) -> None:
    """Add documents to an index. Stored strings keep their vectors and clusters.

    What the index has already is skipped. If that is everything, the exit status is 3.

    Example: substrindex add news.jsonl -i wiki.h5
    """
    started = time.perf_counter()
    texts = substrindex.read(*corpus, **reading)
    with changing() as progress:
        grown = substrindex.add(texts, index, threads=threads, memory=memory, scheduler=scheduler, progress=progress)
    assert grown.addition
    documents_added, skipped = grown.addition.documents, grown.addition.skipped
    with reporting_change():
        if skipped and not as_json:
            say(f"Skipped {counted(skipped, 'document')} that the index has already")
        if documents_added and not as_json:
            added = grown.info().added
            say(f"Added since the fit: {added['characters']:,} characters in {added['documents']:,} documents")
        summarise(grown, texts, "Updated" if documents_added else "Kept", time.perf_counter() - started, as_json)
    if not documents_added:
        raise typer.Exit(UNCHANGED)
