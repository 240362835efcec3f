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


def test_a_stem_is_listed_only_with_its_ending(sample_index):
    tiers = sample_index.stored_view().text.phrases.tiers()
    assert tiers[sample_index.lookup("置か").group] == FRAGMENT_TIER
    assert tiers[sample_index.lookup("置かれた").group] == WHOLE_TIER


def test_given_words_are_whole_terms_however_rare_or_common(tmp_path):
    texts = [f"{name}の店で{food}を食べた。" for name in ("山田", "佐藤", "鈴木") for food in ("寿司", "蕎麦")] * 9
    given = ["の", "店で", "寿司を食", "幻の酒"]
    index = substrindex.build([*texts, "幻の酒がある。"], tmp_path / "given.h5", words=given)
    assert set(given) <= {term.string for term in index.terms(None, min_count=1)}
    assert index.stored_view().text.phrases.tiers()[index.lookup("店で").group] == WHOLE_TIER


def test_text_with_no_words_has_neighbors(tmp_path):
    generator = random.Random(0)
    index = substrindex.build(["".join(generator.choices("ACGT", k=200)) for _ in range(100)], tmp_path / "dna.h5")
    found = [neighbor.string for neighbor in index.neighbors("ACGT", 5)]
    assert len(found) == 5
    assert all(map(index.count, found))
