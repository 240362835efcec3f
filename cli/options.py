"""The options that several commands have, and the index that they open."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from substrindex import Index

DEFAULT_INDEX = Path("substrindex.h5")

IndexOption = Annotated[Path, typer.Option("--index", "-i", metavar="FILE", help="The index to read.")]
LimitOption = Annotated[int, typer.Option("--limit", "-n", metavar="N", min=0, help="How many; 0 for all.")]
ViewOption = Annotated[
    str | None, typer.Option("--view", metavar="NAME", help="The view to answer from. By default the index's first.")
]
RawFlag = Annotated[bool, typer.Option("--raw", help="Show every group, fragments and extensions too.")]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        "--where", metavar="CONDITION", help="Count only in the documents that meet it, as in 'year>=2020'. Repeatable."
    ),
]
ByOption = Annotated[
    str | None,
    typer.Option("--by", metavar="FIELD", help="Compare the values of an attribute; of a date, FIELD:year or :month."),
]
CutOption = Annotated[
    int | None, typer.Option("--clusters", metavar="K", help="Cut the tree over the clusters into K coarser ones.")
]
ThreadsOption = Annotated[
    int | None, typer.Option("--threads", metavar="N", help="All cores by default. It never changes the result.")
]
MemoryOption = Annotated[
    str | None,
    typer.Option(
        "--memory",
        metavar="SIZE",
        help="The most memory to take, such as 8G; the rest goes through disk. By default half of what there is.",
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="A Dask scheduler, tcp://HOST:PORT, whose workers share the index's folder.",
    ),
]


def open_index(path: Path) -> "Index":
    from substrindex import Index

    return Index(path)
