"""The commands that look into an index: `query`, `clusters` and `info`."""

import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from .input_options import EncodingOption
from .options import DEFAULT_INDEX, IndexOption, RawFlag, ViewOption, open_index
from .output import JsonFlag, print_json, print_records, say


def query(
    strings: Annotated[list[str], typer.Argument(metavar="STRING...", help="Any strings; - reads a string a line.")],
    index: IndexOption = DEFAULT_INDEX,
    view: ViewOption = None,
    k: Annotated[int, typer.Option("--neighbors", "-k", metavar="K", help="How many neighbors to show.")] = 10,
    raw: RawFlag = False,
    exact: Annotated[bool, typer.Option("--exact", help="Scan every cluster for neighbors.")] = False,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a string's count, group, cluster, neighbors and features.

    Example: substrindex query 徳川家康
    """
    from .screen import print_answer

    opened = open_index(index)
    for number, string in enumerate(_with_stdin(strings, encoding)):
        answer = opened.query(string, k, view=view, raw=raw, exact=exact)
        if as_json:
            print_json([answer.as_dict()])
        else:
            print_answer(answer, opened.stored_view().text.alphabet.gap, first=number == 0)
        sys.stdout.flush()  # A program that feeds stdin waits for each answer.


def _with_stdin(strings: list[str], encoding: str | None) -> Iterator[str]:
    for string in strings:
        if string == "-":
            from substrindex.corpus.readers.files import read_lines

            yield from (line for _, line in read_lines("-", encoding))
        else:
            yield string


def clusters(
    cluster: Annotated[int | None, typer.Argument(metavar="[CLUSTER]", help="List this cluster's members.")] = None,
    index: IndexOption = DEFAULT_INDEX,
    view: ViewOption = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit", "-n", metavar="N", help="Members to show: by default 8 of each cluster, or all of one."
        ),
    ] = None,
    raw: RawFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """List the clusters with typical members, or one cluster's members.

    Example: substrindex clusters 12
    """
    opened = open_index(index)
    if cluster is None:
        listed = opened.clusters(8 if limit is None else limit, view=view, raw=raw)
        print_records((each.as_dict() for each in listed), ["cluster", "groups", "phrases", "members"], as_json=as_json)
    else:
        members = opened.members(cluster, limit, view=view, raw=raw)
        print_records((each.as_dict() for each in members), ["similarity", "count", "string"], as_json=as_json)


def info(
    index: IndexOption = DEFAULT_INDEX,
    verify: Annotated[bool, typer.Option("--verify", help="Check every byte against its checksum.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Describe an index.

    Example: substrindex info --verify
    """
    opened = open_index(index)
    if verify:
        opened.verify()
    described: dict[str, Any] = opened.info().as_dict() | ({"verified": True} if verify else {})
    if as_json:
        print_json([described])
        return
    views = described.pop("views")
    for name, value in (described | {f"view {name}": view for name, view in views.items()}).items():
        say(f"{name.replace('_', ' '):16}{_in_words(value)}")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            f"{name.replace('_', ' ')} {_in_words(each)}" for name, each in value.items() if each is not None
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else str(value)
