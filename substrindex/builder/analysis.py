"""Everything that is found in a text before any view: its suffix array, groups, words and phrases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from substrindex.arrays import Floats, Ints, frozen
from substrindex.corpus.alphabet import find_borders
from substrindex.corpus.kinds import LETTER, SCRIPT
from substrindex.corpus.text import Text
from substrindex.embedding.recipes import Writing
from substrindex.embedding.spelling import Speller
from substrindex.errors import InputError
from substrindex.index.documents import Documents, save_documents
from substrindex.index.groups import save_groups
from substrindex.index.settings import save_characters
from substrindex.index.text import save_alphabet, save_tree
from substrindex.index.words import save_given_words, save_phrases, save_word_model, save_words
from substrindex.options import Options
from substrindex.runtime.workers import Workers
from substrindex.store.writer import Writer
from substrindex.suffixes.groups import Ranges, join_groups
from substrindex.suffixes.nodes import find_nodes
from substrindex.suffixes.tree import Tree, build_tree
from substrindex.words.atoms import reserved_table
from substrindex.words.collocations import Corpus
from substrindex.words.constants import PAPER_SAMPLE_ATOMS, SAMPLE_ATOMS
from substrindex.words.given import list_given_words
from substrindex.words.grammar import Grammar, learn_grammar
from substrindex.words.model import WordModel
from substrindex.words.names import find_names
from substrindex.words.phrase_constants import WORDLESS_LENGTH
from substrindex.words.phrases import find_phrases, rate_words
from substrindex.words.sequence import Words
from substrindex.words.trainer import fit_word_model
from substrindex.words.vocabulary import Vocabulary, split_corpus
from substrindex.words.wholeness import Phrases


@dataclass(frozen=True)
class Analysis:
    text: Text
    kinds: Ints
    tree: Tree
    groups: Ranges
    word_model: WordModel | None
    given_words: list[str]
    words: Words
    phrases: Phrases
    termhood: Floats

    @cached_property
    def documents(self) -> Ints:
        """Where each document starts, then the length of the text."""
        return find_borders(self.tree.text) + 1

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.tree.text, self.text.alphabet)

    @cached_property
    def phrase_starts(self) -> Ints:
        """Where one occurrence of each group's phrase starts."""
        starts: Ints = self.tree.suffixes[self.groups.firsts] + self.phrases.offsets
        return starts

    @property
    def writing(self) -> Writing:
        if self.text.alphabet.unit == "word":
            return "words"
        letters = self.text.counts[self.kinds & SCRIPT == LETTER].sum()
        has_words = len(self.words.sequence.numbers) * WORDLESS_LENGTH > len(self.tree.suffixes)
        return "letters" if 2 * letters > len(self.tree.suffixes) and has_words else "unspaced"

    def save(self, out: Writer) -> None:
        """All but the symbols and suffixes, which are saved as soon as they are known."""
        save_characters(out, self.text.characters)
        save_tree(out, self.tree)
        save_alphabet(out, self.text.alphabet, self.kinds)
        save_documents(out, Documents(self.documents, self.text.titles, self.text.ids))
        if self.word_model:
            save_word_model(out, self.word_model)
        save_given_words(out, self.given_words)
        save_words(out, self.words)
        save_groups(out, self.groups)
        save_phrases(out, self.phrases, self.termhood)


class Analyst:
    """The steps of an analysis. An addition overrides those in which it can build on what is stored."""

    def __init__(self, text: Text, suffixes: Ints, model: WordModel | None, options: Options, workers: Workers) -> None:
        self.text, self.suffixes, self.workers = text, suffixes, workers
        self.min_count, self.min_length = options.min_count or 2, options.min_length or 1
        self.max_length = options.max_length
        self.kinds = text.alphabet.kinds()
        self.word_model, self.given_words = model, _given_words(text, options)

    def run(self) -> Analysis:
        text, suffixes, kinds, workers = self.text, self.suffixes, self.kinds, self.workers
        groups, nodes, node_groups = self.group(find_nodes(text.symbols, kinds, suffixes, self.min_count, workers))
        tree = build_tree(text.symbols, suffixes, nodes, node_groups, self.max_length, workers.space)[0]
        frozen(tree.slots)
        del nodes, node_groups
        model = self.word_model and self.with_names(self.word_model, tree, groups)
        vocabulary, grammar = self.split(model)
        corpus = Corpus(tree, kinds, vocabulary, grammar)
        phrases, termhood = self.judge(corpus, groups)
        words = Words(*vocabulary, grammar.is_function_word, rate_words(corpus, groups))
        if self.given_words:
            given = text.alphabet.encode_many(self.given_words)
            list_given_words(*given, tree, groups, words, phrases, termhood)
        return Analysis(text, kinds, tree, groups, model, self.given_words, words, phrases, termhood)

    def group(self, nodes: Ints) -> tuple[Ranges, Ints, Ints]:
        """The groups, the nodes that the tree holds, and the group of each."""
        groups, nodes, node_groups = join_groups(nodes, self.min_length, self.max_length)
        if not len(groups.counts):
            raise InputError(self._why_no_groups())
        return groups, nodes, node_groups

    def with_names(self, model: WordModel, tree: Tree, groups: Ranges) -> WordModel:
        names = find_names(tree, self.text.alphabet, self.kinds, groups)
        return model._replace(reserved=reserved_table([*self.given_words, *names]))

    def split(self, model: WordModel | None) -> tuple[Vocabulary, Grammar]:
        """The text's words, and the part that each plays."""
        vocabulary = split_corpus(self.text.symbols, self.text.alphabet, self.kinds, model, self.workers)
        return vocabulary, learn_grammar(vocabulary, self.text.symbols, self.kinds, self.workers)

    def judge(self, corpus: Corpus, groups: Ranges) -> tuple[Phrases, Floats]:
        """Each group's phrase, and its termhood."""
        return find_phrases(corpus, groups, np.arange(len(groups.counts)), self.workers)

    def _why_no_groups(self) -> str:
        """It names only the options that can be lowered to some effect."""
        most = int(self.text.counts[1:].max(initial=0))
        if most < 2:
            return "nothing occurs twice in the corpus; give more text"
        lowerable = ["--min-count"] * (self.min_count > 2) + ["--min-length"] * (self.min_length > 1)
        remedy = f", or lower {' or '.join(lowerable)}" if lowerable else ""
        return (
            f"no string of length {self.min_length} or more occurs {self.min_count} times in the corpus;"
            f" give more text{remedy}"
        )


def learn_words(text: Text, options: Options, workers: Workers) -> WordModel | None:
    """It needs no suffix array, so it can run beside the sort. There is none where the symbols are words."""
    if text.alphabet.unit == "word":
        return None
    size = PAPER_SAMPLE_ATOMS if options.paper else SAMPLE_ATOMS
    return fit_word_model(
        text.symbols, text.alphabet, text.alphabet.kinds(), _given_words(text, options), workers, size
    )


def analyse(text: Text, suffixes: Ints, model: WordModel | None, options: Options, workers: Workers) -> Analysis:
    return Analyst(text, suffixes, model, options, workers).run()


def _given_words(text: Text, options: Options) -> list[str]:
    return sorted({text.alphabet.normalized(word).strip() for word in options.words} - {""})
