"""An open verb store, and the questions that it answers."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Self, get_args

import numpy as np

from substrindex.arguments import one_of, whole_number
from substrindex.corpus.readers.files import StrPath
from substrindex.decisions import VERB_CLASSES, DecisionSource, verdicts
from substrindex.errors import OptionError
from substrindex.verbs.answers import answer
from substrindex.verbs.blocks import Block, ranked
from substrindex.verbs.contents import Contents, find
from substrindex.verbs.divergence import closeness
from substrindex.verbs.evaluation import evaluate_groups
from substrindex.verbs.lexicon import LexiconSource, as_lexicon, numbered, reviewed
from substrindex.verbs.matrix import shared_nouns
from substrindex.verbs.options import Method, Options, not_negative, positive_or_none
from substrindex.verbs.records import Answer, Cluster, Evaluation, Grid, Suggestion
from substrindex.verbs.similarity import NEIGHBORS
from substrindex.verbs.suggestions import MIN_SCORE, Suggester
from substrindex.verbs.words import DEFAULT_PATH


class VerbStore:
    """It reads the file as it was when opened, and never writes."""

    def __init__(self, path: StrPath = DEFAULT_PATH) -> None:
        self._contents = Contents(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """The copy in memory goes with the last reference to it."""

    @property
    def options(self) -> Options:
        return self._contents.options

    @property
    def is_seeded(self) -> bool:
        """Whether a lexicon was given to the build."""
        return self._contents.is_seeded

    def query(self, string: str, *, k: int = 10) -> Answer:
        """The clusters of a verb (進行する) or a noun with its case (計画が), with k neighbors and partners."""
        return answer(self._contents, string, whole_number(k, "--neighbors", 1))

    def export(self, method: Method = "cocluster", *, size: int | None = None) -> Iterator[Cluster]:
        """The clusters, best first. For "plsi", `size` gives instead each verb with its nearest, so many in all."""
        blocks = self._blocks(method, size)
        return (self._cluster(number, block, size is not None) for number, block in enumerate(blocks))

    def clusters(
        self, method: Method = "cocluster", *, size: int | None = None, first: int | None = None
    ) -> list[Cluster]:
        """What `export` gives, or its `first` so many, as a list."""
        return list(islice(self.export(method, size=size), positive_or_none(first, "--first")))

    def grid(self, cluster: Cluster, *, nouns: int = 12) -> Grid:
        """How often each of a cluster's verbs was seen with each of its first so many nouns."""
        contents, labels = self._contents, cluster.nouns[: whole_number(nouns, "nouns", 1)]
        rows = [row for verb in cluster.verbs if (row := find(contents.verbs, verb)) is not None]
        columns = [column for noun in labels if (column := find(contents.nouns, noun)) is not None]
        if (len(rows), len(columns)) != (len(cluster.verbs), len(labels)):
            raise OptionError("the cluster has words that this store lacks; pass one of its own clusters")
        return Grid(cluster.verbs, labels, contents.counts.grid(rows, np.array(columns, np.int64)).tolist())

    def evaluate(
        self,
        lexicon: LexiconSource,
        method: Method = "cocluster",
        *,
        size: int | None = None,
        level: int | None = None,
        first: int | None = None,
    ) -> Evaluation:
        """Score the clusters, or the `first` so many, against the lexicon's classes down to a `level`."""
        classes, verbs = as_lexicon(lexicon, level), self._contents.verbs.tolist()
        numbered(classes, verbs)  # Refuses a lexicon that shares no verb with the table.
        blocks = islice(self._blocks(method, size), positive_or_none(first, "--first"))
        return evaluate_groups(([verbs[verb] for verb in block.verbs] for block in blocks), classes)

    def suggest(
        self,
        lexicon: LexiconSource,
        verbs: Iterable[str] | None = None,
        *,
        level: int | None = None,
        per_verb: int = 1,
        min_score: float | None = None,
        decisions: DecisionSource | None = None,
    ) -> Iterator[Suggestion]:
        """Classes for verbs that the lexicon lacks and further senses for those that it has, best first.

        Then come the likely spellings of known verbs, and last the verbs with too little evidence.
        decisions: a review's files, or True or False for each (verb, "a > b"). None of these is proposed again.
        An accepted class joins the lexicon, and a rejected one counts against that class for similar verbs.
        """
        per_verb = whole_number(per_verb, "--per-verb", 1)
        least = MIN_SCORE if min_score is None else not_negative(min_score, "--min-score")
        asked = [verbs] if isinstance(verbs, str) else verbs
        classes, refused = reviewed(as_lexicon(lexicon), verdicts(decisions, VERB_CLASSES))
        return Suggester(self._contents, as_lexicon(classes, level), refused).suggest(asked, per_verb, least)

    def _blocks(self, method: Method, size: int | None) -> Iterable[Block]:
        one_of(method, "--method", get_args(Method))
        contents = self._contents
        if size is None:
            return map(contents.blocks[method].__getitem__, range(len(contents.blocks[method])))
        if method != "plsi":
            raise OptionError("--size is for PLSI's sets of nearest verbs; add --method plsi, or drop it")
        size = whole_number(size, "--size", 2, NEIGHBORS + 1)
        nearest, divergences = contents.nearest[:, : size - 1], contents.divergences[:, : size - 1]
        full = np.flatnonzero(nearest[:, -1] >= 0).tolist()
        return ranked(Block([verb, *nearest[verb].tolist()], [], closeness(divergences[verb])) for verb in full)

    def _cluster(self, number: int, block: Block, find_nouns: bool) -> Cluster:
        contents = self._contents
        nouns = shared_nouns(contents.profiles, block.verbs, self.options.max_members) if find_nouns else block.nouns
        return Cluster(number, contents.verb_names(block.verbs), contents.noun_names(nouns), block.score)
