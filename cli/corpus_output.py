"""How lines, rates, selections and attributes are shown."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .output import counted, keep_private, note, print_records, print_table, say

if TYPE_CHECKING:
    from substrindex import Index
    from substrindex.query.corpus.records import Attribute, KeyCluster, KeyTerm, Listing, Rate, StoredDocument
    from substrindex.query.records import Occurrence

MISSING = "(missing)"
_ATTRIBUTES_ON_SCREEN = 3
_KEY_COLUMNS = ("count", "elsewhere", "keyness", "log_ratio")


def print_lines(opened: "Index", lines: "Listing[Occurrence]", start: int | None, as_json: bool, as_csv: bool) -> None:
    """start: how many lines come before these, or None for a sample."""
    summary = f"{len(lines):,} of {counted(lines.total, 'occurrence')}"
    if start is None:
        summary += ", evenly spaced; --start 0 pages through them" * (0 < len(lines) < lines.total)
    elif start + len(lines) < lines.total:
        summary += f"; --start {start + len(lines)} shows the next"
    if as_json or as_csv:
        own = ["before", "string", "after", "document", "id", "title", "file", "line", "row", "offset"]
        columns = attribute_columns(opened, own)
        records = (
            vars(each) | ({} if as_json else {column: each.attributes.get(name) for name, column in columns.items()})
            for each in lines
        )
        keep_private(opened.path)
        print_records(records, [*own, *columns.values()], as_json=as_json, as_csv=as_csv)
        if as_csv and len(lines) < lines.total:
            note(summary)
        return
    names = list(attribute_columns(opened, []))[:_ATTRIBUTES_ON_SCREEN]
    has_source = any(each.file for each in lines)
    rows = (
        [each.before, each.string, each.after, each.title or each.id or f"#{each.document}"]
        + [source_of(each)] * has_source
        + [str(each.attributes.get(name, "")) for name in names]
        for each in lines
    )
    if lines:
        print_table(["before", "string", "after", "document", *["source"] * has_source, *names], rows, right=["before"])
    say(summary)


def source_of(found: "Occurrence | StoredDocument") -> str:
    return found.file + (f":{found.line}" if found.line else f" row {found.row}" if found.row else "")


def attribute_columns(opened: "Index", taken: Sequence[str]) -> dict[str, str]:
    """The heading of each attribute, which gets an underscore if it is taken."""
    from substrindex.query.corpus.attributes import stored_attributes

    return {name: name + "_" * (name in taken) for name in stored_attributes(opened.stored_view().text).names.tolist()}


def note_if_none_selected(opened: "Index", where: list[str] | None) -> None:
    if where and not opened.rates("", where=where)[0].all_documents:
        note(f"{_selection(opened, where)}; `substrindex info` shows the values")


def _selection(opened: "Index", where: list[str] | None) -> str:
    if not where:
        return ""
    every = counted(len(opened.stored_view().text.ids), "document")
    return f"{opened.rates('', where=where)[0].all_documents:,} of {every} meet {' and '.join(where)}"


def note_if_pattern(opened: "Index", string: str) -> None:
    from substrindex.query.corpus.patterns import looks_like_pattern

    if looks_like_pattern(string) and not opened.count(string):
        note(f"the string is taken literally; for a pattern, use: substrindex search {shlex.quote(string)}")


def print_rates(rates: "list[Rate]", heading: str, unit: str) -> None:
    rows = (
        [_shown(each.value), each.count, f"{each.per_million:,.1f}", each.documents, each.all_documents, each.keyness]
        for each in rates
    )
    rate = f"per million {'words' if unit == 'word' else 'characters'}"
    print_table([heading, "count", rate, "documents", "of", "keyness"], rows, right=[rate])


def print_key_terms(
    opened: "Index", found: "list[KeyTerm]", by: str | None, where: list[str] | None, as_json: bool, as_csv: bool
) -> None:
    keep_private(opened.path)
    _print_keys(found, ["value"] * bool(by) + ["string", *_KEY_COLUMNS, "documents", "example"], as_json, as_csv)
    if not (as_json or as_csv):
        _say_compared(opened, by, where, "occurrences", "-n")


def print_key_clusters(
    opened: "Index", found: "list[KeyCluster]", by: str | None, where: list[str] | None, as_json: bool, as_csv: bool
) -> None:
    _print_keys(found, ["value"] * bool(by) + ["cluster", *_KEY_COLUMNS, "members"], as_json, as_csv)
    if not (as_json or as_csv):
        _say_compared(opened, by, where, "words", "--top")


def _say_compared(opened: "Index", by: str | None, where: list[str] | None, things: str, flag: str) -> None:
    others = "the documents with other values" if by else "the other documents"
    if where:
        say(_selection(opened, where))
    say(f"The strongest{' of each value' * bool(by)}; {flag} 0 lists all. `elsewhere` counts {things} in {others}")


def _print_keys(found: "Sequence[KeyTerm | KeyCluster]", columns: list[str], as_json: bool, as_csv: bool) -> None:
    records = (each.as_dict() | ({} if as_json else {"value": _shown(each.value)}) for each in found)
    print_records(records, columns, as_json=as_json, as_csv=as_csv)


def _shown(value: object) -> str:
    return MISSING if value is None else str(value)


def in_words(attribute: "Attribute") -> str:
    """As `rating: numbers in 980 documents, missing in 20; 5 values: 1, 2, 3, 4, 5`."""
    kinds = {
        "numbers": attribute.numbers,
        "dates": attribute.dates,
        "text": attribute.texts,
        "missing": attribute.missing,
    }
    shares = ", ".join(f"{kind} in {count:,}" for kind, count in kinds.items() if count)
    examples = [str(value)[:30] for value in attribute.examples]
    examples[-1:-1] = ["..."] * (attribute.values > len(examples))
    values = f"; {counted(attribute.values, 'value')}: {', '.join(examples)}" if examples else ""
    return f"{attribute.name}: {shares}{values}"
