import random

import numpy as np
import pytest

import substrindex
from substrindex.corpus.kinds import point_kinds
from substrindex.corpus.normalization import code_points
from substrindex.words.cuts import FORBIDDEN, FORCED, cuts_of
from substrindex.words.segments import split_segments
from substrindex.words.wholeness import FRAGMENT_TIER, LOOSE_TIER, WHOLE_TIER


def kinds_of(text):
    return point_kinds(code_points(text)).astype(np.uint8)


@pytest.mark.parametrize(
    "marked", ["it's|　|2.5kg|.", "「|関ヶ?原|」", "サーバー?で?き?る", "Kannon-do|,| |a", "人々?の"]
)
def test_unicode_settles_some_cuts(marked):
    text = marked.replace("|", "").replace("?", "")
    signs = [{FORCED: "|", FORBIDDEN: ""}.get(cut, "?") for cut in cuts_of(kinds_of(text))[1:-1]]
    assert "".join(character + sign for character, sign in zip(text, [*signs, ""], strict=True)) == marked


def test_segments_cover_any_text_and_obey_unicode(sample_index):
    stored, generator = sample_index.stored_view().text, random.Random(0)
    parts = ["徳川家康", "は", "サーバー", "ABC", " ", "。", "😀", "2.5", "ー", "した", "\n", "城" * 40]
    for size in (0, 1, 5, 400):
        text = "".join(generator.choices(parts, k=size))
        bounds, slots = split_segments(stored.tree, stored.alphabet.encode_many([text])[0], kinds_of(text))
        cuts = cuts_of(kinds_of(text))
        assert (bounds[0], bounds[-1], len(slots)) == (0, len(text), len(bounds) - 1)
        assert (np.diff(bounds) > 0).all()
        assert set(np.flatnonzero(cuts == FORCED)) <= set(bounds) <= set(np.flatnonzero(cuts != FORBIDDEN))


@pytest.mark.parametrize(
    ("string", "tier"),
    [("徳川家康", WHOLE_TIER), ("関ヶ原の戦い", WHOLE_TIER), ("徳川家康は", LOOSE_TIER), ("豊臣秀", FRAGMENT_TIER)],
)
def test_tiers(sample_index, string, tier):
    assert sample_index.stored_view().text.phrases.tiers()[sample_index.lookup(string).group] == tier


def test_particles_are_function_words_and_frequent_names_are_not(sample_index):
    words = sample_index.stored_view().text.function_words
    assert set("のはがをに") <= words
    assert not any(word.endswith("康") for word in words)


def test_english_neighbors_are_whole_words(tmp_path):
    generator = random.Random(1)
    animals, foods = ["cat", "dog", "horse", "rabbit", "sheep", "goat"], ["bread", "rice", "cheese", "barley", "soup"]
    frames = [
        "The {0} slept near the barn.",
        "A farmer fed his {0} with {1}.",
        "We cooked {1} for dinner.",
        "Is that {0} tame?",
    ]
    sentences = [
        generator.choice(frames).format(generator.choice(animals), generator.choice(foods)) for _ in range(1500)
    ]
    index = substrindex.build([" ".join(sentences[i : i + 10]) for i in range(0, 1500, 10)], tmp_path / "en.h5")
    assert {neighbor.string for neighbor in index.neighbors("horse", 5)} == set(animals) - {"horse"}
