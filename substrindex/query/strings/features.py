"""The contexts that mark a string, as text."""

from bisect import bisect_right

from substrindex.embedding.contexts import SEGMENTS, SOURCE, START, SYMBOLS, WIDTH, top_features
from substrindex.query.records import Feature
from substrindex.query.stored_text import Match
from substrindex.query.stored_view import StoredView
from substrindex.words.sequence import RARE_WORD

_LONGEST_SENTENCE = 200


def features_of(view: StoredView, match: Match) -> list[Feature]:
    if not match.size:
        return []
    contexts = view.quick_embedding.contexts
    counted, occurrences = contexts.count(match.as_ranges()), min(match.size, contexts.occurrences)
    columns, counts = (row for (row,) in top_features(counted, contexts.layout, contexts.shares))
    features, layout = [], contexts.layout.tolist()
    starts = [row[START] for row in layout]
    for column, count in zip(columns.tolist(), counts.tolist(), strict=True):
        block = bisect_right(starts, column) - 1
        context = view.settings.contexts[block]
        if count > 0 and (text := _column_text(view, context, layout[block], column - starts[block])) is not None:
            features.append(Feature(context, text, count, occurrences))
    return features


def _column_text(view: StoredView, context: str, block: list[int], number: int) -> str | None:
    """None for the column that all rare symbols or segments share."""
    text = view.text
    if block[SOURCE] == SYMBOLS:
        return text.alphabet.spellings[number] if number < block[WIDTH] - 1 else None
    if block[SOURCE] == SEGMENTS:
        start, length = text.words.examples[number].tolist()
        return text.decode(start, start + length) if number != RARE_WORD else None
    if context == "document":
        return text.label(number)
    start, end = view.embedding.contexts.around.parts[number : number + 2].tolist()
    return text.decode(start, min(end, start + _LONGEST_SENTENCE)).strip()
