"""The commands for finding words: `terms` and `expand`."""

from pathlib import Path
from typing import Annotated

import typer

from .input_options import EncodingOption
from .options import DEFAULT_INDEX, IndexOption, ViewOption, open_index
from .output import CsvFlag, JsonFlag
from .reviews import DecisionsOption, Review, ReviewOption


def terms(
    index: IndexOption = DEFAULT_INDEX,
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", min=0, help="How many; 0 for all.")] = 100,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Leave out these words: one a line, or a table's first column. Repeatable."),
    ] = None,
    cluster: Annotated[int | None, typer.Option(metavar="ID", help="Only the terms of this cluster.")] = None,
    min_count: Annotated[int, typer.Option(metavar="N", help="Only terms that occur N times or more.")] = 1,
    min_length: Annotated[int, typer.Option(metavar="N", help="Only terms of N symbols or more.")] = 1,
    against: Annotated[
        Path | None,
        typer.Option(metavar="OTHER.h5", help="Rank by what is new or typical here, compared with that index."),
    ] = None,
    decisions: DecisionsOption = None,
    output: ReviewOption = None,
    view: ViewOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List the corpus's words and phrases, the most term-like first.

    Example: substrindex terms --exclude dictionary.csv --min-length 3
    """
    from substrindex.corpus.readers.word_lists import read_words
    from substrindex.decisions import STRINGS

    opened, other = open_index(index), open_index(against) if against else None
    known = [word for path in exclude or () for word in read_words(path, encoding)]
    review = Review(STRINGS, decisions, output, encoding)
    found = opened.terms(
        limit or None,
        exclude=known,
        cluster=cluster,
        min_count=min_count,
        min_length=min_length,
        against=other,
        decisions=review.verdicts,
        view=view,
    )
    columns = ["string", "score", "count", "documents", "cluster", "example"]
    review.show(map(vars, found), columns, index, as_json, as_csv)


def expand(
    seeds: Annotated[
        list[str] | None, typer.Argument(metavar="[SEED]...", help="Strings of one kind; rare or unseen ones too.")
    ] = None,
    unlike: Annotated[
        list[str] | None,
        typer.Option("--not", metavar="STRING", help="A string of a kind that is not wanted. Repeatable."),
    ] = None,
    index: IndexOption = DEFAULT_INDEX,
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", help="How many.")] = 30,
    decisions: DecisionsOption = None,
    output: ReviewOption = None,
    view: ViewOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List more things of the seeds' kind.

    Example: substrindex expand 浄土宗 臨済宗 日蓮宗
    """
    from substrindex.decisions import STRINGS

    opened, review = open_index(index), Review(STRINGS, decisions, output, encoding)
    found = opened.expand(seeds or (), limit, unlike=unlike or (), decisions=review.verdicts, view=view)
    records = (neighbor._asdict() | {"count": opened.count(neighbor.string)} for neighbor in found)
    review.show(records, ["string", "similarity", "count"], index, as_json, as_csv)
