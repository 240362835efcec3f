"""The word model, the text's words, and each group's phrase."""

from typing import TYPE_CHECKING

from substrindex.arrays import Floats
from substrindex.store import Store, pack_strings
from substrindex.words.sequence import Words, WordSequence
from substrindex.words.wholeness import Phrases

if TYPE_CHECKING:
    from substrindex.store.writer import Writer
    from substrindex.words.model import WordModel


def save_word_model(out: "Writer", model: "WordModel") -> None:
    out.put("word_model/table", model.table)
    out.put("word_model/entries", model.weights.entries)
    out.put("word_model/spelling", model.weights.spelling)
    out.put("word_model/lengths", model.weights.lengths)
    out.put("word_model/sizes", model.weights.sizes)
    out.put("word_model/gaps", model.weights.gaps)
    out.put("word_model/reserved", model.reserved)


def load_word_model(store: Store) -> "WordModel":
    """Its kernels check no index, so its bytes are checked here."""
    from substrindex.words.lattice import Weights
    from substrindex.words.model import WordModel

    weights = Weights(
        store["word_model/entries"],
        store["word_model/spelling"],
        store["word_model/lengths"],
        store["word_model/sizes"],
        store["word_model/gaps"],
    )
    model = WordModel(store["word_model/table"], weights, store["word_model/reserved"])
    store.check(model.table, *weights, model.reserved)
    return model


def save_given_words(out: "Writer", given: list[str]) -> None:
    """The user's own, normalised."""
    out.put("words/given", pack_strings(given))


def load_given_words(store: Store) -> list[str]:
    return store.strings("words/given").tolist()


def save_words(out: "Writer", words: Words) -> None:
    out.put("words/numbers", words.sequence.numbers)
    out.put("words/bases", words.sequence.bases)
    out.put("words/ranks", words.sequence.ranks)
    out.put("words/examples", words.examples)
    out.put("words/counts", words.counts)
    out.put("words/is_function_word", words.is_function_word)
    out.put("words/termhood", words.termhood)


def load_words(store: Store) -> Words:
    return Words(
        WordSequence(store["words/numbers"], store["words/bases"], store["words/ranks"]),
        store["words/examples"],
        store["words/counts"],
        store["words/is_function_word"],
        store["words/termhood"],
    )


def save_phrases(out: "Writer", phrases: Phrases, termhood: Floats) -> None:
    out.put("phrases/offsets", phrases.offsets)
    out.put("phrases/lengths", phrases.lengths)
    out.put("phrases/edges", phrases.edges)
    out.put("phrases/wholeness", phrases.wholeness)
    out.put("phrases/termhood", termhood)


def load_phrases(store: Store) -> tuple[Phrases, Floats]:
    """With each one's termhood."""
    phrases = Phrases(
        store["phrases/offsets"], store["phrases/lengths"], store["phrases/edges"], store["phrases/wholeness"]
    )
    return phrases, store["phrases/termhood"]
