import random

import pytest

import substrindex
from substrindex.words.wholeness import FRAGMENT_TIER, LOOSE_TIER, WHOLE_TIER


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
