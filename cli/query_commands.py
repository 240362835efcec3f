"""The commands that look into an index: `query`, `clusters` and `info`."""

import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from substrindex.errors import OptionError

from .input_options import EncodingOption
from .options import DEFAULT_INDEX, ByOption, IndexOption, RawFlag, ViewOption, WhereOption, open_index
from .output import CsvFlag, JsonFlag, print_json, print_records, say


def query(
    strings: Annotated[list[str], typer.Argument(metavar="STRING...", help="Any strings; - reads a string a line.")],
    index: IndexOption = DEFAULT_INDEX,
    view: ViewOption = None,
    k: Annotated[int, typer.Option("--neighbors", "-k", metavar="K", help="How many neighbors to show.")] = 10,
    raw: RawFlag = False,
    exact: Annotated[bool, typer.Option("--exact", help="Scan every cluster for neighbors.")] = False,
    where: WhereOption = None,
    by: ByOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a string's count, group, cluster, neighbors and features.

    With --where or --by, its rate in those documents too. Neighbors and features stay those of the whole corpus.

    Example: substrindex query 徳川家康
    """
    from substrindex.query.records import plain

    from .screen import print_answer

    opened = open_index(index)
    for number, string in enumerate(_with_stdin(strings, encoding)):
        answer = opened.query(string, k, view=view, raw=raw, exact=exact)
        rates = opened.rates(string, by, where=where) if where or by else None
        if as_json:
            counts = {"count": sum(each.count for each in rates), "rates": plain(rates)} if rates is not None else {}
            print_json([answer.as_dict() | counts])
        else:
            alphabet, selected = opened.stored_view().text.alphabet, sum(each.count for each in rates or ())
            print_answer(answer, alphabet.gap, number == 0, selected if where else None)
            if rates is not None:
                from .corpus_output import print_rates

                print()
                print_rates(rates, by or "where", alphabet.unit)
        if not answer.count and not set(string).isdisjoint("*＊|｜~～〜"):
            from .corpus_output import note_if_pattern

            note_if_pattern(opened, string)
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
    where: WhereOption = None,
    by: ByOption = None,
    top: Annotated[
        int, typer.Option(metavar="N", min=0, help="With --by or --where: clusters for each value; 0 for all.")
    ] = 10,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List the clusters with typical members, or one cluster's members.

    With --by or --where, list the clusters whose words mark those documents against the others.

    Example: substrindex clusters 12
    """
    opened = open_index(index)
    if cluster is not None and by:
        raise OptionError("--by compares all the clusters; drop the cluster's number, or use `query --by` for a member")
    if cluster is None and (by or where):
        if raw:
            raise OptionError("--by and --where count words, not groups; drop --raw")
        from .corpus_output import print_key_clusters

        found = opened.key_clusters(by, top or None, where=where, members=8 if limit is None else limit, view=view)
        print_key_clusters(opened, found, by, where, as_json, as_csv)
    elif cluster is None:
        listed = opened.clusters(8 if limit is None else limit, view=view, raw=raw)
        print_records(
            (each.as_dict() for each in listed),
            ["cluster", "groups", "phrases", "members"],
            as_json=as_json,
            as_csv=as_csv,
        )
    else:
        members = opened.members(cluster, limit, view=view, raw=raw, where=where)
        print_records(
            (each.as_dict() for each in members), ["similarity", "count", "string"], as_json=as_json, as_csv=as_csv
        )


def info(
    index: IndexOption = DEFAULT_INDEX,
    verify: Annotated[bool, typer.Option("--verify", help="Check every byte against its checksum.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Describe an index.

    Example: substrindex info --verify
    """
    from .corpus_output import in_words

    opened = open_index(index)
    if verify:
        opened.verify()
    described: dict[str, Any] = opened.info().as_dict() | ({"verified": True} if verify else {})
    if as_json:
        print_json([described])
        return
    views = described.pop("views")
    del described["attributes"]
    if not described["model"]:
        del described["model"]
    for name, value in (described | {f"view {name}": view for name, view in views.items()}).items():
        say(f"{name.replace('_', ' '):16}{_in_words(value)}")
    for attribute in opened.attributes():
        say(f"{'attribute':16}{in_words(attribute)}")


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            f"{name.replace('_', ' ')} {_in_words(each)}" for name, each in value.items() if each is not None
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else str(value)
