import pytest


def places(lines):
    return [(line.document, line.offset) for line in lines]


@pytest.mark.parametrize("limit", [0, 1, 7, 50])
def test_a_limit_takes_evenly_spaced_lines_in_corpus_order(sample_index, limit):
    every = sample_index.concordance("の", None, width=3)
    assert places(every) == sorted(places(every))
    assert sample_index.concordance("の", limit, width=3) == [every[i * len(every) // limit] for i in range(limit)]


def test_a_thinned_range_still_gives_an_even_sample(sample_index, monkeypatch):
    every = places(sample_index.concordance("の", None, width=0))
    monkeypatch.setattr("substrindex.query.corpus.concordance._ENOUGH_A_LINE", 1)
    monkeypatch.setattr("substrindex.query.corpus.concordance._ENOUGH_IN_ALL", len(every) // 4)
    shares = [every.index(place) / len(every) for place in places(sample_index.concordance("の", 20))]
    assert shares == pytest.approx([i / 20 for i in range(20)], abs=0.04)
    assert len(set(places(sample_index.concordance("の", len(every) - 1)))) == len(every) - 1


def test_a_width_stops_at_the_edges_of_the_document(sample_index):
    (line,) = sample_index.concordance("徳川家康", 1, width=10**30)
    assert len(line.before) == line.offset
    assert sample_index.count(line.before + line.string + line.after) == 1
