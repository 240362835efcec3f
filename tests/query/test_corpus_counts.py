"""Every count of a corpus study against brute force: under both units, with and without `where`, and after `add`."""

import math
import random
from collections import Counter
from itertools import pairwise

import pytest
from random_corpora import CONDITIONS, make
from scipy.stats import chi2_contingency

from substrindex.corpus.kinds import DIGIT, LETTER, SCRIPT, character_kind

under_each_condition = pytest.mark.parametrize("where", CONDITIONS, ids=str)


@pytest.fixture(scope="module", params=[("char", False), ("char", True), ("word", False), ("word", True)], ids=str)
def made(request, tmp_path_factory):
    return make(tmp_path_factory.mktemp("made") / "made.h5", *request.param)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    for module in ("selection", "tallies", "comparisons", "collocations", "search"):
        monkeypatch.setattr(f"substrindex.query.corpus.{module}.BLOCK", 40)
    monkeypatch.setattr("substrindex.query.corpus.tallies._WORDS_AT_ONCE", 100)
    monkeypatch.setattr("substrindex.query.corpus.documents._AT_ONCE", 16)
    monkeypatch.setattr("substrindex.query.corpus.concordance._SORTED_AT_ONCE", 3)


def has_letter(symbols):
    return any(character_kind(character) & SCRIPT >= DIGIT for character in "".join(symbols))


def test_documents_come_back_as_they_came(made):
    documents = list(made.index.documents())
    assert [each.text for each in documents] == made.texts
    assert [each.attributes.get("rating") for each in documents] == made.ratings
    assert [(each.id, each.line) for each in documents] == [(f"d{n}", n + 1) for n in range(len(documents))]
    assert made.index.document("d77") == made.index.document(77) == documents[77]


def test_a_line_is_a_stretch_of_its_document_at_its_offset_and_line(made):
    for string in made.strings(0, 25):
        for line in made.index.concordance(string, None, width=4):
            text = made.texts[line.document]
            assert text[line.offset :].startswith(line.string)
            assert made.join(made.split(string)) in made.join(made.split(line.string))
            assert line.line == line.document + 1 + text.count("\n", 0, line.offset)
            trimmed = str.strip if made.unit == "word" else str
            assert trimmed(text[: line.offset]).endswith(trimmed(line.before))
            assert trimmed(text[line.offset + len(line.string) :]).startswith(trimmed(line.after))


def test_what_is_listed_is_in_the_documents(made):
    index, whole = made.index, "\0".join(made.texts)
    listed = [each.string for cluster in range(5) for raw in (True, False) for each in index.members(cluster, raw=raw)]
    listed += [
        each.string for each in index.collocations("の", None) + index.search("* の" if made.unit == "word" else "*の")
    ]
    assert len(listed) > 50 and [string for string in listed if string not in whole] == []


@under_each_condition
def test_counts_rates_and_sides(made, where):
    index, strings, selected = made.index, made.strings(1, 12), made.selected(where)
    assert index.counts(strings, where=where).tolist() == [len(made.occurrences(each, where)) for each in strings]
    for string in strings:
        found = made.occurrences(string, where)
        assert index.count(string, where=where) == len(found)
        assert [each.document for each in index.concordance(string, None, where=where)] == [n for n, _, _ in found]
        right = Counter("".join(made.symbols[n][end : end + 1]) for n, _, end in found)
        assert [each.occurrences for each in index.sides(string, 99, where=where).right.symbols] == sorted(
            right.values()
        )[::-1]
        expected = [
            (
                value,
                sum(n in own for n, _, _ in found),
                len({n for n, _, _ in found if n in own}),
                len(own),
                sum(len(made.symbols[n]) for n in own),
            )
            for value in (1, 2, 5, "n/a", None)
            if (own := {n for n in selected if made.ratings[n] == value})
        ]
        rates = index.rates(string, "rating", where=where)
        assert [
            (each.value, each.count, each.documents, each.all_documents, each.symbols) for each in rates
        ] == expected


def test_keyness_is_the_log_likelihood_ratio(made):
    rates = made.index.rates("寺", "shop")
    count, size = sum(each.count for each in rates), sum(each.symbols for each in rates)
    for each in rates:
        table = [
            [each.count, each.symbols - each.count],
            [count - each.count, size - each.symbols - count + each.count],
        ]
        statistic = chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
        assert each.keyness == pytest.approx(
            math.copysign(statistic, each.count / each.symbols - count / size), abs=0.01
        )


@pytest.mark.parametrize("sort", ["left", "right", None])
def test_pages_follow_one_order(made, sort):
    def context(found):
        n, start, end = found
        return () if not sort else (made.symbols[n][end:] if sort == "right" else made.symbols[n][:start][::-1])[:32]

    for string in ("寺", "の"):
        found = made.occurrences(string)
        lines = dict(zip(found, made.index.concordance(string, None), strict=True))
        pages = [made.index.concordance(string, 13, sort=sort, start=start) for start in range(0, len(found) + 20, 13)]
        assert [line for page in pages for line in page] == [lines[each] for each in sorted(found, key=context)]
        assert {page.total for page in pages} == {len(found)}


@pytest.mark.parametrize("within", [0, 3, 1000])
def test_a_second_string_nearby(made, within):
    for string, near in [("寺", "を"), ("の", "の"), ("奈良", "ない")]:
        others = made.occurrences(near)
        expected = [
            n
            for n, start, end in made.occurrences(string)
            if any(m == n and (0 <= start - b <= within or 0 <= a - end <= within) for m, a, b in others)
        ]
        assert [each.document for each in made.index.concordance(string, None, near=near, within=within)] == expected


def words_of(made, n):
    return [made.symbols[n][a:b] for a, b in made.words[n]]


def is_numbered(made):
    """The words that the index lists."""
    return set(map(made.split, made.index.table(k=None).columns)) | set(
        map(made.split, made.index.stored_view().text.function_words)
    )


@under_each_condition
@pytest.mark.parametrize(("side", "window", "whole"), [("both", 3, False), ("left", 1, False), ("right", 5, True)])
def test_collocations(made, where, side, window, whole):
    def ends_sentence(word):
        return not has_letter(word) and word[-1][-1] in "。.\n"

    frequency = Counter(word for n in made.selected(where) for word in words_of(made, n) if not ends_sentence(word))
    numbered = is_numbered(made)
    for string in made.strings(2, 6):
        found = made.occurrences(string, where)
        if whole:
            found = [(n, a, b) for n, a, b in found if not any(x < at < y for x, y in made.words[n] for at in (a, b))]
        left, right = set(), set()
        for n, start, end in found:
            before = [(a, b) for a, b in made.words[n] if b <= start][::-1] * (side != "right")
            after = [(a, b) for a, b in made.words[n] if a >= end] * (side != "left")
            for spans, seen in ((before, left), (after, right)):
                for a, b in spans[:window]:
                    if ends_sentence(made.symbols[n][a:b]):
                        break
                    seen.add((n, a, made.symbols[n][a:b]))
        counts = [Counter(word for *_, word in each) for each in (left | right, left, right)]
        listed = made.index.collocations(string, None, side=side, window=window, min_count=1, where=where, whole=whole)
        assert listed.occurrences == len(found)
        assert sorted((each.count, each.left, each.right, each.frequency) for each in listed) == sorted(
            (*(each[word] for each in counts), frequency[word])
            for word in counts[0]
            if has_letter(word) and word in numbered
        )
        for each in listed:
            assert each.log_dice == pytest.approx(
                14 + math.log2(2 * each.count / (len(found) + each.frequency)), abs=1e-3
            )
            due = len(left | right) * each.frequency / frequency.total()
            assert each.mi == pytest.approx(math.log2(each.count / due), abs=1e-3)


def matches_from(made, n, at, parts, previous):
    """The edges of each way in which the parts match. None is a slot, and `previous` the part before."""
    symbols, words = made.symbols[n], made.words[n]
    if not parts:
        yield (at,)
        return
    if parts[0] is None:
        ends = [
            end
            for a, b in words
            if a == at or (a < at and previous)
            for end in range(at + 1, b + 1)
            if (end == b or (parts[1:] and parts[1])) and has_letter(symbols[at:end])
        ]
    else:
        ends = [at + len(each) for each in set(map(made.split, parts[0])) if symbols[at : at + len(each)] == each]
    for end in ends:
        yield from ((at, *edges) for edges in matches_from(made, n, end, parts[1:], parts[0]))


def is_within_letters(made, n, at):
    scripts = [character_kind(each[0]) & SCRIPT for each in made.symbols[n][max(at - 1, 0) : at + 1]]
    return made.unit == "char" and scripts in ([LETTER] * 2, [DIGIT] * 2)


@under_each_condition
def test_patterns(made, where, monkeypatch):
    pick, strings = random.Random(3), [each.strip() for each in made.strings(3, 40) if each.strip()] + ["の", "寺"] * 10
    matched = 0
    for _ in range(25):
        monkeypatch.setattr("substrindex.query.corpus.search._MOST_COMBINATIONS", pick.choice([1, 64]))
        shape = pick.choice(["*t", "t*", "*t*", "t*t", "**t", "t**", "c", "c*", "*ct", "cc", "c*c", "t*c*"])
        parts = [None if each == "*" else pick.sample(strings, 1 if each == "t" else 4) for each in shape]
        pattern = made.join(
            "*" if not each else each[0] if len(each) == 1 else "{" + "|".join(each) + "}" for each in parts
        )
        found = [
            (n, edges)
            for n in made.selected(where)
            for at in range(len(made.symbols[n]))
            for edges in matches_from(made, n, at, parts, None)
            if not any(parts[end] and is_within_letters(made, n, edges[end]) for end in (0, -1))
        ]
        fills = Counter(tuple(made.symbols[n][a:b] for a, b in pairwise(edges)) for n, edges in found)
        hits = made.index.search(pattern, None, where=where)
        assert [hit.count for hit in hits] == sorted(fills.values(), reverse=True), pattern
        assert (hits.total, hits.occurrences) == (len(fills), len(found))
        assert made.index.search(pattern, 3, where=where) == hits[:3]
        for hit, (fill, _) in zip(hits, fills.most_common(), strict=True):
            assert len(hit.slots) == len(shape) - shape.count("t") and hit.anywhere >= hit.count
            assert hit.count > 0 and (len(fills) > 1 or made.join(sum(fill, ())) in made.join(made.split(hit.string)))
        whole = Counter((made.join(sum(fill, ())), count) for fill, count in fills.items())
        plain = Counter((made.join(made.split(hit.string)), hit.count) for hit in hits if not {*hit.string} & {*"㈱…ำ"})
        assert not plain - whole, pattern
        stretches = sorted({(n, edges[0], edges[-1]) for n, edges in found})
        assert [line.document for line in made.index.matches(pattern, None, where=where)] == [n for n, *_ in stretches]
        matched += len(found)
    assert bool(matched) == bool(made.selected(where))


@under_each_condition
def test_tables(made, where):
    selected, strings = made.selected(where), made.strings(4, 8)
    table = made.index.table(strings, where=where)
    found = [Counter(n for n, _, _ in made.occurrences(string)) for string in strings]
    assert table.documents.tolist() == selected
    assert table.counts.toarray().tolist() == [[each[n] for each in found] for n in selected]
    table = made.index.table(k=6, where=where)
    words = [made.split(word) for word in table.columns]
    assert table.counts.toarray().tolist() == [[words_of(made, n).count(word) for word in words] for n in selected]


@pytest.mark.parametrize(("by", "where"), [("shop", None), ("shop", "rating<=2"), (None, "rating<=2")])
def test_key_terms_have_both_counts(made, by, where):
    keys, selected = made.index.key_terms(by, None, where=where), set(made.selected(where))
    assert len(keys) > 3
    for key in keys:
        own = {n for n in selected if not by or made.shops[n] == key.value}
        found = [n for n, _, _ in made.occurrences(key.string, where if by else None)]
        inside = [n for n in found if n in own]
        assert (key.count, key.elsewhere, key.documents) == (len(inside), len(found) - len(inside), len(set(inside)))
        assert any(key.example in made.texts[n] for n in own) and key.keyness >= 0
    assert made.index.key_terms(by, 2, where=where)[:2] == keys[:2]
    assert keys[0].string not in [
        each.string for each in made.index.key_terms(by, where=where, exclude=[keys[0].string])
    ]


def test_classes_count_their_words(made):
    lookups = {word: made.index.lookup(made.join(word)) for word in is_numbered(made) if has_letter(word)}
    cluster_of = {word: each.cluster for word, each in lookups.items() if each.group is not None}
    rows = [Counter(map(cluster_of.get, words_of(made, n))) for n in range(len(made.texts))]
    assert made.index.table(classes=True).counts.toarray().tolist() == [[row[c] for c in range(5)] for row in rows]
    keys = made.index.key_clusters("shop", None, where="rating<=2")
    assert keys
    for key in keys:
        sides = [
            [n for n in made.selected("rating<=2") if (made.shops[n] == key.value) == own] for own in (True, False)
        ]
        assert [key.count, key.elsewhere] == [sum(rows[n][key.cluster] for n in side) for side in sides]
        assert key.keyness >= 0 and key.log_ratio >= 0 and key.members
