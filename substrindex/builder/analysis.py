"""Everything that is found in a text before any view: its suffix array, groups, segments and phrases."""

from dataclasses import dataclass
from functools import cached_property

from substrindex.arrays import Floats, Ints
from substrindex.corpus.alphabet import find_borders
from substrindex.corpus.kinds import LETTER, SCRIPT
from substrindex.corpus.text import Text
from substrindex.embedding.recipes import Writing
from substrindex.embedding.spelling import Speller
from substrindex.errors import InputError
from substrindex.options import Options
from substrindex.runtime.workers import Workers
from substrindex.suffixes.groups import Ranges, join_groups
from substrindex.suffixes.nodes import find_nodes
from substrindex.suffixes.tree import Tree, build_tree
from substrindex.words.autonomy import measure_autonomy
from substrindex.words.evidence import gather_evidence
from substrindex.words.segments import Segments, find_segments
from substrindex.words.termhood import rate_terms
from substrindex.words.wholeness import Phrases, find_phrases


@dataclass(frozen=True)
class Analysis:
    text: Text
    kinds: Ints
    tree: Tree
    groups: Ranges
    segments: Segments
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
        return "letters" if 2 * letters > len(self.tree.suffixes) else "unspaced"


def analyse(text: Text, suffixes: Ints, options: Options, workers: Workers) -> Analysis:
    min_count, min_length, max_length = options.min_count or 2, options.min_length or 1, options.max_length
    kinds = text.alphabet.kinds()
    nodes = find_nodes(text.symbols, kinds, suffixes, min_count, workers)
    groups, nodes, node_groups = join_groups(nodes, min_length, max_length)
    if not len(groups.counts):
        raise InputError(
            f"no string of length {min_length} or more occurs {min_count} times in the corpus;"
            " give more text, or lower --min-count or --min-length"
        )
    tree, node_slots = build_tree(text.symbols, suffixes, nodes, node_groups, max_length, workers.space)
    entropies = measure_autonomy(tree, nodes, node_slots, kinds, text.counts, workers)
    del nodes, node_groups, node_slots
    segments = find_segments(tree, kinds, text.alphabet, workers)
    evidence = gather_evidence(tree, kinds, segments)
    phrases = find_phrases(evidence, groups, entropies, workers)
    return Analysis(
        text, kinds, tree, groups, segments, phrases, rate_terms(evidence, groups, phrases, entropies, workers)
    )
