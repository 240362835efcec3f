"""Quality floors on small generated corpora."""

import json
import random
import re
from itertools import accumulate, pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

import substrindex

FRAMES = Path(__file__).parents[2] / "fixtures" / "languages" / "frames.json"
LANGUAGES = json.loads(FRAMES.read_text(encoding="utf-8"))["languages"]


def generate(language, size):
    """Documents of a few sentences that return to their nouns, with a bar at each cut that has no space."""
    chance, classes = random.Random(0), language["nouns"] | language["others"]

    def draw(name):
        words = classes[name].split()
        return chance.choices(words, [1 / (rank + 3) for rank in range(len(words))])[0]

    def document():
        topics = {name: draw(name) for name in language["nouns"]}
        frames = "\n".join(chance.sample(language["frames"], 3))
        return re.sub(r"{(\w+)}", lambda slot: (chance.random() < 0.5 and topics.get(slot[1])) or draw(slot[1]), frames)

    return [document() for _ in range(size)]


@pytest.fixture(scope="module", params=LANGUAGES)
def corpus(request, tmp_path_factory):
    language = LANGUAGES[request.param]
    cut = generate(language, 700)
    texts = [document.replace("|", "") for document in cut]
    index = substrindex.build(texts, tmp_path_factory.mktemp("languages") / "index.h5")
    classes = [set(words.split()) for words in language["nouns"].values()]
    return SimpleNamespace(language=language, cut=cut, texts=texts, index=index, classes=classes)


def spans(words):
    return set(pairwise(accumulate(map(len, words), initial=0)))


def terms(index, k):
    return {term.string for term in index.terms(k)}


def test_words(corpus):
    pairs = [
        (spans(cut.replace("|", " ").split()), spans(corpus.index.segment(text)))
        for cut, text in zip(corpus.cut[:200], corpus.texts, strict=False)
    ]
    score = 2 * sum(len(right & found) for right, found in pairs) / sum(len(a) + len(b) for a, b in pairs)
    assert score >= 0.7


def test_function_words(corpus):
    found = corpus.index.stored_view().text.function_words
    assert set(corpus.language["function_words"].split()) <= found
    assert not found & set.union(*corpus.classes)


def test_the_first_terms_are_the_nouns(corpus):
    nouns = set.union(*corpus.classes)
    assert len(nouns & terms(corpus.index, len(nouns))) >= 0.6 * len(nouns)
    assert len(nouns & terms(corpus.index, None)) >= 0.9 * len(nouns)


def test_neighbors_are_of_the_same_class(corpus):
    hits = [
        neighbor.string in words
        for words in corpus.classes
        for word in words
        for neighbor in corpus.index.neighbors(word, 5)
    ]
    assert sum(hits) >= 0.8 * len(hits) > 100


def test_the_order_of_the_documents_has_no_say(corpus, tmp_path):
    ordered = substrindex.build(sorted(corpus.texts), tmp_path / "sorted.h5", view="adjacent")
    assert len(terms(ordered, 30) & terms(corpus.index, 30)) >= 27
