"""A document that arrives in stretches is neither held whole nor searched again and again for a cut."""

from substrindex.corpus import text
from substrindex.corpus.documents import Document
from substrindex.runtime.workers import start_workers


def stretches(*parts):
    return [(Document(part), number == len(parts)) for number, part in enumerate(parts, 1)]


def test_whitespace_between_two_words_is_not_held(monkeypatch):
    monkeypatch.setattr(text, "_BATCH", 100)
    with start_workers(1) as workers:
        encoded = text.encode_corpus(
            stretches("a", *[" \n" * 500] * 100, "b ", " " * 1000, "c"), "word", "none", workers
        )
    assert encoded.alphabet.decode(encoded.symbols[1:-1]) == "a \n b c"
    assert len(encoded.originals.gaps.texts.data) < 1000


def test_a_run_of_combining_marks_is_searched_once(monkeypatch):
    asked, joins_previous = [], text.joins_previous
    monkeypatch.setattr(text, "_BATCH", 10)
    monkeypatch.setattr(text, "joins_previous", lambda character: asked.append(character) or joins_previous(character))
    parts = "a", *["\u0301" * 100] * 20, "bc"
    pieces = [piece for batch in text._batches(stretches(*parts), "char") for piece in batch.pieces]
    assert pieces == ["", "".join(parts[:-1]), "bc"]
    assert len(asked) <= 2003
