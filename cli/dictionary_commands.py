"""The commands that make dictionaries: `terms`, `variants` and `expand`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from substrindex.errors import OptionError

from .dictionary_output import DictionaryOption, ForceFlag, OutputOption, check_output, deliver
from .input_options import EncodingOption
from .options import DEFAULT_INDEX, ByOption, IndexOption, LimitOption, ViewOption, WhereOption, open_index
from .output import CsvFlag, JsonFlag, note
from .reviews import DecisionsOption, Review, ReviewOption


def terms(
    index: IndexOption = DEFAULT_INDEX,
    limit: LimitOption = 100,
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
    where: WhereOption = None,
    by: ByOption = None,
    unknown_to: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only what mecab, sudachi or jieba gets wrong, with its cuts.")
    ] = None,
    dictionary: DictionaryOption = None,
    decisions: DecisionsOption = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="Write a user dictionary for mecab, sudachi, kuromoji, nori or jieba: "
            "of the accepted terms, or with no --decisions of those listed.",
        ),
    ] = None,
    output: OutputOption = None,
    force: ForceFlag = False,
    view: ViewOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List the corpus's words and phrases, the most term-like first.

    With --where or --by, list those that mark these documents against the others, N for each value.

    Example: substrindex terms --unknown-to mecab -o review.csv
    """
    from substrindex.corpus.readers.word_lists import read_words, words_report
    from substrindex.decisions import STRINGS

    check_output(to, as_json or as_csv)
    opened, other = open_index(index), open_index(against) if against else None
    review = Review(STRINGS, decisions, None if to else output, encoding)
    known = {path: read_words(path, encoding, every_row=True) for path in exclude or ()}
    for path, words in known.items():
        note(words_report(path, words, opened.count))

    if where or by:
        from .corpus_output import print_key_terms

        if against or unknown_to or dictionary or decisions or to or output:
            raise OptionError(
                "--where and --by list what marks some documents; drop --against, --unknown-to, --dictionary,"
                " --decisions, --to and -o, and save the list with --csv"
            )
        excluded = [word for words in known.values() for word in words]
        narrowing: dict[str, Any] = {"cluster": cluster, "min_count": min_count, "min_length": min_length}
        marking = opened.key_terms(by, limit or None, where=where, exclude=excluded, view=view, **narrowing)
        print_key_terms(opened, marking, by, where, as_json, as_csv)
        return

    def listed() -> list[dict[str, Any]]:
        found = opened.terms(
            limit or None,
            exclude=[word for words in known.values() for word in words],
            cluster=cluster,
            min_count=min_count,
            min_length=min_length,
            against=other,
            unknown_to=unknown_to,
            dictionary=(dictionary or ()) if unknown_to or not to else (),
            decisions=review.verdicts,
            view=view,
        )
        return list(map(vars, found))

    if to:
        from substrindex.exports.user_dictionary import user_dictionary

        chosen = review.accepted_rows() if decisions else [{"string": term["string"]} for term in listed()]
        own = dictionary if dictionary and unknown_to in (None, to) else ()
        deliver(user_dictionary(opened, chosen, to, dictionary=own), to, output, [index, *review.paths, *known], force)
        return
    findings = ["cut", "pos", "reading"] if unknown_to else ["cluster"]
    review.show(listed(), ["string", "score", "count", "documents", *findings, "example"], index, as_json, as_csv)


def variants(
    index: IndexOption = DEFAULT_INDEX,
    limit: LimitOption = 100,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only case, spacing, accent, kana, long-mark, okurigana, kana-for-kanji, kanji, numeral, typo, "
            "abbreviation, latin or synonym. Repeatable.",
        ),
    ] = None,
    min_count: Annotated[int, typer.Option(metavar="N", help="Only variants that occur N times or more.")] = 2,
    decisions: DecisionsOption = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="Write synonyms for solr, normal forms for sudachi, or the words for mecab, kuromoji, nori or jieba: "
            "of the accepted pairs, or with no --decisions of those listed.",
        ),
    ] = None,
    dictionary: DictionaryOption = None,
    output: OutputOption = None,
    force: ForceFlag = False,
    view: ViewOption = None,
    encoding: EncodingOption = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
) -> None:
    """List the ways that one thing is written, the likeliest pairs first.

    Example: substrindex variants --kind kana --kind long-mark -o pairs.csv
    """
    from substrindex.decisions import PAIRS

    check_output(to, as_json or as_csv, "solr")
    if dictionary and to in (None, "solr"):
        raise OptionError("--dictionary is a tokenizer's; name that with --to")
    opened, review = open_index(index), Review(PAIRS, decisions, None if to else output, encoding)
    if to and decisions:
        records: list[dict[str, Any]] = review.accepted_rows()
    else:
        found = opened.variants(
            limit or None, kind=kind or (), min_count=min_count, decisions=review.verdicts, view=view
        )
        records = list(map(vars, found))
    if to:
        from substrindex.exports.synonyms import synonym_file

        pairs = [(record["string"], record["variant"]) for record in records]
        rejected = [pair for pair, accepted in review.verdicts.items() if not accepted]
        file = synonym_file(opened, pairs, to, rejected=rejected, dictionary=dictionary or ())
        deliver(file, to, output, [index, *review.paths], force)
        return
    review.show(
        records, ["string", "variant", "kind", "score", "count", "variant_count", "example"], index, as_json, as_csv
    )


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
    text = opened.stored_view().text  # A model has no `count`, but knows that of each string that it lists.
    records = (neighbor._asdict() | {"count": text.find(neighbor.string).size} for neighbor in found)
    review.show(records, ["string", "similarity", "count"], index, as_json, as_csv)
