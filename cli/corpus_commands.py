"""The commands that show the corpus."""

from typing import Annotated

import typer

from .options import DEFAULT_INDEX, IndexOption, open_index
from .output import JsonFlag, counted, print_json, print_table, say


def concordance(
    string: Annotated[str, typer.Argument(metavar="STRING")],
    index: IndexOption = DEFAULT_INDEX,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", min=0, help="An even sample of N lines; 0 for all.")
    ] = 20,
    width: Annotated[int, typer.Option(metavar="N", help="Symbols of context on each side.")] = 14,
    as_json: JsonFlag = False,
) -> None:
    """Show a string's occurrences in context, with document titles.

    Example: substrindex concordance 関ヶ原
    """
    opened = open_index(index)
    found = opened.concordance(string, limit or None, width=width)
    if as_json:
        print_json(occurrence.as_dict() for occurrence in found)
        return
    rows = ((each.before, each.string, each.after, each.title or each.id or f"#{each.document}") for each in found)
    if found:
        print_table(["before", "string", "after", "document"], rows, right=["before"])
    say(f"{len(found):,} of {counted(opened.count(string), 'occurrence')}")
